"""Keeps up to two hands, and each one's history, from frame to frame."""

import math
from dataclasses import dataclass, field
from pathlib import Path

from handcue.inference.cnn3d import Reading
from handcue.inference.finder import Finder, Lookout
from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import GESTURES, NO_HAND
from handcue.inference.ring import Ring
from handcue.inference.runtime import model_path
from handcue.inference.tracker import Sighting, Tracker
from handcue.inference.wave import Wave

MAX_HANDS = 2
SAME_HAND_OVERLAP = 0.55
REMEMBERED_SECONDS = 0.35  # a hand found again this soon, near where it was lost, keeps its history


@dataclass(eq=False)
class Track:
    sighting: Sighting
    seconds: float
    ring: Ring[Reading] = field(default_factory=Ring)
    wave: Wave = field(default_factory=Wave)


def _merit(sighting: Sighting) -> float:
    """Of three hands, those that gesture are kept."""
    return max(sighting.poses[gesture] for gesture in GESTURES) - sighting.poses[NO_HAND]


def _is_new(box: Box, tracks: list[Track]) -> bool:
    return all(box.overlap(track.sighting.box) < SAME_HAND_OVERLAP for track in tracks)


class Locator:
    """The finder and the tracker of a folder of models, or else the shipped ones."""

    def __init__(self, folder: Path | None = None) -> None:
        self.finder, self.tracker = Finder(model_path(folder, "finder")), Tracker(model_path(folder, "tracker"))

    def sightings(self, picture_bgr: Image) -> list[Sighting]:
        return [track.sighting for track in Tracks(self).update(picture_bgr, 0)]

    def boxes(self, picture_bgr: Image) -> list[Box]:
        return [sighting.box for sighting in self.sightings(picture_bgr)]


class Tracks:
    def __init__(self, locator: Locator) -> None:
        self._finder, self._tracker = locator.finder, locator.tracker
        self.lookout = Lookout()
        self._seen: list[Track] = []
        self._lost: list[Track] = []

    def update(self, frame_bgr: Image, seconds: float) -> list[Track]:
        """The hands in this frame."""
        earlier, seen = self._seen, list[Track]()
        self._lost = [track for track in self._lost if seconds - track.seconds <= REMEMBERED_SECONDS]
        for track in earlier:
            sighting = self._tracker.follow(frame_bgr, track.sighting.box)
            if sighting and _is_new(sighting.box, seen):
                track.sighting, track.seconds = sighting, seconds
                seen.append(track)
            else:
                self._lost.append(track)
                self.lookout.insist()
        if self.lookout.wants_search(frame_bgr, [track.sighting.box for track in seen], seconds):
            for rough in self._finder.find(frame_bgr):
                sighting = self._tracker.follow(frame_bgr, rough, min_passes=2) if _is_new(rough, seen) else None
                if sighting and _is_new(sighting.box, seen):
                    seen.append(self._track_of(sighting, seconds))
        self._seen = sorted(seen, key=lambda track: -_merit(track.sighting))[:MAX_HANDS]
        return self._seen

    def _track_of(self, sighting: Sighting, seconds: float) -> Track:
        for track in self._lost:
            if math.dist(track.sighting.box.centre, sighting.box.centre) < 1.5 * sighting.box.side:
                self._lost.remove(track)
                track.sighting, track.seconds = sighting, seconds
                return track
        return Track(sighting, seconds)
