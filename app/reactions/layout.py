"""Turns an overlay into shapes at a moment: each effect, and the flight of each emoji and badge."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage

from handcue.app.reactions.effects import EFFECTS
from handcue.app.reactions.effects.effect import Stage, smoothstep, spring
from handcue.app.reactions.overlay import FADE_OUT_SECONDS, FLIGHT_SECONDS, POP_SECONDS, Badge, Burst, Head, Overlay
from handcue.app.reactions.placement import on_body, usual_head
from handcue.app.reactions.shapes import Shape, Sprite
from handcue.app.reactions.sprites import lettering, sprite, sticker
from handcue.app.reactions.textures import Texture, blank, blurred, drawing
from handcue.inference.geometry import Box

LARGE = 0.06  # in picture heights, as all lengths here: a sprite of this size fades before it reaches a face
BADGE_SHARE = 0.85  # of an emoji's size, as a badge stays for minutes
FADE_IN_SECONDS = 0.3
TAKE_OFF_SECONDS = 0.3  # an emoji first pops at the hand


def shapes_at(overlay: Overlay, width: float, seconds: float, behind: bool = False) -> list[Shape]:
    """Those before people or those behind them, the farthest first, for a picture `width` times as wide as high."""
    bursts, still = sorted(overlay.playing(seconds), key=lambda burst: not burst.is_large), overlay.reduce_motion
    places = _resting_places([*overlay.badges, *overlay.playing(seconds)], width, seconds, still)
    shapes = [shape for burst in bursts for shape in _burst(burst, places[burst], width, seconds, still)]
    for number, badge in enumerate(overlay.badges, 1):
        age, picture = (
            math.inf if still else seconds - badge.raised,
            _badge_picture(badge.emoji, number * (len(overlay.badges) > 1)),
        )
        place = _flying(badge.hand, places[badge], width, age)
        shapes.append(_popping(Sprite(picture, *place.centre, BADGE_SHARE * place.side), age))
    return [shape for shape in shapes if shape.behind == behind and shape.opacity > 0.004]


def _stretched(box: Box, width: float) -> Box:
    return Box(box.x0 * width, box.y0, box.x1 * width, box.y1)


def _head_at(head: Head | None, width: float, seconds: float) -> Box:
    return _stretched(head.at(seconds), width) if head else usual_head(width)


def _resting_places(shown: list[Badge | Burst], width: float, seconds: float, still: bool) -> dict[Badge | Burst, Box]:
    """One person's badge and emoji share a row."""
    rows: dict[object, list[tuple[Badge | Burst, Head | None, float]]] = defaultdict(list)
    for one in shown:
        if isinstance(one, Badge):
            head, presence = one.head, smoothstep(0, FLIGHT_SECONDS, seconds - one.raised)
        else:
            head, presence = next(iter(one.heads), None), smoothstep(0, FLIGHT_SECONDS, seconds - one.started)
            presence *= smoothstep(0, FADE_OUT_SECONDS, one.ends - seconds)
        rows[head and (head.person or head.box)].append((one, head, 1 if still else presence))
    places = {}
    for row in rows.values():
        for number, (one, head, _) in enumerate(row):
            places[one] = on_body(_head_at(head, width, seconds), width, [presence for *_, presence in row])[number]
    return places


def _flying(hand: Box | None, goal: Box, width: float, age: float) -> Box:
    """It drops before it goes across, and so passes below the face."""
    if hand is None or age >= FLIGHT_SECONDS:
        return goal
    (x, y), (goal_x, goal_y) = _stretched(hand, width).centre, goal.centre
    across = smoothstep(TAKE_OFF_SECONDS + 0.15, FLIGHT_SECONDS, age)
    down = smoothstep(TAKE_OFF_SECONDS, FLIGHT_SECONDS - 0.15, age)
    return Box.around(x + across * (goal_x - x), y + down * (goal_y - y), goal.side, goal.side)


def _burst(burst: Burst, goal: Box, width: float, seconds: float, still: bool) -> Iterator[Shape]:
    effect, age = EFFECTS[burst.effect], max(seconds - burst.started, 0)
    fade = smoothstep(0, FADE_IN_SECONDS, age) * smoothstep(0, FADE_OUT_SECONDS, burst.ends - seconds)
    age = effect.still_seconds if still else age
    heads = tuple(_head_at(head, width, seconds) for head in burst.heads) or (usual_head(width),)
    emoji, hand = _flying(burst.hand, goal, width, age), _stretched(burst.hand, width) if burst.hand else goal
    stage, tilt = Stage(width, heads, hand.centre, emoji, burst.seed), 14 * smoothstep(POP_SECONDS, -0.4, age)
    for shape in effect.shapes(stage, age):
        opacity = shape.opacity * fade
        if isinstance(shape, Sprite) and shape.width > LARGE and not shape.behind:
            gap = stage.clearance(shape.x, shape.y, 0.8 * shape.width, 0.8 * shape.height)
            opacity *= smoothstep(-0.2 * min(shape.width, shape.height), 0, gap)
        yield shape if opacity == shape.opacity else shape._replace(opacity=opacity)
    yield _popping(Sprite(sticker(burst.emoji), *emoji.centre, emoji.side, fade, tilt * math.sin(10 * age)), age)


def _popping(shape: Sprite, age: float) -> Sprite:
    return shape._replace(width=shape.width * spring(age)) if age < POP_SECONDS else shape._replace(rigid=True)


@lru_cache(16)
def _badge_picture(emoji: str, number: int) -> Texture:
    """The number 0 is not shown."""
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
