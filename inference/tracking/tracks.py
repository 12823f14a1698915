"""Keeps up to two hands, and each one's history, from frame to frame."""

import math
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from handcue.inference.decision.wave import Wave
from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import NO_HAND
from handcue.inference.models.cnn3d import Prediction
from handcue.inference.models.finder import Finder
from handcue.inference.models.runtime import model_path
from handcue.inference.models.tracker import HandDetection, Tracker
from handcue.inference.ring import GAP_SECONDS, Ring
from handcue.inference.tracking.motion_gate import MotionGate

MAX_HANDS = 2
# On held-back frames, 97% of gestures are this hot, and all but one in 500 are this large against the frame.
SURE_HEAT, MIN_SIZE = 0.4, 0.065
SAME_HAND_OVERLAP = 0.55
REMEMBERED_SECONDS = 0.35  # a hand found again this soon, near where it was lost, keeps its history
REST_SECONDS = 0.35  # how long a hand whose picture has not changed goes without a look
STIRRED_LEVELS, STIRRED_CELLS = 24, 8  # of its 12 x 12 thumbnail
TREMBLING_CELLS = 24  # a hand that changes less than this is looked at every other time


def _glance(frame_bgr: Image, box: Box) -> Image:
    x0, y0, x1, y1 = (max(int(edge), 0) for edge in box)
    part = frame_bgr[y0:y1, x0:x1]
    small = cv2.resize(part if part.size else frame_bgr, (24, 24))
    return cv2.resize(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), (12, 12))


@dataclass(eq=False)
class Track:
    detection: HandDetection
    seconds: float  # of the sighting
    glance: Image
    ring: Ring[Prediction] = field(default_factory=Ring)
    wave: Wave = field(default_factory=Wave)
    is_firing_soon: bool = False
    in_mirror: dict[str, float] | None = None  # the scores of this sighting, if they were wanted

    def is_resting(self, frame_bgr: Image, seconds: float) -> bool:
        if seconds - self.seconds > REST_SECONDS:
            return False
        change = cv2.absdiff(_glance(frame_bgr, self.detection.box), self.glance)
        may_tremble = seconds - self.seconds < 1.5 * GAP_SECONDS and not self.is_firing_soon
        return bool(np.count_nonzero(change > STIRRED_LEVELS) < (TREMBLING_CELLS if may_tremble else STIRRED_CELLS))

    def move(self, detection: HandDetection, frame_bgr: Image, seconds: float) -> "Track":
        self.detection, self.seconds, self.glance = detection, seconds, _glance(frame_bgr, detection.box)
        self.in_mirror = None
        return self


def _merit(detection: HandDetection) -> float:
    """Of three hands, those that gesture are kept."""
    return detection.likeliest - detection.poses[NO_HAND]


def _is_new(box: Box, tracks: list[Track]) -> bool:
    return all(box.overlap(track.detection.box) < SAME_HAND_OVERLAP for track in tracks)


class Locator:
    """The finder and the tracker of a folder of models, or else the shipped ones."""

    def __init__(self, folder: Path | None = None) -> None:
        self.finder, self.tracker = Finder(model_path(folder, "finder")), Tracker(model_path(folder, "tracker"))

    def tracks(self, picture_bgr: Image) -> list[Track]:
        """The hands in a picture that is part of no stream."""
        return Tracks(self).update(picture_bgr, 0)

    def detections(self, picture_bgr: Image) -> list[HandDetection]:
        return [track.detection for track in self.tracks(picture_bgr)]


class Tracks:
    def __init__(self, locator: Locator) -> None:
        self._finder, self._tracker = locator.finder, locator.tracker
        self.motion_gate = MotionGate()
        self._seen: list[Track] = []
        self._lost: list[Track] = []

    def update(self, frame_bgr: Image, seconds: float) -> list[Track]:
        """The hands in this frame."""
        earlier, seen = self._seen, list[Track]()
        self._lost = [track for track in self._lost if seconds - track.seconds <= REMEMBERED_SECONDS]
        for track in earlier:
            if track.is_resting(frame_bgr, seconds):
                seen.append(track)
            elif detection := self._sight(frame_bgr, track.detection.box, seen):
                seen.append(track.move(detection, frame_bgr, seconds))
            else:
                self._lost.append(track)
                self.motion_gate.insist(track.detection.box)
        peaks = []
        if self.motion_gate.wants_whole(frame_bgr, seconds):
            peaks = self._finder.find(frame_bgr)
            # The tracker can drift onto an ear or a collar, and stay there.
            seen = [track for track in seen if any(track.detection.box.overlap(box) > 0.3 for box, _ in peaks)]
        elif region := self.motion_gate.region(frame_bgr, [track.detection.box for track in seen], seconds):
            peaks = self._finder.find(frame_bgr, region)
        for rough, heat in peaks:
            if heat >= SURE_HEAT and _is_new(rough, seen) and (detection := self._sight(frame_bgr, rough, seen, 2)):
                seen.append(self._track_of(detection, frame_bgr, seconds))
        self._seen = sorted(seen, key=lambda track: -_merit(track.detection))[:MAX_HANDS]
        return self._seen

    def _sight(self, frame_bgr: Image, rough: Box, seen: list[Track], min_passes: int = 1) -> HandDetection | None:
        """A hand that is large enough to be the user's, and not one of those seen."""
        detection = self._tracker.follow(frame_bgr, rough, min_passes)
        smallest = MIN_SIZE * math.sqrt(frame_bgr.shape[0] * frame_bgr.shape[1])
        return detection if detection and detection.box.side >= smallest and _is_new(detection.box, seen) else None

    def _track_of(self, detection: HandDetection, frame_bgr: Image, seconds: float) -> Track:
        for track in self._lost:
            if math.dist(track.detection.box.centre, detection.box.centre) < 1.5 * detection.box.side:
                self._lost.remove(track)
                return track.move(detection, frame_bgr, seconds)
        return Track(detection, seconds, _glance(frame_bgr, detection.box))
