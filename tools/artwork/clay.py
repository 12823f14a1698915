"""Renders rounded solids that melt into each other, by sphere tracing their signed distance field.

Lengths are in centimetres. x runs to the right, y up, and z towards the camera.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from handcue.app.reactions.textures import blank, pixels

Point = Sequence[float] | np.ndarray
Field = Callable[[np.ndarray], np.ndarray]  # from three rows of x, y and z to a value for each point

LIGHT = np.array([[-0.45], [0.5], [0.74]], np.float32)
HALFWAY = np.array([[-0.24], [0.27], [0.93]], np.float32)  # between the light and the camera
FRONT, BACK, STEPS = 30, -25, 40


@dataclass(frozen=True)
class Material:
    colour: str
    gloss: float = 0
    flush: float = 0  # how far light bleeds red into the shadows, as it does in skin
    grain: Field | None = None  # a factor on the colour


class Solid(NamedTuple):
    distance: Field
    material: Material | None  # None carves
    blend: float  # how far it melts into the solids before it


class Cutout(NamedTuple):
    image: QImage
    place: QRectF  # in centimetres, with y running down

    def paint(self, painter: QPainter) -> None:
        painter.drawImage(self.place, self.image)


def _column(point: Point) -> np.ndarray:
    return np.array(point, np.float32)[:, None]


def _length(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->j", vectors, vectors)) + 1e-6


def limb(start: Point, end: Point, start_radius: float, end_radius: float) -> Field:
    origin, axis = _column(start), _column(end) - _column(start)

    def distance(points: np.ndarray) -> np.ndarray:
        offsets = points - origin
        along = (axis.T @ offsets / (axis.T @ axis))[0].clip(0, 1)
        return _length(offsets - axis * along) - (start_radius + along * (end_radius - start_radius))

    return distance


def ellipsoid(centre: Point, radii: Point) -> Field:
    origin, scale = _column(centre), 1 / _column(radii)

    def distance(points: np.ndarray) -> np.ndarray:
        scaled = (points - origin) * scale
        reach = _length(scaled)
        return reach * (reach - 1) / _length(scaled * scale)

    return distance


def ring(centre: Point, axis: Point, radius: float, thickness: float) -> Field:
    origin, normal = _column(centre), _column(axis) / _length(_column(axis))

    def distance(points: np.ndarray) -> np.ndarray:
        offsets = points - origin
        height = (normal.T @ offsets)[0]
        return np.hypot(_length(offsets - normal * height) - radius, height) - thickness

    return distance


def group(solids: Sequence[Solid]) -> Solid:
    """Solids of one material that melt into each other, but not into the rest."""
    return Solid(partial(_distance, solids), solids[0].material, 0.05)


def _distance(solids: Sequence[Solid], points: np.ndarray) -> np.ndarray:
    nearest = np.full(points.shape[1], 99, np.float32)
    for field, material, blend in solids:
        sign = 1 if material else -1
        before, own = sign * nearest, field(points)
        nearest = sign * (np.minimum(before, own) - np.maximum(blend - np.abs(before - own), 0) ** 2 / (4 * blend))
    return nearest


def _trace(solids: Sequence[Solid], points: np.ndarray, pixel: float) -> np.ndarray:
    """Moves each point back to where its ray meets the surface, or passes nearest. Returns the gaps left."""
    gaps, depths, going = np.full(points.shape[1], 99, np.float32), points[2].copy(), np.arange(points.shape[1])
    for _ in range(STEPS):
        rays = np.vstack([points[:2, going], depths[going]])
        gap = _distance(solids, rays)
        closer = gap < gaps[going]
        gaps[going[closer]], points[2, going[closer]] = gap[closer], rays[2, closer]
        depths[going] -= np.maximum(gap, 2 * pixel)
        going = going[(gap > 0.2 * pixel) & (depths[going] > BACK)]
    return gaps


def _shade(solids: Sequence[Solid], points: np.ndarray) -> np.ndarray:
    """Rows of blue, green and red, from 0 to 1."""
    here = _distance(solids, points)
    normals = np.array([_distance(solids, points + _column(step)) - here for step in 0.03 * np.eye(3)])
    normals /= _length(normals)
    points = points - normals * here
    openness = sum((_distance(solids, points + normals * far) / far).clip(0, 1) for far in (0.35, 1, 2.4)) / 3
    lifted = points + 0.3 * normals
    sunlit = sum((_distance(solids, lifted + LIGHT * far) / far * 1.6 + 0.3).clip(0, 1) for far in (1, 2.2, 4, 7)) / 4
    colour, gloss, flush = np.split(_surface(solids, points), [3, 4])
    direct = ((LIGHT.T @ normals + 0.2) / 1.2).clip(0) * sunlit**1.5
    light = 0.72 * direct + (0.4 + 0.07 * normals[1] + 0.12 * normals[0].clip(0) ** 2) * (0.25 + 0.75 * openness)
    shine = gloss * (HALFWAY.T @ normals).clip(0) ** 22 * sunlit
    return colour * light ** (0.72 + flush * _column((0.2, 0.13, -0.12))) + shine


def _surface(solids: Sequence[Solid], points: np.ndarray) -> np.ndarray:
    """Rows of blue, green, red, gloss and flush, from the material that each point is nearest to."""
    gaps: dict[Material, np.ndarray] = {}
    for field, material, _ in solids:
        if material:
            gaps[material] = np.minimum(field(points), gaps.get(material, 99))
    weights = np.exp((np.min(list(gaps.values()), 0) - list(gaps.values())) / 0.05)
    surface = np.zeros((5, points.shape[1]))
    for material, weight in zip(gaps, weights / weights.sum(0), strict=True):
        colour = QColor(material.colour)
        own = _column((colour.blueF(), colour.greenF(), colour.redF(), material.gloss, material.flush))
        surface += own * weight * (material.grain(points) if material.grain else 1)
    return surface


def render(solids: Sequence[Solid], place: QRectF, px_per_cm: float) -> Cutout:
    """`place` is the part to render, with y running down."""
    width, height = round(place.width() * px_per_cm), round(place.height() * px_per_cm)
    x, y = np.meshgrid(
        np.linspace(place.left(), place.right(), width), -np.linspace(place.top(), place.bottom(), height)
    )
    points = np.array([x.ravel(), y.ravel(), np.full(x.size, FRONT)], np.float32)
    alpha = (1.2 - _trace(solids, points, 1 / px_per_cm) * px_per_cm).clip(0, 1)
    bgra = np.tile(alpha, (4, 1))
    bgra[:3, alpha > 0] *= _shade(solids, points[:, alpha > 0]).clip(0, 1)
    image = blank(width, height)
    pixels(image)[:] = 255 * cv2.GaussianBlur(bgra.T.reshape(height, width, 4), (3, 3), 0.55)
    return Cutout(image, place)
