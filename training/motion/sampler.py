"""The motion model's samples: real and animated trails of joints, with the faults of our tracker."""

from collections.abc import Iterable

import numpy as np

from handcue.inference.errors import HandcueError
from handcue.inference.gestures import NONE, SWING, WAVE
from handcue.inference.models.motion import JOINTS, MOTIONS, STEPS
from handcue.training.motion import animation
from handcue.training.motion.animation import TIMES, as_complex
from handcue.training.motion.takes import (
    MIDDLE_KNUCKLE,
    MIDDLE_TIP,
    STROKE,
    WRIST,
    Take,
    at_times,
    hand_size,
    is_seen,
    stroke_starts,
)
from handcue.training.samplers.samples import Sample
from handcue.training.synthesis.pasting import log_uniform

WAVE_STROKES = 4  # a wave has begun so many. One fewer may be a wave, and two fewer is none
PAUSE_SECONDS = 0.35  # after its last stroke, a hand no longer swings
STROKE_SECONDS, OVERHEAD_SECONDS = (0.12, 0.9), (0.4, 1.7)
# Head sizes below the face: where people wave, where they only talk, and where one wide swing to and fro is a wave.
DEPTHS = {"wave": (-2.5, 1.5), "low": (2.2, 4.0), "overhead": (-2.5, -0.8)}
KNUCKLES, TIPS = [5, 9, 13, 17], [8, 12, 16, 20]
Trace = tuple[np.ndarray, float, set[str]]  # joints at each step in hand sizes, depth below the head, possible motions


class Corpus:
    def __init__(self, takes: Iterable[Take]) -> None:
        hands = [(take, hand, hand_size(hand)) for take in takes for hand in take.hands[: 1 + (take.kind != WAVE)]]
        self.waves = [one for one in hands if one[0].kind == WAVE]
        self.others = [one for one in hands if one[0].kind != WAVE]
        if not self.waves or not self.others:
            raise HandcueError("the motion model needs waves, and other movements, of at least three people each")
        # Talk is scarce, and is what a meeting is made of.
        lengths = [is_seen(hand).sum() / take.fps * (1 + 2 * (take.kind == "talk")) for take, hand, _ in self.others]
        self.other_shares = np.cumsum(lengths) / sum(lengths)
        shapes = np.concatenate([as_complex(hand[is_seen(hand)][::3]) for _, hand, _ in hands])
        shapes /= np.maximum(np.ptp(shapes.real, axis=1), np.ptp(shapes.imag, axis=1))[:, None] + 1e-6
        reach = shapes - shapes[:, WRIST, None]
        fingers = (np.abs(reach[:, TIPS]) > 1.45 * np.abs(reach[:, KNUCKLES])).sum(1)
        lean = np.abs(np.angle(reach[:, MIDDLE_TIP] * 1j, deg=True))
        self.palms = shapes[(fingers == 4) & (lean < 35)]  # open and upright
        self.not_palms = shapes[(fingers <= 2) | (lean > 75)]
        if not len(self.palms) or not len(self.not_palms):
            raise HandcueError("the motion model needs both open, upright hands and other hands")


def _possible(begun: int, is_swinging: bool) -> set[str]:
    """The motions of a palm that has begun so many strokes."""
    if begun >= WAVE_STROKES:
        return {WAVE} if is_swinging else set(MOTIONS)
    if begun == WAVE_STROKES - 1:
        return {SWING, WAVE} if is_swinging else set(MOTIONS)
    return {NONE} if not is_swinging else {SWING} if begun == 2 else {NONE, SWING}


def recorded(take: Take, hand: np.ndarray, seconds: np.ndarray) -> tuple[np.ndarray, float]:
    """The joints at these times, and their depth below the head at the last."""
    joints, (_, y, size) = (
        as_complex(at_times(hand, take.fps, seconds)),
        at_times(take.heads, take.fps, seconds[-1:])[0],
    )
    return joints, (joints[-1, MIDDLE_KNUCKLE].imag - y) / max(size, 1e-6)


def _replayed(take: Take, hand: np.ndarray, size: float, rng: np.random.Generator) -> Trace:
    frames = np.flatnonzero(is_seen(hand))
    tempo, end = log_uniform(rng, 0.55, 1.5), frames[int(len(frames) * rng.random() ** 0.6)]
    seconds = end / take.fps + (TIMES + rng.normal(0, 0.012, STEPS) * (TIMES < 0)) * tempo
    joints, depth = recorded(take, hand, seconds)
    tips = hand[max(round(seconds[0] * take.fps), 0) : end + 1, MIDDLE_TIP, 0] / size
    recent = tips[-2 - round(PAUSE_SECONDS * tempo * take.fps) :]
    is_moving = np.nanmax(recent) - np.nanmin(recent) > STROKE
    if take.kind != WAVE:
        return joints / size, depth, {NONE, SWING} if is_moving else {NONE}
    return joints / size, depth, _possible(len(stroke_starts(tips.tolist(), STROKE)), is_moving)


def _animated(corpus: Corpus, rng: np.random.Generator, kind: str) -> Trace:
    is_palm = kind != "no palm" and (kind not in ("still", "beat", "wander", "sway") or rng.random() < 0.7)
    hand = (pool := corpus.palms if is_palm else corpus.not_palms)[rng.integers(len(pool))]
    strokes = int(rng.integers(*{"brief": (1, 3), "overhead": (3, 6)}.get(kind, (4, 10 if rng.random() < 0.7 else 25))))
    times = animation.stroke_times(rng, strokes, OVERHEAD_SECONDS if kind == "overhead" else STROKE_SECONDS)
    depth, possible = rng.uniform(*DEPTHS.get(kind, DEPTHS["wave"])), {NONE, SWING}
    if kind == "still":
        joints, possible = animation.wandering(hand, rng, rng.uniform(0, 0.05)), {NONE}
        times = rng.uniform(TIMES[0], -PAUSE_SECONDS, 1)
    elif kind == "beat":
        joints = animation.beating(hand, rng, times)
    elif kind == "sway":
        joints = animation.swaying(hand, rng)
    elif kind == "wander":
        joints = animation.wandering(hand, rng, log_uniform(rng, 0.5, 2))
    else:
        joints = animation.swung(hand, rng, times, is_wide=kind == "overhead")
    if kind in ("wave", "brief", "overhead"):
        begun = ((times[:-1] + 0.35 * np.diff(times) < 0) & (times[1:] > TIMES[0] + PAUSE_SECONDS)).sum()
        is_swinging = times[-1] > -PAUSE_SECONDS
        possible = _possible(2 * begun if kind == "overhead" else begun, is_swinging)
        possible |= {NONE} if kind == "brief" and times[-1] < 0 else set()
    if kind in ("brief", "wander") and np.ptp(joints[:, WRIST].real) > 1:
        depth = max(depth, rng.uniform(-0.4, 1.5))  # above the head, it might be a wave
    return animation.entering(joints, rng, times[0] - rng.exponential(0.2)), depth, possible


def _tracked(joints: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """As our tracker reports them, from any side: noisy, at times wrong, and lost most often at speed."""

    def noise(spread: float, *shape: int) -> np.ndarray:
        return spread * rng.standard_normal((*shape, 2)).view(complex)[..., 0]

    joints = joints * np.exp(1j * rng.normal(0, 0.13))
    joints = joints.real * rng.choice([-1, 1]) * np.exp(rng.normal(0, 0.12)) + 1j * joints.imag
    centres, level, count = joints.mean(1, keepdims=True), rng.random() ** 1.5, joints.shape[1]
    speed = np.nan_to_num(np.abs(np.diff(centres, axis=0, prepend=centres[:1]))).clip(0, 0.6)
    is_wrong = rng.random((STEPS, 1)) < rng.random() * (0.02 * level + 0.7 * speed)
    joints = np.where(is_wrong, centres + (joints - centres) * (0.7 + noise(0.25, STEPS, 1)), joints)
    joints += level * (noise(0.035, count) + noise(0.02, STEPS, 1) + (1 + 5 * speed) * noise(0.02, STEPS, count))
    is_lost = rng.random(STEPS) < rng.random() ** 2 * (0.1 + speed[:, 0])
    if rng.random() < 0.2:
        is_lost[(start := rng.integers(STEPS)) : start + rng.integers(2, 8)] = True
    is_lost[-2::-2] |= rng.random() < 0.15  # five frames a second
    is_lost[-1] = False
    joints[is_lost] = np.nan
    return joints


def as_inputs(joints: np.ndarray, depth: float) -> Sample:
    """What a `Trail` would hold. `joints` are complex, NaN where unseen, and `depth` is NaN with no head in view."""
    seen = np.isfinite(joints[:, 0])
    last_seen = np.maximum.accumulate(np.where(seen, np.arange(STEPS), seen.argmax()))
    return {
        "joints": np.stack([joints.real, joints.imag], 2)[last_seen].astype(np.float32),
        "seen": seen.astype(np.float32),
        "below": np.array((1, depth) if np.isfinite(depth) else (0, 0), np.float32),
    }


_SHARES = {
    "real wave": 0.13, "wave": 0.2, "overhead": 0.04,
    "real": 0.29, "brief": 0.08, "still": 0.05, "beat": 0.06, "wander": 0.05, "no palm": 0.05, "low": 0.02,
    "sway": 0.03,
}  # fmt: skip
_BOUNDS = np.cumsum(list(_SHARES.values()))


def motion_sample(corpus: Corpus, rng: np.random.Generator, negative: bool) -> Sample:
    kind = list(_SHARES)[np.searchsorted(_BOUNDS, rng.uniform(_BOUNDS[2] * negative, _BOUNDS[-1]))]
    if kind == "real wave":
        joints, depth, possible = _replayed(*corpus.waves[rng.integers(len(corpus.waves))], rng)
    elif kind == "real":
        joints, depth, possible = _replayed(*corpus.others[np.searchsorted(corpus.other_shares, rng.random())], rng)
    else:
        joints, depth, possible = _animated(corpus, rng, kind)
    has_head = kind in ("low", "overhead") or rng.random() < 0.75
    sample = as_inputs(_tracked(joints[:, JOINTS], rng), depth * np.exp(rng.normal(0, 0.15)) if has_head else np.nan)
    if WAVE in possible and sample["seen"].sum() < 1.5 * WAVE_STROKES:  # too little of it was seen
        possible = {NONE, SWING}
    return sample | {"possible": np.array([name in possible for name in MOTIONS])}
