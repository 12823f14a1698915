"""A network's old self, run from its int8 file. It adds its answer to each sample, and thins out those that it knows.

A sample that was kept by chance counts for as many as were dropped (`weight`), so the lesson stays the same. Its false
alarms are too rare for that to mend them, so they are also sought out.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from handcue.inference.geometry import Box
from handcue.inference.gestures import NO_HAND, NONE
from handcue.inference.models.cnn3d import load_cnn3d
from handcue.inference.models.runtime import Model
from handcue.training.data.poses import OUTPUTS, poses_to_outputs
from handcue.training.engine.batches import Corpus, Sampler
from handcue.training.samplers.samples import Sample

MISTAKE, TRIES = 0.25, 8  # a negative whose answer is this wrong is sought among so many
SURELY_HARD = 0.3  # a sample whose answer is this wrong is always kept
# Where the teacher sees less of a hand or a gesture, light, blur or a poor matte has mostly erased it. To learn
# such a sample is to learn false alarms.
ILLEGIBLE = 0.15
# What the teacher adds to a sample and how wrong it was (0 to 1), if it is legible.
Answer = tuple[Sample, float] | None

_model, _cnn3d, _TO_OUTPUTS = cache(Model), cache(load_cnn3d), poses_to_outputs()


def _scored(scores: np.ndarray, sample: Sample, otherwise_wrong: float = 0, must_be_named: bool = True) -> Answer:
    allowed = sample["possible"] @ _TO_OUTPUTS > 0
    right, is_hand = scores[allowed].sum(), not allowed[OUTPUTS.index(NO_HAND)]
    is_gesture = is_hand and not allowed[OUTPUTS.index(NONE)]
    seen = right if is_gesture and must_be_named else 1 - scores[OUTPUTS.index(NO_HAND)]
    return None if is_hand and seen < ILLEGIBLE else ({"old_scores": scores}, max(1 - right, otherwise_wrong))


def finder_answer(path: Path, sample: Sample) -> Answer:
    heat, wanted = _model(path, "finder").run(image=sample["image"][None])[0][0], sample["heat"]
    if (cv2.dilate(heat[0], np.ones((3, 3), np.uint8))[wanted[0] == 1] < ILLEGIBLE).any():
        return None
    errors = np.where(wanted == 1, 0.7 - heat, heat * (1 - wanted) ** 4 * sample["counted"])
    return {"old_heat": heat}, errors.max()


def tracker_answer(path: Path, sample: Sample) -> Answer:
    points, scores = _model(path, "tracker").run(image=sample["image"][None])
    box_error = (abs(points[0] - sample["points"]).T * sample["point_weight"])[:, :2].max()
    return _scored(scores[0], sample, 2 * box_error, must_be_named=False)


def verifier_answer(path: Path, sample: Sample) -> Answer:
    return _scored(_model(path, "verifier").run(image=sample["image"][None])[0][0], sample)


def cnn3d_answer(path: Path, sample: Sample) -> Answer:
    """Of the newest frame, as if it were held."""
    crop = sample["image"][-1]
    poses = _cnn3d(path).read(crop, Box(0, 0, len(crop), len(crop))).poses
    is_held = sample["movement"] == 0
    return _scored(np.array([poses[name] for name in OUTPUTS], np.float32), sample, float(not is_held), is_held)


@dataclass(frozen=True)
class Teacher:
    """A sampler."""

    sampler: Sampler
    answer: Callable[[Path, Sample], Answer]
    path: Path
    easy_share: float  # that is kept. The costlier a step is beside a sample, the lower
    mistake_share: float = 0  # of the samples: false alarms that are sought out
    mistake_weight: float = 1

    def __call__(self, corpus: Corpus, rng: np.random.Generator, negative: bool) -> Sample:
        for _ in range(TRIES * (rng.random() < self.mistake_share)):
            sample = self.sampler(corpus, rng, True)
            if (answered := self.answer(self.path, sample)) and answered[1] > MISTAKE:
                return sample | answered[0] | {"weight": np.array(self.mistake_weight, np.float32)}
        while True:
            sample = self.sampler(corpus, rng, negative)
            if (answered := self.answer(self.path, sample)) is None:
                continue
            answer, wrong = answered
            chance = np.clip(wrong / SURELY_HARD, self.easy_share, 1)
            if rng.random() < chance:
                return sample | answer | {"weight": np.array(self.easy_share / chance, np.float32)}
