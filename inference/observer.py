"""From a frame to its observation: tracks the hands, and asks the networks about each.

A network may be left unasked where its answer could change nothing. Its answer is never made up.
"""

import math
import os
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

from handcue.inference.config import CONFIG
from handcue.inference.decision.scoring import Fusion
from handcue.inference.geometry import Box, Image
from handcue.inference.models.cnn3d import Prediction, load_cnn3d
from handcue.inference.models.embedding import embed
from handcue.inference.models.motion import MotionModel, Trail
from handcue.inference.models.runtime import model_paths, motion_path
from handcue.inference.models.tracker import HandDetection
from handcue.inference.models.verifier import Verifier
from handcue.inference.observation import HandObservation, Observation, Scores
from handcue.inference.results import Person
from handcue.inference.ring import FRAMES, GAP_SECONDS, Ring
from handcue.inference.tracking.track import Track
from handcue.inference.tracking.tracks import Locator, Scene, Tracks


class Wanted(NamedTuple):
    """What the user's settings make worth asking."""

    gestures: list[str]  # the built-in poses that are on
    embeddings: bool  # to compare with taught and corrected poses, which any hand may show


class _Verdict(NamedTuple):
    """The verifier's answers, and what the hand was like when it was asked."""

    answers: tuple[Scores, ...]
    box: Box
    rough: Scores  # from the smaller networks
    expires: float

    def fits(self, box: Box, rough: Scores) -> bool:
        limits, change = CONFIG.scoring, sum(abs(rough[name] - score) for name, score in self.rough.items())
        return change < limits.verdict_change and math.dist(box.centre, self.box.centre) < limits.spot_size * box.side


@dataclass
class _Memory:
    """Of one hand."""

    trail: Trail = field(default_factory=Trail)
    ring: Ring[Prediction] = field(default_factory=Ring)
    verdict: _Verdict | None = None
    still_since: float = math.inf

    def settles(self, is_still: bool, seconds: float) -> bool:
        """Whether it has now been still for long enough to fire."""
        self.still_since = min(self.still_since, seconds) if is_still else math.inf
        return seconds - self.still_since >= CONFIG.triggering.held_seconds - CONFIG.stream.slack_seconds


def _nearest_head(box: Box, people: tuple[Person, ...]) -> Box | None:
    return min((one.head for one in people), key=lambda head: math.dist(head.centre, box.centre), default=None)


class Observer:
    def __init__(self, model: str | os.PathLike[str] | None = None) -> None:
        paths, self._locator = model_paths(model), Locator(model)
        self.cnn3d, self._verifier = load_cnn3d(paths["cnn3d"]), Verifier(paths["verifier"])
        self._motion = MotionModel(motion_path(model))
        self.fusion = Fusion.of(self.cnn3d, self._verifier)
        self._memories: WeakKeyDictionary[Track, _Memory] = WeakKeyDictionary()
        self.reset()

    def reset(self) -> None:
        self._tracks = Tracks(self._locator)

    def interrupt(self) -> None:
        """After a gap in the frames: the hands are found anew."""
        self._tracks.interrupt()

    def observe(self, frame_bgr: Image, seconds: float, wanted: Wanted) -> Observation:
        """Of the stream's next frame."""
        return self._observation(frame_bgr, self._tracks.update(frame_bgr, seconds), seconds, wanted)

    def observe_picture(self, picture_bgr: Image, wanted: Wanted) -> Observation:
        """As a gesture held still."""
        return self._observation(picture_bgr, self._locator.scene(picture_bgr), None, wanted)

    def _observation(self, frame_bgr: Image, scene: Scene, seconds: float | None, wanted: Wanted) -> Observation:
        hands = tuple(self._hand(frame_bgr, track, scene.people, seconds, wanted) for track in scene.tracks)
        return Observation(seconds or 0, (frame_bgr.shape[1], frame_bgr.shape[0]), hands, scene.people, scene.arms)

    def _hand(
        self, frame_bgr: Image, track: Track, people: tuple[Person, ...], seconds: float | None, wanted: Wanted
    ) -> HandObservation:
        """Without a time, the frame is a picture."""
        detection, box = track.detection, track.detection.box
        memory = self._memories.get(track) or self._memories.setdefault(track, _Memory())
        motion: Scores = {}
        if seconds is not None:
            memory.trail.add(detection.joints, seconds)
            motion = self._motion.read(memory.trail, _nearest_head(box, people)) if track.was_open else {}
        poses: Scores = {}
        movement: Scores = {}
        verdict: tuple[Scores, ...] = ()
        embedding, is_on_the_spot = b"", track.is_on_the_spot
        if detection.likeliest >= CONFIG.scoring.hopeless or wanted.embeddings or self.cnn3d.taught:
            prediction, movement = self._predict(frame_bgr, box, memory.ring, seconds)
            has_settled = seconds is None or memory.settles(is_on_the_spot or movement.get("held", 0) > 0.5, seconds)
            if has_settled or memory.verdict:
                verdict = self._verify(frame_bgr, detection, prediction, memory, has_settled, seconds or 0, wanted)
            poses, embedding = prediction.poses, embed(detection, prediction).tobytes() if wanted.embeddings else b""
        else:
            memory.still_since = math.inf
        joints = tuple(map(tuple, detection.joints.tolist()))
        return HandObservation(
            track.id, box, joints, detection.poses, poses, movement, verdict, motion,
            is_on_the_spot, track.life, embedding,
        )  # fmt: skip

    def _predict(
        self, frame_bgr: Image, box: Box, ring: Ring[Prediction], seconds: float | None
    ) -> tuple[Prediction, Scores]:
        """With the hand's movement, which its first frame in a stream cannot show."""
        if seconds is None:
            return (prediction := self.cnn3d.read(frame_bgr, box)), prediction.movement
        ring.forget(before=seconds - FRAMES * GAP_SECONDS - CONFIG.stream.slack_seconds)
        past = ring.before(seconds) if ring else None
        ring.push(prediction := self.cnn3d.read(frame_bgr, box, past), seconds)
        return prediction, prediction.movement if past else {}

    def _verify(
        self,
        frame_bgr: Image,
        detection: HandDetection,
        prediction: Prediction,
        memory: _Memory,
        has_settled: bool,
        seconds: float,
        wanted: Wanted,
    ) -> tuple[Scores, ...]:
        """The verifier costs the most. It is asked once a hand is still enough to fire, and its verdict is kept."""
        limits, box, tracker = CONFIG.scoring, detection.box, detection.poses
        rough = self.fusion.mean(tracker, prediction.poses)
        if memory.verdict and not memory.verdict.fits(box, rough):
            memory.verdict = None

        def best(scores: Scores) -> float:
            return max(map(scores.__getitem__, wanted.gestures), default=0)

        def is_in_doubt(answers: tuple[Scores, ...]) -> bool:
            return 1 - limits.sure < best(self.fusion.mean(tracker, prediction.poses, answers)) < limits.sure

        if has_settled and (not memory.verdict or seconds >= memory.verdict.expires) and best(rough) >= limits.hopeless:
            answers: tuple[Scores, ...] = (self._verifier.read(frame_bgr, box).poses,)
            if is_in_doubt(answers):
                answers += (self._verifier.read(frame_bgr, box, mirror=True).poses,)
            memory.verdict = _Verdict(answers, box, rough, seconds + limits.verdict_seconds[not is_in_doubt(answers)])
        return memory.verdict.answers if memory.verdict else ()
