"""Keeps the hands in view from frame to frame, and calls on the finder when a new one may have come."""

import itertools
import math
import os
from dataclasses import dataclass

import cv2
import numpy as np

from handcue.inference.attention import Attention
from handcue.inference.config import CONFIG
from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import NO_HAND
from handcue.inference.models.finder import Finder, Found
from handcue.inference.models.runtime import model_paths
from handcue.inference.models.tracker import HandDetection, Tracker
from handcue.inference.results import Person
from handcue.inference.ring import GAP_SECONDS
from handcue.inference.tracking.motion_gate import MotionGate
from handcue.inference.tracking.people import People
from handcue.inference.tracking.search import search_region, search_whole


def _thumbnail(frame_bgr: Image, box: Box) -> Image:
    x0, y0, x1, y1 = (max(int(edge), 0) for edge in box)
    part = frame_bgr[y0:y1, x0:x1]
    small = cv2.resize(part if part.size else frame_bgr, (24, 24))
    return cv2.resize(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), (12, 12))


class Track:
    """One hand over time."""

    _ids = itertools.count()

    def __init__(self, detection: HandDetection, frame_bgr: Image, seconds: float) -> None:
        self.id = next(self._ids)
        self.move(detection, frame_bgr, seconds)

    def move(self, detection: HandDetection, frame_bgr: Image, seconds: float) -> "Track":
        self.detection, self.seconds = detection, seconds
        is_exact = detection.shift < CONFIG.tracking.converged
        self._thumbnail = _thumbnail(frame_bgr, detection.box) if is_exact else None  # else it needs another pass
        return self

    def is_due(self, frame_bgr: Image, seconds: float, is_watched: bool) -> bool:
        """Whether the tracker should look at it again."""
        limits, age = CONFIG.tracking, seconds - self.seconds
        is_fresh = age < 1.5 * GAP_SECONDS
        if is_fresh and self.detection.is_idle and not is_watched:
            return False
        if self._thumbnail is None or age > limits.rest_seconds:
            return True
        change = cv2.absdiff(_thumbnail(frame_bgr, self.detection.box), self._thumbnail)
        usual = limits.trembling_cells if is_fresh else limits.changed_cells
        return bool(np.count_nonzero(change > limits.changed_levels) >= (limits.watched_cells if is_watched else usual))


@dataclass(frozen=True)
class Scene:
    tracks: list[Track]
    people: tuple[Person, ...]  # the nearest first


def _merit(track: Track) -> float:
    """Of too many hands, those that gesture are kept."""
    return track.detection.likeliest - track.detection.poses[NO_HAND]


def _is_new(box: Box, tracks: list[Track]) -> bool:
    return all(box.overlap(track.detection.box) < CONFIG.tracking.same_hand_overlap for track in tracks)


class Locator:
    """The finder and the tracker of a folder of models, or else the shipped ones."""

    def __init__(self, model: str | os.PathLike[str] | None = None) -> None:
        paths = model_paths(model)
        self.finder, self.tracker = Finder(paths["finder"]), Tracker(paths["tracker"])

    def scene(self, picture_bgr: Image) -> Scene:
        """Of a picture that is part of no stream."""
        return Tracks(self, People(), is_picture=True).update(picture_bgr, 0, Attention())

    def detections(self, picture_bgr: Image) -> list[HandDetection]:
        return [track.detection for track in self.scene(picture_bgr).tracks]


class Tracks:
    def __init__(self, locator: Locator, people: People, is_picture: bool = False) -> None:
        self._finder, self._tracker, self._people, self._is_picture = (
            locator.finder,
            locator.tracker,
            people,
            is_picture,
        )
        self._gate = MotionGate()
        self._seen: list[Track] = []
        self._lost: list[Track] = []

    def update(self, frame_bgr: Image, seconds: float, attention: Attention) -> Scene:
        if attention.search_now:
            self._gate.request()
        earlier, self._seen = self._seen, []
        self._lost = [track for track in self._lost if seconds - track.seconds <= CONFIG.tracking.remembered_seconds]
        for track in earlier:
            if not track.is_due(frame_bgr, seconds, track.id in attention.watched):
                self._seen.append(track)
            elif detection := self._follow(frame_bgr, track.detection.box):
                self._seen.append(track.move(detection, frame_bgr, seconds))
            else:
                self._lost.append(track)
                if not track.detection.is_idle:
                    self._gate.request(track.detection.box)
        if found := self._search(frame_bgr, seconds):
            self._people.update(found.heads, seconds)
            for rough, confidence in found.hands:
                is_wanted = confidence >= CONFIG.finding.sure_confidence and _is_new(rough, self._seen)
                if is_wanted and (detection := self._follow(frame_bgr, rough, min_passes=2)):
                    self._seen.append(self._track_of(detection, frame_bgr, seconds))
        self._seen = sorted(self._seen, key=_merit, reverse=True)[: CONFIG.tracking.max_hands]
        return Scene(self._seen, self._people.in_view)

    def _search(self, frame_bgr: Image, seconds: float) -> Found | None:
        if self._gate.wants_whole(frame_bgr, seconds, bool(self._seen)):
            found = search_whole(self._finder, frame_bgr, self._is_picture)
            self._seen = [track for track in self._seen if self._is_confirmed(track.detection.box, found, frame_bgr)]
            return found
        if region := self._gate.region(frame_bgr, [track.detection.box for track in self._seen], seconds):
            hands, heads = search_region(self._finder, frame_bgr, region, [one.head for one in self._people.in_view])
            return Found(hands, [head for head in heads if head.box.square(1.2).overlap(region) > 0.99])  # not cut off
        return None

    def _is_confirmed(self, box: Box, found: Found, frame_bgr: Image) -> bool:
        """The tracker can drift onto an ear or a collar, and stay there."""
        smallest, largest = CONFIG.finding.hand_px
        is_findable = smallest < box.side * self._finder.scale(frame_bgr) < largest
        return not is_findable or any(
            box.overlap(rough) > CONFIG.tracking.confirmed_overlap for rough, _ in found.hands
        )

    def _follow(self, frame_bgr: Image, rough: Box, min_passes: int = 1) -> HandDetection | None:
        """A hand that is large enough, and not one of those seen."""
        detection = self._tracker.follow(frame_bgr, rough, min_passes)
        smallest = CONFIG.tracking.min_hand_share * math.sqrt(frame_bgr.shape[0] * frame_bgr.shape[1])
        return (
            detection if detection and detection.box.side >= smallest and _is_new(detection.box, self._seen) else None
        )

    def _track_of(self, detection: HandDetection, frame_bgr: Image, seconds: float) -> Track:
        reach = CONFIG.tracking.remembered_distance * detection.box.side
        for track in self._lost:
            if math.dist(track.detection.box.centre, detection.box.centre) < reach:
                self._lost.remove(track)
                return track.move(detection, frame_bgr, seconds)
        return Track(detection, frame_bgr, seconds)
