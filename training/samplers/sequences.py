"""Four-frame samples made from stills: held with a tremor, passing through, waving, or changing pose."""

import numpy as np

from handcue.inference.geometry import Box, letterbox, motion
from handcue.inference.ring import FRAMES
from handcue.training.data.poses import POSES, possible
from handcue.training.samplers.corpus import Corpus
from handcue.training.samplers.samples import (
    HAND_PX,
    READER_SIZE,
    SHARES,
    Sample,
    as_tracked,
    choose_subject,
    false_hand,
)
from handcue.training.samplers.scenes import Stage
from handcue.training.synthesis.pasting import log_uniform
from handcue.training.synthesis.webcam_faults import degrade, relight, smear

_KINDS = {"picture": 0.1, "held": 0.55, "passing": 0.15, "waving": 0.08, "changing": 0.12}
_STEPS = np.arange(FRAMES)[:, None]


def _path(kind: str, rng: np.random.Generator) -> np.ndarray:
    """For each frame: x and y in hand sizes, log size, and tilt in degrees."""
    if kind == "picture":
        return np.zeros((FRAMES, 4))
    path = rng.normal(0, (0.015, 0.015, 0.01, 1.5), (FRAMES, 4)) * rng.random()
    angle = rng.uniform(0, 2 * np.pi)
    heading = np.array([np.cos(angle), np.sin(angle), rng.normal(0, 0.2), rng.normal(0, 25)])
    if kind == "passing":
        steps = _STEPS * log_uniform(rng, 0.09, 0.5)
        if rng.random() < 0.3:  # setting off, or only just arrived
            steps = 2 * steps.clip(*((steps[2], None) if rng.random() < 0.5 else (None, steps[2])))
        return path + steps * heading
    if kind == "waving":
        swing = np.sin(_STEPS * rng.uniform(0.9, 2) + rng.uniform(0, 2 * np.pi))
        return path + swing * (rng.uniform(0.13, 0.45), 0.02, 0, -rng.uniform(5, 28))
    return path + _STEPS * heading * min(abs(rng.normal(0, 0.025)), 0.06)


def sequence_sample(corpus: Corpus, rng: np.random.Generator, negative: bool) -> Sample:
    """Four crops of a hand and its boxes' motion. Only a held pose is a gesture."""
    kind = "held" if negative else str(rng.choice(list(_KINDS), p=list(_KINDS.values())))
    hand_px = log_uniform(rng, *HAND_PX)
    size = round(hand_px * 1.4)

    def stage() -> Stage:
        return Stage(corpus, choose_subject(corpus, rng, SHARES, negative) or false_hand(corpus, rng), size, rng)

    stages = [stage()] * FRAMES
    if kind == "changing":
        while (other := stage()).pose == stages[0].pose:  # ends, as any corpus yields "no hand" too
            pass
        earlier = rng.integers(1, FRAMES)
        stages[:earlier] = [other] * earlier
    path, look, bias = _path(kind, rng), rng.integers(2**62), rng.integers(2**62)
    speeds = np.gradient(path[:, :2], axis=0) * hand_px * rng.uniform(0, 0.3)  # while the shutter is open
    crops, boxes = [], []
    for scene, (x, y, log_size, degrees), speed in zip(stages, path, speeds, strict=True):
        image, annotation = scene.film(np.full(2, size / 2), hand_px * np.exp(np.clip(log_size, -0.3, 0.3)), degrees)
        light = np.random.default_rng(look)
        box = as_tracked(annotation.box, np.random.default_rng(bias), error=0.03)
        box = box if kind == "picture" else as_tracked(box, rng, error=0.02)
        crops.append(letterbox(degrade(relight(smear(image, *speed), light), light), box, READER_SIZE))
        boxes.append(Box(*(np.add(box, np.array([x, y, x, y]) * hand_px)).tolist()))
    return {
        "image": np.stack(crops),
        "motion": motion(boxes),
        "possible": np.ones(len(POSES), bool) if kind == "changing" else possible(stages[-1].pose),
        "held": np.array(kind in ("picture", "held"), np.float32),
    }
