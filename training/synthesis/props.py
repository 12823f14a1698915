"""Draws what the data has little of: pens, phones, cans and cups in a hand, and long nails."""

import cv2
import numpy as np

from handcue.inference.geometry import Image
from handcue.training.data import skeleton
from handcue.training.synthesis.drawn_hand import skin_colour
from handcue.training.synthesis.pasting import blend, overlaid

# Each thing's share, and its least and most width and length, in palm lengths.
_THINGS = {
    "pen": (0.65, (0.07, 0.17), (1.2, 2.2)),
    "phone": (0.17, (0.25, 0.85), (1.4, 1.9)),
    "can": (0.1, (0.55, 0.8), (1.2, 2.2)),
    "cup": (0.08, (0.8, 1.1), (0.95, 1.3)),
}
_SPRITE_WH = (16, 48)


def _colour(rng: np.random.Generator) -> np.ndarray:
    kind = rng.random()
    if kind < 0.15:
        return skin_colour(rng.uniform(0.4, 1))  # wood, or beige
    return (
        np.full(3, rng.choice([25, 60, 170, 235])) + rng.uniform(-15, 15, 3) if kind < 0.6 else rng.uniform(0, 255, 3)
    )


def _sprite(thing: str, rng: np.random.Generator) -> Image:
    """Upright, in BGRA, with a clear edge."""
    width, height = _SPRITE_WH
    colour = np.tile(_colour(rng), (height, width, 1))
    if thing == "phone":
        colour[3:-3, 1:-1] = cv2.resize(
            rng.uniform(0, 1, (6, 3, 3)) * rng.choice([30, 60, 255]), (width - 2, height - 6)
        )
    else:
        for start in rng.integers(-6, height, rng.integers(3)):  # a cap, a grip or a label
            colour[max(start, 0) : start + rng.integers(7, 16)] = _colour(rng)
        colour *= (1 - rng.uniform(0.1, 0.5) * (np.linspace(-1, 1, width) + rng.normal(0, 0.3)) ** 2).clip(0.2)[:, None]
    sprite = np.dstack([colour, np.full((height, width), 255)]).clip(0, 255).astype(np.uint8)
    return cv2.copyMakeBorder(sprite, 1, 1, 1, 1, cv2.BORDER_CONSTANT)


def _layer(size_wh: tuple[int, ...], grip_xy: np.ndarray, unit: float, rng: np.random.Generator) -> Image:
    """A thing that passes through a point, and mostly sticks up from it."""
    thing = list(_THINGS)[rng.choice(len(_THINGS), p=[share for share, *_ in _THINGS.values()])]
    extent = np.array([rng.uniform(*limits) for limits in _THINGS[thing][1:]]) * unit
    small = cv2.resize(_sprite(thing, rng), np.ceil(extent + 2).astype(int).tolist(), interpolation=cv2.INTER_AREA)
    degrees = rng.uniform(0, 360) if thing == "pen" and rng.random() < 0.2 else rng.normal(0, 25)
    held_at = np.array(small.shape[1::-1]) * (0.5, rng.uniform(0.5, 0.9))
    affine = cv2.getRotationMatrix2D(held_at.tolist(), degrees, 1)
    affine[:, 2] += grip_xy - held_at
    return cv2.warpAffine(small, affine, size_wh)


def with_held_thing(image: Image, joints: np.ndarray, rng: np.random.Generator) -> Image:
    """The thing lies behind the whole hand, or between its palm and its fingers."""
    unit, shape = skeleton.unit(joints), image.shape[:2]
    grip = rng.dirichlet([1] * 5) @ joints[[4, 6, 7, 8, 10]]
    if rng.random() < 0.6:
        in_front = skeleton.outline(joints, 0.22, shape=shape)
    else:
        in_front = np.zeros(shape, np.uint8)
        for finger in skeleton.FINGERS:
            skeleton.line(in_front, joints[finger[1:]], (255,), 0.2 * unit)
    with_thing = overlaid(image, _layer(shape[::-1], grip, unit, rng))
    return blend(with_thing, image, cv2.blur(in_front, (2, 2)) / np.float32(255))


def with_loose_thing(background: Image, rng: np.random.Generator) -> Image:
    size = len(background)
    return overlaid(background, _layer((size, size), rng.uniform(0, size, 2), size * rng.uniform(0.15, 0.35), rng))


def with_long_nails(image: Image, joints: np.ndarray, rng: np.random.Generator) -> Image:
    image, unit = image.copy(), skeleton.unit(joints)
    colour = rng.uniform(0, 1, 3) * (110, 80, 220) if rng.random() < 0.6 else rng.uniform(0, 255, 3)
    length = rng.uniform(0.05, 0.3) * unit
    for tip, before, is_seen in zip(joints[4::4], joints[3::4], rng.random(5) < 0.8, strict=True):
        along = (tip - before) / max(np.linalg.norm(tip - before), 0.15 * unit)
        if is_seen:
            skeleton.line(image, np.array([tip, tip + along * length]), tuple(colour.tolist()), 0.09 * unit)
    return image
