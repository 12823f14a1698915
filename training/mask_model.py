"""The shipped mask model, trained on the silhouettes of drawn hands alone."""

from dataclasses import replace
from functools import cache
from itertools import pairwise

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from handcue.inference.geometry import Image
from handcue.inference.gestures import NO_HAND
from handcue.inference.models.mask_reader import GESTURE_OF, SIZE, centred_hand
from handcue.training import recipe
from handcue.training.data.items import LabelledImage
from handcue.training.engine.run import Run
from handcue.training.export.graphs import ClassifierGraph
from handcue.training.models.backbone import conv_block
from handcue.training.models.networks import Classifier
from handcue.training.samplers.samples import Sample
from handcue.training.synthesis.drawn_hand import SHAPES, Shape, draw_hand

CLASSES = (*GESTURE_OF, NO_HAND)
HAND_PX, CANVAS, HANDS = 56, 168, 2500
_TOGETHER = SHAPES["fist"][0].spread
_SHAPES = {name: SHAPES[gesture] for name, gesture in GESTURE_OF.items()} | {
    "ok": tuple(replace(SHAPES["ok"][0], yaw=yaw) for yaw in ((-60, -25), (-75, -45))),  # with the ring in outline
    "palm": (*SHAPES["hand_raise"], *(Shape("IIII", thumb, _TOGETHER, yaw=(-50, 50)) for thumb in ("side", "tucked"))),
}


@cache
def _hand(name: str, number: int) -> LabelledImage:
    rng = np.random.default_rng([number, CLASSES.index(name)])
    hand = draw_hand(name, rng, HAND_PX, _SHAPES[name][number % len(_SHAPES[name])], reach=CANVAS / HAND_PX / 2)
    return LabelledImage(hand.image[..., 3].copy(), hand.annotations)


def _field(rng: np.random.Generator, cells: int) -> np.ndarray:
    return cv2.resize(rng.standard_normal((cells, cells), np.float32), (CANVAS, CANVAS), interpolation=cv2.INTER_CUBIC)


def _hand_mask(name: str, first: int, rng: np.random.Generator) -> Image:
    """Turned, bent, thickened, cut off along the arm, and with the holes that subtraction leaves."""
    hand = _hand(name, first + int(rng.integers(HANDS // len(GESTURE_OF))))
    turn = cv2.getRotationMatrix2D((CANVAS / 2, CANVAS / 2), rng.normal(0, 13), 1)
    y, x = np.mgrid[:CANVAS, :CANVAS].astype(np.float32)
    x = CANVAS / 2 + (x - CANVAS / 2) * np.float32(rng.choice([-1, 1]) * np.exp(rng.normal(0, 0.12)))
    bent = cv2.remap(
        cv2.warpAffine(hand.image, turn, (CANVAS, CANVAS)),
        x + 1.6 * _field(rng, 9),
        y + 1.6 * _field(rng, 9),
        cv2.INTER_LINEAR,
    )
    soft = cv2.GaussianBlur(bent, (0, 0), rng.uniform(0.5, 1.9))
    mask = (soft > rng.uniform(50, 170)) & (_field(rng, 45) < rng.uniform(1.9, 5))
    mask[round(hand.annotations[0].moved(turn).points[0, 1] + rng.uniform(-0.2, 0.9) * HAND_PX) :] = False
    return mask * np.uint8(255)


def _other_mask(rng: np.random.Generator) -> Image:
    """A blotch, or a head and shoulders."""
    if rng.random() < 0.92:
        return (_field(rng, int(rng.integers(4, 16))) > rng.uniform(0, 1)) * np.uint8(255)
    mask = np.zeros((CANVAS, CANVAS), np.uint8)
    for centre, axes in (((84, 150), (65, 55)), ((84, 68), (24, 33))):
        cv2.ellipse(
            mask,
            rng.normal(centre, 4).astype(int).tolist(),
            (np.multiply(axes, rng.uniform(0.85, 1.2, 2))).astype(int).tolist(),
            rng.normal(0, 8),
            0,
            360,
            (255,),
            -1,
        )
    return mask


def mask_sample(first_hand: int, rng: np.random.Generator, negative: bool) -> Sample:
    name = CLASSES[rng.integers(len(CLASSES))]
    while (hand := centred_hand(_other_mask(rng) if name == NO_HAND else _hand_mask(name, first_hand, rng))) is None:
        pass
    return {"image": hand[..., None], "possible": np.array([name == one for one in CLASSES])}


class MaskModel(Classifier):
    def __init__(self) -> None:
        super().__init__()
        widths = (1, 12, 24, 48, 80)
        stages = (nn.Sequential(conv_block(before, after, 3), nn.MaxPool2d(2)) for before, after in pairwise(widths))
        self.layers = nn.Sequential(*stages, conv_block(widths[-1], 96, 3), nn.Flatten(), nn.Dropout(0.2))
        self.classes = nn.Linear(96 * (SIZE // 16) ** 2, len(CLASSES))

    def logits(self, image: Tensor) -> Tensor:
        return self.classes(self.layers(image.permute(0, 3, 1, 2).to(torch.float32)))


def train(run: Run) -> None:
    split = 0, HANDS  # other drawn hands for validation
    run.fit(network := MaskModel(), recipe.MASKS, mask_sample, split)
    run.ship(ClassifierGraph(network, "mask", SIZE, CLASSES), recipe.MASKS.name, mask_sample, split)
