"""Keeps up to two hands, and each one's history, from frame to frame."""

import math
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from handcue.inference.cnn3d import Reading
from handcue.inference.finder import Finder, Peak
from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import NO_HAND
from handcue.inference.lookout import Lookout, thumbnail
from handcue.inference.ring import Ring
from handcue.inference.runtime import model_path
from handcue.inference.tracker import Sighting, Tracker
from handcue.inference.wave import Wave

MAX_HANDS = 2
SURE_HEAT = 0.3
SAME_HAND_OVERLAP = 0.55
REMEMBERED_SECONDS = 0.35  # a hand found again this soon, near where it was lost, keeps its history
REST_SECONDS = 0.35  # how long a hand whose picture has not changed goes without a look
STIRRED_LEVELS, STIRRED_CELLS = 18, 3  # of its 12 x 12 thumbnail


def _glance(frame_bgr: Image, box: Box) -> Image:
    x0, y0, x1, y1 = (max(int(edge), 0) for edge in box)
    part = frame_bgr[y0:y1, x0:x1]
    return cv2.resize(thumbnail(part if part.size else frame_bgr, (24, 24)), (12, 12))


@dataclass(eq=False)
class Track:
    sighting: Sighting
    seconds: float  # of the sighting
    glance: Image
    ring: Ring[Reading] = field(default_factory=Ring)
    wave: Wave = field(default_factory=Wave)

    def is_resting(self, frame_bgr: Image, seconds: float) -> bool:
        if seconds - self.seconds > REST_SECONDS:
            return False
        change = cv2.absdiff(_glance(frame_bgr, self.sighting.box), self.glance)
        return bool(np.count_nonzero(change > STIRRED_LEVELS) < STIRRED_CELLS)

    def move(self, sighting: Sighting, frame_bgr: Image, seconds: float) -> "Track":
        self.sighting, self.seconds, self.glance = sighting, seconds, _glance(frame_bgr, sighting.box)
        return self


def _merit(sighting: Sighting) -> float:
    """Of three hands, those that gesture are kept."""
    return sighting.likeliest - sighting.poses[NO_HAND]


def _is_new(box: Box, tracks: list[Track]) -> bool:
    return all(box.overlap(track.sighting.box) < SAME_HAND_OVERLAP for track in tracks)


class Locator:
    """The finder and the tracker of a folder of models, or else the shipped ones."""

    def __init__(self, folder: Path | None = None) -> None:
        self.finder, self.tracker = Finder(model_path(folder, "finder")), Tracker(model_path(folder, "tracker"))

    def sightings(self, picture_bgr: Image) -> list[Sighting]:
        return [track.sighting for track in Tracks(self).update(picture_bgr, 0)]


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
            if track.is_resting(frame_bgr, seconds):
                seen.append(track)
            elif (sighting := self._tracker.follow(frame_bgr, track.sighting.box)) and _is_new(sighting.box, seen):
                seen.append(track.move(sighting, frame_bgr, seconds))
            else:
                self._lost.append(track)
                self.lookout.insist(track.sighting.box)
        if region := self.lookout.region(frame_bgr, [track.sighting.box for track in seen], seconds):
            for peak in self._finder.find(frame_bgr, region):
                sighting = self._confirmed(frame_bgr, peak) if _is_new(peak.box, seen) else None
                if sighting and _is_new(sighting.box, seen):
                    seen.append(self._track_of(sighting, frame_bgr, seconds))
        self._seen = sorted(seen, key=lambda track: -_merit(track.sighting))[:MAX_HANDS]
        return self._seen

    def _confirmed(self, frame_bgr: Image, peak: Peak) -> Sighting | None:
        """A faint peak counts only if it is making a gesture."""
        sighting = self._tracker.follow(frame_bgr, peak.box, min_passes=2)
        return sighting if sighting and (peak.heat >= SURE_HEAT or _merit(sighting) > 0.3) else None

    def _track_of(self, sighting: Sighting, frame_bgr: Image, seconds: float) -> Track:
        for track in self._lost:
            if math.dist(track.sighting.box.centre, sighting.box.centre) < 1.5 * sighting.box.side:
                self._lost.remove(track)
                return track.move(sighting, frame_bgr, seconds)
        return Track(sighting, seconds, _glance(frame_bgr, sighting.box))
