"""A person at a webcam, in clay. The origin lies between the eyes."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from clay import Cutout, Field, Material, Solid, ellipsoid, group, limb, render, ring
from hands import POSES, hand
from PySide6.QtCore import QRectF

PX_PER_CM = 14
UPPER_ARM = 28


@dataclass(frozen=True)
class Figure:
    skin: str
    lips: str
    hair: str
    sweater: str
    has_long_hair: bool
    build: float  # a factor on the width of the jaw and the shoulders

    @property
    def shoulder(self) -> tuple[float, float]:
        return 13.8 * self.build, 22.9


def _noise(across: np.ndarray, down: np.ndarray) -> np.ndarray:
    """Smooth, from -1 to 1, with a bump for each unit."""
    table = np.random.default_rng(0).uniform(-1, 1, (64, 64)).astype(np.float32)
    x, y = (np.resize(one % 64, (len(one) // 1000 + 1, 1000)).astype(np.float32) for one in (across, down))
    return cv2.remap(table, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP).ravel()[: len(across)]


def _strands(points: np.ndarray) -> np.ndarray:
    """Hair falls in curves from a parting."""
    across, down = points[0] + 2.5, 12.5 - points[1]
    lock = np.sign(across) * np.log((np.abs(across) + 0.2) / (down.clip(0) + 1) ** 0.55)
    return 1 + 0.3 * _noise(34 * lock, 0.15 * down) + 0.25 * _noise(9 * lock, 0.1 * down)


def _knit(points: np.ndarray) -> np.ndarray:
    return 1 + 0.035 * _noise(4 * points[0], 1.5 * points[1]) + 0.04 * _noise(0.4 * points[0], 0.15 * points[1])


def _materials(figure: Figure) -> tuple[Material, Material]:
    return Material(figure.skin, gloss=0.07, flush=1), Material(figure.sweater, grain=_knit)


def _paired(field: Field) -> Field:
    """On both sides."""
    return lambda points: field(np.vstack([np.abs(points[:1]), points[1:]]))


def _head(figure: Figure, skin: Material) -> list[Solid]:
    return [
        Solid(ellipsoid((0, 2.4, -1), (7.2, 8.2, 8.8)), skin, 1),
        Solid(ellipsoid((0, -3.2, 1), (6.1 * figure.build, 6.9, 6.5)), skin, 1.5),
        Solid(ellipsoid((0, -8.3, 4), (2.3 * figure.build**3, 1.8, 2.1)), skin, 2),  # chin
        Solid(_paired(ellipsoid((3.3, -3.1, 4.3), (2.3, 2.1, 2.3))), skin, 1.4),  # cheeks
        Solid(_paired(ellipsoid((3.1, 0.1, 8.7), (2.1, 1.1, 1.8))), None, 1.6),  # eye sockets
        Solid(limb((0, 0, 7), (0, -3.1, 8.4), 0.4, 0.9), skin, 1.2),  # nose
        Solid(_paired(ellipsoid((1.05, -3.5, 7.6), (0.66, 0.55, 0.75))), skin, 0.6),
        Solid(_paired(ellipsoid((7.2, -1.2, 0), (1.1, 2.3, 1.3))), skin, 0.3),  # ears
        Solid(_paired(ellipsoid((7.5, -1.1, 1.3), (0.5, 1.3, 0.8))), None, 0.4),
        Solid(limb((0, -5, -2.5), (0, -16, -3), 3.8 * figure.build, 4.4 * figure.build), skin, 0.6),  # neck
    ]


def _hair(figure: Figure) -> list[Solid]:
    hair = Material(figure.hair, gloss=0.13, grain=_strands)
    if figure.has_long_hair:
        mass = [ellipsoid((0, 3.2, -2.5), (8.8, 8.7, 9)), _paired(limb((4, 1, -4), (5.2, -11.5, -5), 5, 4.6))]
        locks = [
            limb((-1.6, 8.7, 4), (3.4, 6.6, 4.6), 2, 2.3), limb((3.4, 6.6, 4.6), (7.2, 1.2, 2.2), 2.3, 1.6),
            limb((-3.6, 8.2, 3.6), (-6.9, 2.4, 2.2), 2, 1.7),
            _paired(limb((7.3, 1.5, 1.5), (7.7, -9.5, -0.5), 1.6, 1.8)),
        ]  # fmt: skip
    else:
        mass = [ellipsoid((0, 4.2, -2.2), (7.9, 7.6, 8.6)), _paired(limb((5.9, 5.5, 2), (6.7, 0, 1.8), 1.6, 0.5))]
        locks = [
            limb((x, 7.6 - x * x / 22, 5.2 - x * x / 14), (x + 1.2, 9.8 - (x + 1) ** 2 / 11, 2), 1.3, 1.9)
            for x in range(-5, 5, 2)
        ]
    return [Solid(field, hair, 1.2) for field in (*mass, *locks)]


@cache
def bust(figure: Figure) -> Cutout:
    """Without arms, and without the features that move."""
    (skin, wool), (x, y) = _materials(figure), figure.shoulder
    torso = [
        Solid(ellipsoid((0, -36, -3), (x - 1, 22, 9.5)), wool, 1),
        Solid(_paired(limb((2.5, -18.6, -4), (x - 2.2, 0.8 - y, -3), 4.2, 3.7)), wool, 3),
        Solid(_paired(limb((x - 4, -y - 2, -3), (x - 5.5, -56, -3), 5.2, 5.6)), wool, 2),
        Solid(limb((0, -12, 1.5), (0, -14.5, 1.5), 4.2, 4.2), None, 1),
        Solid(ring((0, -15.6, -1.6), (0, 1, 0.5), 5.3 * figure.build, 1), wool, 0.3),
    ]
    return render(
        [group(part) for part in (_head(figure, skin), _hair(figure), torso)], QRectF(-25, -14, 50, 66), PX_PER_CM
    )


@cache
def upper_arm(figure: Figure) -> Cutout:
    """Hanging from the shoulder, which is its origin."""
    sleeve = Solid(limb((0, 0, 0), (0, -UPPER_ARM, 0), 4.8, 4.2), _materials(figure)[1], 1)
    return render([sleeve], QRectF(-6, -6, 12, UPPER_ARM + 12), PX_PER_CM)


@cache
def forearm(figure: Figure, pose: str, facing: int, elbow: tuple[float, float]) -> Cutout:
    """With its hand. The wrist is the origin, and the elbow's y runs down. `facing` is -1 for the picture's right."""
    (skin, wool), end = _materials(figure), np.array((elbow[0], -elbow[1], -6))
    along = end / np.linalg.norm(end)
    sleeve = [
        Solid(limb(7.5 * along, end, 3.3, 4.1), wool, 1),
        *(Solid(ring(far * along, along, 2.1, 0.8), wool, 0.5) for far in (3.6, 4.4, 5.2)),
    ]
    place = QRectF(-19, -20, 38, 33).united(QRectF(elbow[0] - 5, elbow[1] - 5, 10, 10))
    return render([group(hand(POSES[pose], skin, 5 * along, facing)), group(sleeve)], place, PX_PER_CM)
