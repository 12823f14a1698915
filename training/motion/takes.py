"""Reads recordings of joints, in the `.npz` layout that docs/training.md describes."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from handcue.inference.errors import HandcueError
from handcue.inference.gestures import WAVE
from handcue.inference.io.files import read_file

WRIST, MIDDLE_KNUCKLE, MIDDLE_TIP = 0, 9, 12
HEAD_TO_EARS = 1.3  # the finder's box of a head, to the width from ear to ear
STROKE = 0.08  # hand sizes; a shorter run of the fingertip is a tremor
MIN_FRAMES = 4
_OF_FRAMES, _OF_TAKES = ("joints", "head", "sequence"), ("kind", "person", "fps")


@dataclass(frozen=True)
class Take:
    """One recording of one person. Lengths are in picture heights, and what is absent is NaN."""

    kind: str
    person: str
    fps: float
    hands: tuple[np.ndarray, ...]  # each frames x 21 x 2. In a wave, the waving hand is first
    heads: np.ndarray  # frames x (x, y, size)

    @property
    def seconds(self) -> float:
        return (len(self.heads) - 1) / self.fps


def is_seen(hand: np.ndarray) -> np.ndarray:
    return np.isfinite(hand[:, 0, 0])


def hand_size(hand: np.ndarray) -> float:
    """The usual longer side of the box around its joints."""
    return max(float(np.median(np.ptp(hand[is_seen(hand)], axis=1).max(1))), 1e-6)


def stroke_starts(positions: Iterable[float], min_length: float) -> list[int]:
    """Where each of the runs in alternating directions has become `min_length` long. NaN is passed over."""
    starts, direction, low, high = [], 0, np.inf, -np.inf
    for number, position in enumerate(positions):
        low, high = min(low, position), max(high, position)
        if turn := 1 if position - low >= min_length else -1 if high - position >= min_length else 0:
            starts += [number] * (turn != direction)
            direction, low, high = turn, position, position
    return starts


def _strokes(hand: np.ndarray) -> int:
    return len(stroke_starts(hand[:, MIDDLE_TIP, 0].tolist(), STROKE * hand_size(hand)))


def _linked(joints: np.ndarray) -> np.ndarray:
    """Recordings mistake the left hand for the right, so each frame's hands go to the places where they last were."""
    last = np.full((2, 2), np.nan)
    for frame in joints:
        centres = frame.mean(1)
        apart = np.nan_to_num(np.linalg.norm(centres[:, None] - last, axis=2), nan=0.3)  # 0.3: as for a new hand
        if apart[0, 1] + apart[1, 0] < apart.trace():
            frame[:], centres = frame[::-1].copy(), centres[::-1]
        last = np.where(np.isnan(centres), last, centres)
    return joints


def _arrays(path: Path) -> dict[str, np.ndarray]:
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(read_file(path))) as file:
            arrays = {name: file[name] for name in _OF_FRAMES + _OF_TAKES}
    except (KeyError, ValueError, EOFError, zipfile.BadZipFile) as error:
        raise HandcueError(f"{path}: not an .npz file with {', '.join(_OF_FRAMES + _OF_TAKES)}") from error
    frames, takes = arrays["sequence"].size, arrays["kind"].size
    shapes = {"joints": (frames, 2, 21, 2), "head": (frames, 3), "person": (takes,), "fps": (takes,)}
    for name, shape in shapes.items():
        if arrays[name].shape != shape:
            raise HandcueError(f"{path}: `{name}` has the shape {arrays[name].shape}, where {shape} is needed")
    if not (arrays["fps"] > 0).all():
        raise HandcueError(f"{path}: every `fps` must be above 0")
    return arrays


def _takes(path: Path) -> Iterator[Take]:
    arrays = _arrays(path)
    order = np.argsort(arrays["sequence"], kind="stable")
    bounds = np.searchsorted(arrays["sequence"][order], np.arange(len(arrays["kind"]) + 1))
    for number, (kind, person, fps) in enumerate(zip(*(arrays[name].tolist() for name in _OF_TAKES), strict=True)):
        frames = order[bounds[number] : bounds[number + 1]]
        both = _linked(arrays["joints"][frames].astype(np.float32)).swapaxes(0, 1)
        hands = [hand for hand in both if is_seen(hand).sum() >= MIN_FRAMES]
        heads = arrays["head"][frames] * np.array([1, 1, HEAD_TO_EARS], np.float32)
        yield Take(
            kind, person, fps, tuple(sorted(hands, key=_strokes, reverse=True) if kind == WAVE else hands), heads
        )


def read_takes(paths: Iterable[Path]) -> list[Take]:
    return [take for path in paths for take in _takes(path)]


def at_times(values: np.ndarray, fps: float, seconds: np.ndarray) -> np.ndarray:
    """Between its frames, linearly. NaN outside the recording, and where the nearer frame is NaN."""
    place = np.clip(seconds * fps, 0, len(values) - 1)
    share = (place % 1).astype(np.float32).reshape(-1, *[1] * (values.ndim - 1))
    between = values[place.astype(int)] * (1 - share) + values[np.ceil(place).astype(int)] * share
    between = np.where(np.isnan(between), values[place.round().astype(int)], between)
    between[np.abs(seconds * fps - place) > 0.5] = np.nan
    return between
