"""Moves a real hand's joints in made-up ways: the slow, small and wide waves that recordings lack, and look-alikes."""

import numpy as np

from handcue.inference.models.motion import STEPS
from handcue.inference.ring import GAP_SECONDS
from handcue.training.motion.takes import MIDDLE_TIP, WRIST
from handcue.training.synthesis.pasting import log_uniform

TIMES = np.arange(1 - STEPS, 1) * GAP_SECONDS  # of a trail's steps, the newest at 0


def as_complex(joints: np.ndarray) -> np.ndarray:
    """Points as x + iy, so that turning them is a product."""
    return joints[..., 0] + 1j * joints[..., 1]


def _eased(times: np.ndarray, values: np.ndarray) -> np.ndarray:
    """At each step, on a path that comes to rest at each of the values."""
    place = np.interp(TIMES, times, np.arange(len(times)))
    return np.interp(place // 1 + (1 - np.cos(np.pi * (place % 1))) / 2, np.arange(len(times)), values)


def stroke_times(rng: np.random.Generator, strokes: int, seconds: tuple[float, float]) -> np.ndarray:
    """When each stroke starts, and when the last one ends. They may go on past the newest step."""
    lengths = log_uniform(rng, *seconds) * np.exp(rng.normal(0, 0.15, strokes))
    times = np.concatenate([[0], lengths.cumsum()])
    return times - rng.uniform(0.1, times[-1] + (0.3 if strokes > 2 else 1.5))


def _to_and_fro(rng: np.random.Generator, times: np.ndarray) -> np.ndarray:
    """Between about -0.5 and 0.5."""
    ends = (-1.0) ** np.arange(len(times)) * np.exp(rng.normal(0, 0.2, len(times))) / 2
    ends[[0, -1]] *= rng.uniform(0.2, 1, 2)
    return _eased(times, ends)


def swung(hand: np.ndarray, rng: np.random.Generator, times: np.ndarray, is_wide: bool = False) -> np.ndarray:
    """Sideways about the wrist, the elbow or the shoulder. The hand is in hand sizes. Only a quick wave is small."""
    reach = rng.choice([rng.uniform(0, 0.3), rng.uniform(0.5, 2), rng.uniform(2, 4)], p=[0.4, 0.45, 0.15])
    reach = rng.uniform(1.5, 4) if is_wide else reach
    length = log_uniform(rng, 1.3 if is_wide else 0.02 + 0.4 * np.diff(times).mean(), 2 + reach / 2)
    angle = (min(length / (1 + reach), 1.6) * _to_and_fro(rng, times) + rng.normal(0, 0.12))[:, None]
    pivot = reach * 1j * np.exp(1j * rng.normal(0, 0.25))
    turned = (hand - hand[WRIST]) * np.exp(1j * angle * rng.uniform(0.3 if reach > 0.5 else 0.8, 1.4))
    narrowed = turned.real * (1 - rng.uniform(0, 0.5) * np.abs(angle - angle.min())).clip(0.4) + 1j * turned.imag
    return narrowed - pivot * np.exp(1j * angle)


def beating(hand: np.ndarray, rng: np.random.Generator, times: np.ndarray) -> np.ndarray:
    """Up and down, in a circle, towards the camera, or flapping at the wrist: as in talk, and in beckoning."""
    beat, hand = _to_and_fro(rng, times)[:, None] * log_uniform(rng, 0.15, 1.5), hand - hand[WRIST]
    match rng.integers(4):
        case 0:
            return hand + beat * 1j * np.exp(1j * rng.normal(0, 0.35))
        case 1:
            return hand + log_uniform(rng, 0.15, 0.7) * np.exp(1j * np.pi * TIMES / (times[1] - times[0]))[:, None]
        case 2:
            return (hand + rng.normal(0, 0.3) + 1j * rng.normal(0, 0.5)) * np.exp(0.4 * beat)
    along = hand[MIDDLE_TIP] / (abs(hand[MIDDLE_TIP]) + 1e-6)
    return ((hand / along).real * np.cos(1.5 * (beat - beat.min())) + 1j * (hand / along).imag) * along


def swaying(hand: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Slowly to and fro, nearer and further: as a pose that is shown around, or held by someone who shifts about."""
    times = stroke_times(rng, 8, (0.5, 1.2))
    x, y, nearer = (_to_and_fro(rng, times - rng.uniform(0, 0.3))[:, None] for _ in range(3))
    depth = rng.uniform(-0.6, 0.6)
    width = rng.uniform(0, 0.2 + abs(depth) / 2)
    return (hand - hand.mean()) * np.exp(depth * nearer) + width * x + 1j * rng.normal(0, 0.15) * y


def wandering(hand: np.ndarray, rng: np.random.Generator, extent: float) -> np.ndarray:
    """From place to place with no rhythm, turning as it goes."""
    times = TIMES[0] - 0.3 + np.exp(rng.normal(-0.8, 0.6, 10)).cumsum()
    x, y, angle = (_eased(times, rng.normal(0, spread, 10))[:, None] for spread in (0.4, 0.5, 0.4))
    return (hand - hand[WRIST]) * np.exp(1j * angle * min(extent, 1)) + (x + 1j * y) * extent


def entering(joints: np.ndarray, rng: np.random.Generator, arrival: float) -> np.ndarray:
    """Rising to its place until `arrival`, or first seen at about that time. It also drifts."""
    lasts, rise = rng.uniform(0.25, 0.7), rng.uniform(0.5, 3) * (1j + rng.normal(0, 0.4))
    left = _eased(np.array([arrival - lasts, arrival]), np.array([1, 0]))[:, None]
    wrist, drift = joints[:, WRIST, None], complex(*rng.normal(0, 0.07, 2)) * TIMES[:, None]
    joints = (joints - wrist) * np.exp(1j * left * rng.normal(0, 0.5)) + wrist + left * rise + drift
    joints[min(arrival - rng.uniform(-0.2, 1) * lasts * (1 if rng.random() < 0.7 else 6), 0) > TIMES] = np.nan
    return joints
