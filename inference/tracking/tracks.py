"""Keeps up to two hands, and each one's history, from frame to frame."""

import math
import os
from dataclasses import dataclass

import cv2
import numpy as np

from handcue.inference.config import CONFIG
from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import NO_HAND
from handcue.inference.models.finder import Finder
from handcue.inference.models.runtime import model_paths
from handcue.inference.models.tracker import HandDetection, Tracker
from handcue.inference.ring import GAP_SECONDS
from handcue.inference.tracking.motion_gate import MotionGate


def _thumbnail(frame_bgr: Image, box: Box) -> Image:
    x0, y0, x1, y1 = (max(int(edge), 0) for edge in box)
    part = frame_bgr[y0:y1, x0:x1]
    small = cv2.resize(part if part.size else frame_bgr, (24, 24))
    return cv2.resize(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), (12, 12))


@dataclass(eq=False)
class Track:
    detection: HandDetection
    seconds: float  # of the sighting
    thumbnail: Image

    def is_resting(self, frame_bgr: Image, seconds: float, is_watched: bool) -> bool:
        if seconds - self.seconds > CONFIG.tracking.rest_seconds:
            return False
        change = cv2.absdiff(_thumbnail(frame_bgr, self.detection.box), self.thumbnail)
        may_tremble = seconds - self.seconds < 1.5 * GAP_SECONDS and not is_watched
        return bool(
            np.count_nonzero(change > CONFIG.tracking.changed_levels)
            < (CONFIG.tracking.trembling_cells if may_tremble else CONFIG.tracking.changed_cells)
        )

    def move(self, detection: HandDetection, frame_bgr: Image, seconds: float) -> "Track":
        self.detection, self.seconds, self.thumbnail = detection, seconds, _thumbnail(frame_bgr, detection.box)
        return self


@dataclass(frozen=True)
class Attention:
    """What the decision wants looked at in the next frame."""

    watched: frozenset[Track] = frozenset()  # about to fire, so even a slight movement matters
    search_now: bool = False


def _merit(detection: HandDetection) -> float:
    """Of three hands, those that gesture are kept."""
    return detection.likeliest - detection.poses[NO_HAND]


def _is_new(box: Box, tracks: list[Track]) -> bool:
    return all(box.overlap(track.detection.box) < CONFIG.tracking.same_hand_overlap for track in tracks)


class Locator:
    """The finder and the tracker of a folder of models, or else the shipped ones."""

    def __init__(self, model: str | os.PathLike[str] | None = None) -> None:
        paths = model_paths(model)
        self.finder, self.tracker = Finder(paths["finder"]), Tracker(paths["tracker"])

    def tracks(self, picture_bgr: Image) -> list[Track]:
        """The hands in a picture that is part of no stream."""
        return Tracks(self).update(picture_bgr, 0, Attention())

    def detections(self, picture_bgr: Image) -> list[HandDetection]:
        return [track.detection for track in self.tracks(picture_bgr)]


class Tracks:
    def __init__(self, locator: Locator) -> None:
        self._finder, self._tracker = locator.finder, locator.tracker
        self._gate = MotionGate()
        self._seen: list[Track] = []
        self._lost: list[Track] = []

    def update(self, frame_bgr: Image, seconds: float, attention: Attention) -> list[Track]:
        """The hands in this frame."""
        if attention.search_now:
            self._gate.request()
        earlier, seen = self._seen, list[Track]()
        self._lost = [track for track in self._lost if seconds - track.seconds <= CONFIG.tracking.remembered_seconds]
        for track in earlier:
            if track.is_resting(frame_bgr, seconds, track in attention.watched):
                seen.append(track)
            elif detection := self._follow(frame_bgr, track.detection.box, seen):
                seen.append(track.move(detection, frame_bgr, seconds))
            else:
                self._lost.append(track)
                self._gate.request(track.detection.box)
        peaks = []
        if self._gate.wants_whole(frame_bgr, seconds):
            peaks = self._finder.find(frame_bgr)
            # The tracker can drift onto an ear or a collar, and stay there.
            seen = [
                track
                for track in seen
                if any(track.detection.box.overlap(box) > CONFIG.tracking.confirmed_overlap for box, _ in peaks)
            ]
        elif region := self._gate.region(frame_bgr, [track.detection.box for track in seen], seconds):
            peaks = self._finder.find(frame_bgr, region)
        for rough, confidence in peaks:
            if (
                confidence >= CONFIG.finding.sure_confidence
                and _is_new(rough, seen)
                and (detection := self._follow(frame_bgr, rough, seen, 2))
            ):
                seen.append(self._track_of(detection, frame_bgr, seconds))
        self._seen = sorted(seen, key=lambda track: -_merit(track.detection))[: CONFIG.tracking.max_hands]
        return self._seen

    def _follow(self, frame_bgr: Image, rough: Box, seen: list[Track], min_passes: int = 1) -> HandDetection | None:
        """A hand that is large enough to be the user's, and not one of those seen."""
        detection = self._tracker.follow(frame_bgr, rough, min_passes)
        smallest = CONFIG.tracking.min_hand_share * math.sqrt(frame_bgr.shape[0] * frame_bgr.shape[1])
        return detection if detection and detection.box.side >= smallest and _is_new(detection.box, seen) else None

    def _track_of(self, detection: HandDetection, frame_bgr: Image, seconds: float) -> Track:
        for track in self._lost:
            if (
                math.dist(track.detection.box.centre, detection.box.centre)
                < CONFIG.tracking.remembered_distance * detection.box.side
            ):
                self._lost.remove(track)
                return track.move(detection, frame_bgr, seconds)
        return Track(detection, seconds, _thumbnail(frame_bgr, detection.box))
