"""Four-frame samples made from stills: held with a tremor, passing through, changing pose, or waving."""

import numpy as np

from handcue.inference.geometry import Box, letterbox, motion
from handcue.inference.models.cnn3d import MOVEMENTS
from handcue.inference.ring import FRAMES, GAP_SECONDS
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

# Each kind's share of the samples, and its movement.
_KINDS = {
    "picture": (0.07, "held"),
    "held": (0.45, "held"),
    "passing": (0.2, "passing"),
    "changing": (0.08, "passing"),
    "waving": (0.2, "waving"),
}
WITHOUT_PATH = 0.4  # share of the pasted hands whose boxes' path is withheld, so that the pixels must tell
REAL_PATHS = 0.4  # their share, if the data has any. Recorded waves are mostly quick and near
_STEPS = np.arange(FRAMES)[:, None]


def _wave(rng: np.random.Generator) -> np.ndarray:
    """Slow or fast, about the wrist (near the hand) or the elbow (far from it)."""
    hertz, reach = log_uniform(rng, 0.9, 3.5), rng.uniform(0.3, 0.6) if rng.random() < 0.5 else rng.uniform(1, 2)
    swing = np.sin(2 * np.pi * (hertz * GAP_SECONDS * _STEPS + rng.random()))
    degrees = rng.uniform(8, 30) if reach < 1 else rng.uniform(5, 18)
    return swing * (np.radians(degrees) * reach, rng.normal(0, 0.02), 0, -degrees)


def _path(kind: str, corpus: Corpus, rng: np.random.Generator) -> np.ndarray:
    """For each frame: x and y in hand sizes, log size, and tilt in degrees."""
    if kind == "picture":
        return np.zeros((FRAMES, 4))
    if kind in corpus.paths and rng.random() < REAL_PATHS:
        mirror = rng.choice([-1, 1])
        return rng.choice(corpus.paths[kind]) * (mirror, 1, 1, mirror)
    path = rng.normal(0, (0.013, 0.013, 0.01, 1.2), (FRAMES, 4)) * rng.random()
    angle = rng.uniform(0, 2 * np.pi) if rng.random() < 0.5 else rng.normal(np.pi / 2, 0.3) * rng.choice([-1, 1])
    heading = np.array([np.cos(angle), np.sin(angle), rng.normal(0, 0.2), rng.normal(0, 15)])
    if kind == "passing":
        steps = _STEPS * log_uniform(rng, 0.08, 0.5)
        if rng.random() < 0.4:  # starting to drop, or only just risen
            steps = 2 * steps.clip(*((steps[2], None) if rng.random() < 0.5 else (None, steps[2])))
        return path + steps * heading
    if kind == "waving":
        return path + _wave(rng)
    return path + _STEPS * heading * min(abs(rng.normal(0, 0.022)), 0.05)


def sequence_sample(corpus: Corpus, rng: np.random.Generator, negative: bool) -> Sample:
    """Four crops of a hand and its boxes' path. Only a held pose is a gesture."""
    kind = "held" if negative else list(_KINDS)[rng.choice(len(_KINDS), p=[share for share, _ in _KINDS.values()])]
    hand_px = log_uniform(rng, *HAND_PX)
    size = round(hand_px * 1.4)

    def stage() -> Stage:
        subject = choose_subject(corpus, rng, SHARES, negative, handless=0.6) or false_hand(corpus, rng)
        return Stage(corpus, subject, size, rng)

    stages = [stage()] * FRAMES
    if kind == "changing":
        while (other := stage()).pose == stages[0].pose:  # ends, as any corpus yields "no hand" too
            pass
        earlier = rng.integers(1, FRAMES)
        stages[:earlier] = [other] * earlier
    path, look, bias = _path(kind, corpus, rng), rng.integers(2**62), rng.integers(2**62)
    path[:, :2] -= path[:, :2].mean(0)
    speeds = np.gradient(path[:, :2], axis=0) * hand_px * rng.uniform(0, 0.3)  # while the shutter is open
    crops, boxes = [], []
    for scene, (x, y, log_size, degrees), speed in zip(stages, path, speeds, strict=True):
        pan = np.array([x, y]) * hand_px
        image, hand = scene.film(np.full(2, size / 2), hand_px * np.exp(np.clip(log_size, -0.3, 0.3)), degrees, pan)
        light = np.random.default_rng(look)
        box = as_tracked(hand.box, np.random.default_rng(bias), error=0.03)
        box = box if kind == "picture" else as_tracked(box, rng, error=0.015)
        crops.append(letterbox(degrade(relight(smear(image, *speed), light), light), box, READER_SIZE))
        boxes.append(Box(*np.add(box, np.tile(pan, 2)).tolist()))
    shows_path = not stages[-1].has_outline or rng.random() > WITHOUT_PATH
    return {
        "image": np.stack(crops),
        "motion": motion(boxes) * np.float32(shows_path),
        "possible": np.ones(len(POSES), bool) if kind == "changing" else possible(stages[-1].pose),
        "movement": np.array(MOVEMENTS.index(_KINDS[kind][1])),
    }
