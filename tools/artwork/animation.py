"""Moves the figures through the script. Lengths are in centimetres, with y down."""

import math
from functools import cache

from face import Expression, paint_face
from figure import UPPER_ARM, Figure, bust, forearm, upper_arm
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QImage, QPainter
from room import room
from script import GUEST, HOST, JOINING, LEAVING, TOGETHER, Step

from handcue.app.reactions.effects.effect import smoothstep

WIDTH, HEIGHT, PX_PER_CM = 1280, 720, 11.5
EYE_LINE = 22
HAND_SCALE = 1.12  # hands are nearer to the camera
LIFT_SECONDS, REST_SECONDS, LONGEST_HOLD_SECONDS = 0.45, 0.25, 3.3
# For the arm on the picture's left: the wrist from the eyes, and the elbow from the wrist.
UPRIGHT = (-24, 18), (1, 24)
ARMS = {
    "thumb_up": ((-21, 22), (5, 21)),
    "thumb_down": ((-25, 19), (-10, 16)),
    "thinking": ((-4.5, 21), (-11, 24)),
    "talking": ((-19, 33), (1, 14)),
}


def _sway(pose: str, facing: int, seconds: float) -> float:
    """Degrees about the elbow."""
    if pose == "wave":
        return 11 * math.sin(seconds * 10.5)
    if pose == "talking":
        return 13 * math.sin(seconds * 4.3 + facing) + 5 * math.sin(seconds * 7.1)
    return 0.35 * math.sin(seconds * 2.3 + facing)


def _arm(pose: str, facing: int, lift: float, figure: Figure) -> tuple[QPointF, tuple[float, float]]:
    """Where the elbow is, and where it is from the wrist. A lowered arm has its elbow far below the picture."""
    (wrist_x, wrist_y), (across, down) = ARMS.get(pose, UPRIGHT)
    raised = QPointF(facing * (wrist_x + HAND_SCALE * across), wrist_y + HAND_SCALE * down)
    lowered = QPointF(-facing * (figure.shoulder[0] + 10), 95)
    return lowered + (raised - lowered) * (lift if pose else 0), (facing * across, down)


def _paint_figure(
    painter: QPainter, figure: Figure, poses: tuple[str, str], lift: float, look: Expression, seconds: float
) -> None:
    arms = [(pose, facing, *_arm(pose, facing, lift, figure)) for pose, facing in zip(poses, (1, -1), strict=True)]
    for _, facing, elbow, _ in arms:
        bone = QLineF(QPointF(facing * (0.6 - figure.shoulder[0]), figure.shoulder[1] + 1.1), elbow)
        painter.save()
        painter.translate(bone.p1())
        painter.rotate(270 - bone.angle())
        painter.scale(1, min(bone.length() / UPPER_ARM, 1))
        upper_arm(figure).paint(painter)
        painter.restore()
    bust(figure).paint(painter)
    paint_face(painter, figure, look)
    for pose, facing, elbow, from_wrist in arms:
        if pose and lift:
            painter.save()
            painter.translate(elbow)
            painter.rotate(facing * (_sway(pose, facing, seconds) + 25 * (1 - lift)))
            painter.scale(HAND_SCALE, HAND_SCALE)
            painter.translate(-QPointF(*from_wrist))
            forearm(figure, pose, facing, from_wrist).paint(painter)
            painter.restore()


@cache
def _backdrop() -> QImage:
    return room(WIDTH, HEIGHT)


def frame(step: Step, age: float, seconds: float) -> QImage:
    """`age` counts from the start of the step, and `seconds` from the start of the clip."""
    ends = min(step.seconds - REST_SECONDS, LONGEST_HOLD_SECONDS + LIFT_SECONDS)
    lift = smoothstep(0, LIFT_SECONDS, age) * smoothstep(ends, ends - LIFT_SECONDS, age)
    moved = smoothstep(0.1, step.seconds - 0.4, age)
    together = {JOINING: moved, LEAVING: 1 - moved}.get(step, float(step in TOGETHER))
    image = _backdrop().copy()
    with QPainter(image) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        for figure, poses, x, towards in (
            (GUEST, step.guest, 80 - 59.5 * together, -1),
            (HOST, step.host, -19.5 * together, 1),
        ):
            own = seconds + 1.3 * (figure is GUEST)
            blink = smoothstep(0.02, 0.12, abs(own % 3.7 - 3))
            gaze = towards * lift * (step in (JOINING, LEAVING) or (step in TOGETHER and not any(poses)))
            painter.resetTransform()
            painter.translate(WIDTH / 2, HEIGHT)
            painter.scale(PX_PER_CM, PX_PER_CM)
            painter.translate(x, 0)
            painter.rotate(lift * (0.6 * math.sin(own * 1.1) + 1.2 * (bool(poses[0]) - bool(poses[1]))))
            painter.translate(0, EYE_LINE - 2 * (figure is GUEST) - HEIGHT / PX_PER_CM)
            _paint_figure(painter, figure, poses, lift, Expression(0.4 + lift * (step.smile - 0.4), blink, gaze), own)
    return image
