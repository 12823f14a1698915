"""Keeps the hands in view from frame to frame, and calls on the finder when a new one may have come."""

import math
import os
from dataclasses import dataclass

from handcue.inference.config import CONFIG
from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import NO_HAND
from handcue.inference.models.finder import Finder, Peak
from handcue.inference.models.runtime import model_paths
from handcue.inference.models.tracker import HandDetection, Tracker
from handcue.inference.observation import Arm
from handcue.inference.results import Person
from handcue.inference.tracking.arms import Arms
from handcue.inference.tracking.motion_gate import MotionGate
from handcue.inference.tracking.people import People
from handcue.inference.tracking.room import Room
from handcue.inference.tracking.scenery import Scenery
from handcue.inference.tracking.search import search_region, search_whole
from handcue.inference.tracking.track import Track


@dataclass(frozen=True)
class Scene:
    tracks: list[Track]
    people: tuple[Person, ...]  # the nearest first
    arms: tuple[Arm, ...] = ()


def _is_new(box: Box, tracks: list[Track]) -> bool:
    return all(box.overlap(track.detection.box) < CONFIG.tracking.same_overlap for track in tracks)


def _distance(one: Box, other: Box) -> float:
    return math.dist(one.centre, other.centre) / min(one.side, other.side)


def _best(tracks: list[Track]) -> list[Track]:
    """Of too many hands, those that gesture are kept."""
    by_merit = sorted(tracks, key=lambda track: track.detection.poses[NO_HAND] - track.detection.likeliest)
    return by_merit[: CONFIG.tracking.max_hands]


class Locator:
    """The finder and the tracker of a folder of models, or else the shipped ones."""

    def __init__(self, model: str | os.PathLike[str] | None = None) -> None:
        paths = model_paths(model)
        self.finder, self.tracker = Finder(paths["finder"]), Tracker(paths["tracker"])

    def scene(self, picture_bgr: Image) -> Scene:
        """Of a picture that is part of no stream."""
        (hands, heads), people = search_whole(self.finder, picture_bgr, is_picture=True), People()
        tracks: list[Track] = []
        people.update(heads, 0, has_gone=lambda _: True)
        for peak in hands:
            if detection := self.new_hand(picture_bgr, peak, tracks):
                tracks.append(Track(detection, 0))
        return Scene(_best(tracks), people.in_view)

    def detections(self, picture_bgr: Image) -> list[HandDetection]:
        return [track.detection for track in self.scene(picture_bgr).tracks]

    def new_hand(
        self, frame_bgr: Image, peak: Peak, known: list[Track], is_expected: bool = False
    ) -> HandDetection | None:
        """The hand at one of the finder's peaks, unless it is a known one. A weak peak must be expected."""
        if (peak.confidence < CONFIG.finding.sure_confidence and not is_expected) or not _is_new(peak.box, known):
            return None
        detection = self.tracker.follow(frame_bgr, peak.box, min_passes=2)
        return detection if detection and _is_new(detection.box, known) else None


class Tracks:
    """Of one stream."""

    def __init__(self, locator: Locator) -> None:
        self._locator, self._people, self._room = locator, People(), Room()
        self._scenery = Scenery(self._room)
        self.interrupt()

    def interrupt(self) -> None:
        """After a gap in the frames: the hands are found anew."""
        self._gate, self._arms = MotionGate(self._room), Arms(self._room)
        self._seen: list[Track] = []
        self._lost: list[Track] = []

    def update(self, frame_bgr: Image, seconds: float) -> Scene:
        self._room.update(frame_bgr, seconds)
        earlier, self._seen = self._seen, []
        self._lost = [track for track in self._lost if seconds - track.seconds <= CONFIG.tracking.remembered_seconds]
        for track in earlier:
            detection = self._locator.tracker.follow(frame_bgr, track.detection.box)
            if detection and _is_new(detection.box, self._seen):
                self._seen.append(track.move(detection, seconds))
            else:
                self._lost.append(track)
                self._gate.request(track.detection.box)
        waving = [one for one in self._lost if one.was_open and seconds - one.seconds < CONFIG.stream.max_gap_seconds]
        for track in waving:  # a palm that is lost may only be blurred, so it is looked for harder
            self._gate.request(track.detection.box)
        for peak in self._search(frame_bgr, seconds):
            is_expected = any(
                _distance(track.detection.box, peak.box) < CONFIG.tracking.same_distance for track in waving
            )
            if detection := self._locator.new_hand(frame_bgr, peak, self._seen, is_expected):
                self._seen.append(self._track_of(detection, seconds))
        self._seen, people = _best(self._seen), self._people.in_view
        self._scenery.update(self._seen, frame_bgr)
        lost = [track for track in earlier if track in self._lost]
        return Scene(self._seen, people, self._arms.update(self._seen, lost, people))

    def _search(self, frame_bgr: Image, seconds: float) -> list[Peak]:
        """The finder's hands, if it is worth running. Its heads go to the people."""
        finder, people, hands = self._locator.finder, self._people, [track.detection.box for track in self._seen]

        def is_uncovered(head: Box) -> bool:
            return all(head.overlap(hand) < CONFIG.people.touching_overlap for hand in hands)

        if self._room.renewed_at == seconds:
            self._gate.request_whole()
        if self._gate.wants_whole():
            found = search_whole(finder, frame_bgr, is_picture=False)
            people.update(found.heads, seconds, has_gone=is_uncovered)
        elif region := self._gate.region(hands):
            before = people.in_view
            found, region = search_region(finder, frame_bgr, region, [one.head for one in people.known])
            people.update(found.heads, seconds, has_gone=lambda _: False)
            missed = (one.head for one in people.in_view if one in before and one.head.overlap(region) > 0.99)
            if len(people.in_view) > 1 and any(map(is_uncovered, missed)):  # a region's zoom may not suit a head
                self._gate.request_whole()
        else:
            return []
        return found.hands

    def _track_of(self, detection: HandDetection, seconds: float) -> Track:
        """That of the nearest hand that was lost nearby, or else a new one."""

        def distance(track: Track) -> float:
            return _distance(track.detection.box, detection.box)

        if (track := min(self._lost, key=distance, default=None)) and distance(track) < CONFIG.tracking.same_distance:
            self._lost.remove(track)
            return track.move(detection, seconds)
        return Track(detection, seconds)
