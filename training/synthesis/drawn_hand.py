"""A posable hand of tapered capsules, with exact joints. x runs to the thumb, y up, z to the camera."""

from dataclasses import dataclass

import cv2
import numpy as np

from handcue.training.data.items import Annotation, LabelledImage

Colour = tuple[int, int, int]

_KNUCKLES = np.array([(0.33, 0.95, 0), (0.10, 1.0, 0), (-0.12, 0.95, 0), (-0.32, 0.85, 0)])
_BONES = np.array([(0.43, 0.26, 0.21), (0.48, 0.30, 0.22), (0.44, 0.28, 0.21), (0.34, 0.21, 0.19)])
# Degrees of bend at a finger's three joints: straight, curled, half curled, pinching, hooked, bowed, loose, tight.
_BENDS = {
    "I": (4, 5, 3), "o": (78, 98, 50), "c": (30, 45, 25), "p": (38, 55, 38), "h": (8, 85, 60), "b": (75, 8, 4),
    "l": (20, 20, 10), "t": (52, 90, 50),
}  # fmt: skip
_THUMBS = {
    "out": ((0.55, 0.38, 0.10), (0.86, 0.50, 0.10), (1.13, 0.54, 0.08)),
    "up": ((0.55, 0.42, 0.14), (0.84, 0.60, 0.18), (1.12, 0.64, 0.18)),
    "open": ((0.52, 0.44, 0.10), (0.73, 0.68, 0.10), (0.92, 0.86, 0.08)),
    "side": ((0.48, 0.48, 0.12), (0.56, 0.80, 0.14), (0.57, 1.03, 0.16)),
    "tucked": ((0.42, 0.46, 0.24), (0.20, 0.66, 0.30), (-0.05, 0.72, 0.26)),
    "over": ((0.44, 0.46, 0.27), (0.30, 0.70, 0.50), (0.04, 0.78, 0.55)),
    "pinch": ((0.52, 0.42, 0.20), (0.60, 0.70, 0.42), (0.50, 0.98, 0.62)),
}
_TOGETHER, _RELAXED, _SPREAD = (-2, 0, 1, 3), (7, 0, -6, -14), (14, 2, -11, -26)
_VEE, _CROSSED = (15, -12, 0, 0), (-16, 11, 0, 0)


@dataclass(frozen=True)
class Shape:
    fingers: str  # a key of _BENDS for index, middle, ring and little finger
    thumb: str
    spread: tuple[int, int, int, int] = _RELAXED
    roll: float = 0  # anticlockwise, in degrees
    yaw: tuple[float, float] = (-35, 35)  # 0 shows the palm, 180 the back
    pitch: float = 8  # towards the camera
    unusual: bool = False  # seen from far above or below, with the wrist bent any way


_BACK = (145, 215)
SHAPES: dict[str, tuple[Shape, ...]] = {
    "thumb_up": (
        Shape("oooo", "up", _TOGETHER, 80, (-30, 100)), Shape("oooo", "out", _TOGETHER, 70, (-40, 170)),
        Shape("oooo", "up", _TOGETHER, 75, (50, 130), unusual=True),
        Shape("oooo", "out", _TOGETHER, 70, (-40, 210), unusual=True),
    ),
    "thumb_down": (
        Shape("oooo", "up", _TOGETHER, -90, (130, 250)), Shape("oooo", "out", _TOGETHER, -80, (-40, 200)),
        Shape("oooo", "up", _TOGETHER, -100, (50, 130), unusual=True),
        Shape("oooo", "out", _TOGETHER, -95, (-40, 220), unusual=True),
    ),
    "hand_raise": (Shape("IIII", "open", _SPREAD), Shape("IIII", "out"), Shape("IIII", "side", _TOGETHER)),
    "finger_raise": (Shape("Iooo", "over", yaw=(-55, 55)), Shape("Iooo", "over", yaw=(-100, 200), unusual=True)),
    "peace": (Shape("IIoo", "over", _VEE), Shape("IIoo", "over", _VEE, yaw=_BACK)),
    "ok": tuple(Shape("pIII", "pinch", (10, 2, -11, -26), yaw=yaw) for yaw in ((-85, -30), (-40, 0), (0, 70))),
    "rock": (
        Shape("IooI", "over"), Shape("IooI", "out", _SPREAD), Shape("IooI", "open"), Shape("IooI", "up", yaw=_BACK),
        Shape("IbbI", "out", _SPREAD, yaw=(-60, 60), unusual=True), Shape("IbbI", "open", yaw=(-60, 60)),
    ),
    "call": (Shape("oooI", "out", _SPREAD, 65, (-30, 210)), Shape("oooI", "out", (0, 0, 0, -35), 10)),
    "fist": (Shape("oooo", "over", _TOGETHER, yaw=(-50, 50)), Shape("oooo", "side", _TOGETHER)),
    "little_finger": (Shape("oooI", "over", yaw=(-50, 50)), Shape("oooI", "over", _SPREAD, yaw=_BACK)),
    "last_three": (
        Shape("oIII", "over", _SPREAD, yaw=(-50, 50)), Shape("oIII", "tucked"), Shape("tIII", "over", _SPREAD),
    ),
    "l_shape": (Shape("Iooo", "out"), Shape("Iooo", "up"), Shape("Iooo", "out", yaw=_BACK)),
    "three": (Shape("IIIo", "over", _SPREAD),),
    "three2": (Shape("IIoo", "out", _VEE), Shape("IIoo", "open")),
    "four": (Shape("IIII", "tucked", _SPREAD), Shape("IIII", "tucked")),
    "two_up": (Shape("IIoo", "over", _TOGETHER),),
    "crossed": (Shape("IIoo", "over", _CROSSED),),
    "thumb_side": (Shape("oooo", "out", _TOGETHER, -10), Shape("oooo", "out", _TOGETHER, 175, (-30, 210))),
    "point": (
        *(Shape("Iooo", thumb, roll=roll, yaw=(-30, 210)) for thumb in ("over", "open") for roll in (95, 170)),
        Shape("booo", "over", pitch=75), Shape("booo", "open", roll=60, pitch=90),
        Shape("Iooo", "over", pitch=80), Shape("booo", "up", roll=85, yaw=(-30, 210)),
        *(Shape("Iooo", thumb, roll=85, yaw=yaw) for thumb in ("up", "side") for yaw in ((-30, 30), (150, 210))),
    ),
    "idle": (
        Shape("cccc", "open", yaw=(-90, 270)), Shape("cccc", "side", roll=100, yaw=(-90, 270)),
        Shape("pppp", "pinch", _TOGETHER, yaw=(0, 90)), Shape("hhhh", "open"), Shape("hooo", "over"),
        Shape("oIoo", "over", yaw=(-30, 210)), Shape("IIoI", "over"), Shape("IoII", "over"),
        Shape("hhoo", "over", _VEE), Shape("pooo", "pinch", yaw=(0, 90)), Shape("IIIo", "out"),
        Shape("oooo", "over", _TOGETHER, 80, (-40, 210), unusual=True), Shape("hhhh", "side", roll=-90, yaw=(0, 210)),
        Shape("IIII", "open", roll=95, yaw=(-60, 240)), Shape("IIII", "side", _TOGETHER, yaw=(78, 102)),
        *(Shape(fingers, "up", _TOGETHER, 80, (-60, 240), unusual=True) for fingers in ("IIII", "llll", "bbbb")),
        Shape("llll", "out", roll=75, yaw=(120, 240)), Shape("lccc", "up", roll=80, yaw=(-60, 240)),
    ),
}  # fmt: skip


def _turn(axis: tuple[float, float, float], degrees: float) -> np.ndarray:
    return cv2.Rodrigues(np.radians(degrees) * np.array(axis, float))[0]


def _skeleton(shape: Shape, rng: np.random.Generator) -> np.ndarray:
    """The 21 joints in MediaPipe's order, then the elbow."""
    thumb = np.array(_THUMBS[shape.thumb]) + rng.normal(0, 0.025, (3, 3)).cumsum(0)
    joints = [np.zeros(3), np.array((0.25, 0.2, 0.08)), *thumb]
    length, bend = rng.uniform(0.9, 1.12), 2.0 if shape.unusual else 0.8
    for finger, (kind, spread) in enumerate(zip(shape.fingers, shape.spread, strict=True)):
        bends = np.radians(_BENDS[kind] + rng.normal(0, 5, 3)).cumsum()
        sideways = np.radians(0 if kind == "o" else spread + rng.normal(0, 2))
        steps = np.stack([np.sin(sideways) * np.cos(bends), np.cos(sideways) * np.cos(bends), np.sin(bends)], 1)
        joints += [_KNUCKLES[finger], *(_KNUCKLES[finger] + (steps * _BONES[finger, :, None] * length).cumsum(0))]
    joints.append(np.array((rng.normal(0, bend), -3, rng.normal(-0.3, bend))))
    return np.array(joints) * (rng.uniform(0.9, 1.1), 1, 1)


def _capsules() -> list[tuple[int, int, float, float]]:
    """Two joints and the radius at each."""
    palm = [(0, 5, 0.24, 0.15), (0, 9, 0.24, 0.15), (0, 13, 0.24, 0.15), (0, 17, 0.25, 0.14), (1, 5, 0.2, 0.13)]
    thumb = [(1, 2, 0.22, 0.15), (2, 3, 0.14, 0.12), (3, 4, 0.12, 0.10), (2, 5, 0.11, 0.10)]
    radii = (0.12, 0.105, 0.093, 0.083)
    fingers = [(base + n, base + n + 1, radii[n], radii[n + 1]) for base in (5, 9, 13, 17) for n in range(3)]
    return [(0, 21, 0.27, 0.42), *palm, *thumb, *fingers]


def _depth(joints: np.ndarray, unit: float, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The height of the nearest surface at each pixel, and how far down the forearm it lies."""
    depth, down_arm = np.full((size, size), -np.inf, np.float32), np.zeros((size, size), np.float32)
    for first, second, first_radius, second_radius in _capsules():
        ends, reach = joints[[first, second]].astype(np.float32), max(first_radius, second_radius) * unit + 1
        x0, y0 = (ends[:, :2].min(0) - reach).clip(0, size).astype(int)
        x1, y1 = (ends[:, :2].max(0) + reach + 1).clip(0, size).astype(int)
        x = np.arange(x0, x1, dtype=np.float32) + 0.5 - ends[0, 0]
        y = np.arange(y0, y1, dtype=np.float32)[:, None] + 0.5 - ends[0, 1]
        dx, dy, dz = ends[1] - ends[0]
        along = ((x * dx + y * dy) / (dx * dx + dy * dy + 1e-6)).clip(0, 1)
        radius = (first_radius + along * (second_radius - first_radius)) * unit
        bulge = radius**2 - (x - along * dx) ** 2 - (y - along * dy) ** 2
        height = np.where(bulge > 0, ends[0, 2] + along * dz + np.sqrt(np.abs(bulge)), -np.inf)
        down_arm[y0:y1, x0:x1][height > depth[y0:y1, x0:x1]] = 0
        if second == 21:
            down_arm[y0:y1, x0:x1] = along
        depth[y0:y1, x0:x1] = np.maximum(depth[y0:y1, x0:x1], height)
    return depth, down_arm


def _shade(depth: np.ndarray, unit: float, rng: np.random.Generator) -> np.ndarray:
    """Light from one side, darker creases, and a mottled skin."""
    filled = np.maximum(depth, depth[np.isfinite(depth)].min())
    slope_y, slope_x = np.gradient(cv2.GaussianBlur(filled, (0, 0), 0.025 * unit))
    light_x, light_y = rng.normal((0, -0.3), 0.55)
    facing = (1 - slope_x * light_x - slope_y * light_y) / np.sqrt(slope_x**2 + slope_y**2 + 1)
    creases = ((cv2.GaussianBlur(filled, (0, 0), 0.1 * unit) - filled) / unit * 2.5).clip(0, 0.45)
    mottle = cv2.resize(rng.normal(1, 0.04, (24, 24)), depth.shape, interpolation=cv2.INTER_CUBIC)
    ambient = rng.uniform(0.4, 0.8)
    return (
        (ambient + (1 - ambient) * (facing / np.hypot(1, np.hypot(light_x, light_y))).clip(0)) * (1 - creases) * mottle
    )


def skin_colour(tone: float) -> np.ndarray:
    """BGR, from dark (0) to pale (1)."""
    return np.array(
        [np.interp(tone, (0, 0.5, 1), levels) for levels in ((42, 110, 190), (54, 140, 205), (82, 195, 245))]
    )


def draw_hand(
    pose: str,
    rng: np.random.Generator,
    hand_px: int = 72,
    shape: Shape | None = None,
    colours: tuple[Colour, Colour] | None = None,
    reach: float = 1,
) -> LabelledImage:
    """A hand in a pose of SHAPES, with its forearm, on a clear BGRA square that spans `reach` hand sizes each way.

    `colours` are the skin's and the sleeve's.
    """
    shape = shape or SHAPES[pose][rng.integers(len(SHAPES[pose]))]
    view = _turn((1, 0, 0), rng.normal(shape.pitch, 24 if shape.unusual else 15)) @ _turn(
        (0, 1, 0), -rng.uniform(*shape.yaw)
    )
    joints = _skeleton(shape, rng) @ (view @ _turn((0, 0, 1), shape.roll + rng.normal(0, 5))).T * (1, -1, 1)
    low, high, size = joints[:21].min(0), joints[:21].max(0), round(2 * reach * hand_px)
    unit = hand_px / 1.2 / max(*(high - low)[:2], 1.1)
    joints = (joints - (low + high) / 2) * unit + (size / 2, size / 2, 0)
    depth, down_arm = _depth(joints, unit * rng.uniform(0.9, 1.15), size)
    skin = skin_colour(rng.random()) * rng.normal(1, 0.03, 3)
    sleeved = down_arm[..., None] > rng.uniform(0.08, 1)
    sleeve = rng.uniform(10, 180) + rng.uniform(0, 70, 3)
    colour = np.where(sleeved, *(colours[::-1] if colours else (sleeve, skin))) * _shade(depth, unit, rng)[..., None]
    alpha = cv2.GaussianBlur(np.isfinite(depth).astype(np.float32) * 255, (3, 3), 0.6)
    return LabelledImage(np.dstack([colour, alpha]).clip(0, 255).astype(np.uint8), (Annotation(pose, joints[:21, :2]),))
