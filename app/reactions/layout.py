"""Turns an overlay into shapes at a moment: where each emoji and badge goes, and how faces stay clear."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage

from handcue.app.reactions.effects import EFFECTS
from handcue.app.reactions.effects.effect import Stage, smoothstep, spring
from handcue.app.reactions.overlay import FADE_OUT_SECONDS, POP_SECONDS, Badge, Burst, Overlay
from handcue.app.reactions.shapes import Shape, Sprite
from handcue.app.reactions.sprites import lettering, sprite, sticker
from handcue.app.reactions.textures import Texture, blank, blurred, drawing
from handcue.inference.geometry import Box

EMOJI_SIZE, SMALLEST_EMOJI = 0.27, 0.14  # in picture heights, as all lengths here
EMOJI_RISE = 0.05
LARGE = 0.06  # a sprite of this size fades before it reaches a face
FADE_IN_SECONDS = 0.3


def shapes_at(overlay: Overlay, width: float, seconds: float) -> list[Shape]:
    """From the back to the front, for a picture that is `width` times as wide as it is high."""
    bursts = sorted(overlay.playing(seconds), key=lambda burst: not burst.is_large)
    shapes = [shape for burst in bursts for shape in _burst(burst, width, seconds, overlay.reduce_motion)]
    for number, badge in enumerate(overlay.badges, 1):
        moment = math.inf if overlay.reduce_motion else seconds
        shapes.append(_badge(badge, number if len(overlay.badges) > 1 else None, width, moment))
    return [shape for shape in shapes if shape.opacity > 0.004]


def usual_head(width: float) -> Box:
    """Where a face is taken to be when none was found."""
    return Box.around(width / 2, 0.43, 0.29, 0.35)


def _stretched(box: Box, width: float) -> Box:
    return Box(box.x0 * width, box.y0, box.x1 * width, box.y1)


def _inside(x: float, y: float, size: float, width: float) -> tuple[float, float]:
    return min(max(x, size / 2), width - size / 2), min(max(y, size / 2), 1 - size / 2)


@lru_cache(32)
def _stage(burst: Burst, width: float) -> Stage:
    """The emoji goes beside the hand and clear of faces, and as near the body as that allows."""
    heads = tuple(_stretched(head, width) for head in burst.heads) or (usual_head(width),)
    stage, (head_x, head_y) = Stage(width, heads, (0, 0), burst.seed), heads[0].centre
    if burst.hand:
        hand = _stretched(burst.hand, width)
    else:  # by one shoulder or the other
        hand = Box.around(head_x + (-1) ** burst.seed * 0.9 * heads[0].side, head_y + 0.25, 0, 0)
    (hand_x, hand_y), beside = hand.centre, hand.side / 2 + 0.35 * EMOJI_SIZE

    def cost(place: tuple[float, float]) -> float:
        x, y = place
        on_face = max(0.03 - stage.clearance(x, y - EMOJI_RISE / 2, EMOJI_SIZE, EMOJI_SIZE + EMOJI_RISE), 0)
        return 50 * on_face + 2 * abs(math.dist(place, hand.centre) - beside) + 0.6 * abs(x - head_x) + 0.5 * y

    around = [(beside + step * 0.12, turn * math.pi / 8) for step in range(7) for turn in range(16)]
    places = ((hand_x + far * math.cos(angle), hand_y + far * math.sin(angle)) for far, angle in around)
    return replace(stage, origin=min((_inside(*xy, EMOJI_SIZE + EMOJI_RISE, width) for xy in places), key=cost))


def _burst(burst: Burst, width: float, seconds: float, still: bool) -> Iterator[Shape]:
    effect, stage, age = EFFECTS[burst.effect], _stage(burst, width), max(seconds - burst.started, 0)
    fade = smoothstep(0, FADE_IN_SECONDS, age) * smoothstep(0, FADE_OUT_SECONDS, burst.ends - seconds)
    age = effect.still_seconds if still else age
    (x, y), rise = stage.origin, EMOJI_RISE * smoothstep(0, effect.seconds, age)
    tilt = 14 * smoothstep(POP_SECONDS, -0.4, age) * math.sin(10 * age)
    size = min(max(2 * stage.clearance(x, y, 0, 0), SMALLEST_EMOJI), EMOJI_SIZE)  # less where faces fill the picture
    for shape in effect.shapes(stage, age):
        opacity = shape.opacity * fade
        if isinstance(shape, Sprite) and shape.width > LARGE:
            gap = stage.clearance(shape.x, shape.y, 0.8 * shape.width, 0.8 * shape.height)
            opacity *= smoothstep(-0.2 * min(shape.width, shape.height), 0, gap)
        yield shape if opacity == shape.opacity else shape._replace(opacity=opacity)
    yield _popping(Sprite(sticker(burst.emoji), x, y - rise, size, fade, tilt), age)


def _badge(badge: Badge, number: int | None, width: float, seconds: float) -> Sprite:
    size, x, y = 0.2, 0.2 * width, 0.15  # with no head to follow: high up, but not where meeting apps crop
    if found := badge.head_at(seconds):
        head = _stretched(found, width)
        size = min(max(0.7 * head.height, 0.15), 0.22)
        x, y = head.x0 - 0.45 * size, head.y0 - 0.1 * size
        if x < size / 2 or (badge.left_is_taken and head.x1 + size < width):
            x = head.x1 + 0.45 * size
    age = seconds - badge.raised
    return _popping(Sprite(_badge_picture(badge.emoji, number), *_inside(x, y, size, width), size), age)


def _popping(shape: Sprite, age: float) -> Sprite:
    return shape._replace(width=shape.width * spring(age)) if age < POP_SECONDS else shape._replace(rigid=True)


@lru_cache(16)
def _badge_picture(emoji: str, number: int | None) -> Texture:
    image = _disc().copy()
    with drawing(image) as painter:
        painter.drawImage(QRectF(0.24, 0.23, 0.52, 0.52), sprite(emoji, 134))
        if number:
            for colour, square in (
                ("white", QRectF(0.6, 0.6, 0.38, 0.38)),
                ("#1f62e0", QRectF(0.62, 0.62, 0.34, 0.34)),
            ):
                painter.setBrush(QColor(colour))
                painter.drawEllipse(square)
            painter.drawImage(QRectF(0.63, 0.63, 0.32, 0.32), lettering(str(number), 82, "white"))
    return Texture(image)


@cache
def _disc() -> QImage:
    image = blank(256, 256)
    for colour, top in ((QColor(0, 0, 0, 110), 0.12), (QColor("white"), 0.1)):
        image = blurred(image, 0.03)
        with drawing(image) as painter:
            painter.setBrush(colour)
            painter.drawEllipse(QRectF(0.1, top, 0.8, 0.8))
    return image
