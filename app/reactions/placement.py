"""Where a person's emoji and badge rest: on the body, which a meeting's background blur spares.

Lengths are in picture heights. Places change smoothly with the head, so nothing jumps when it moves.
"""

from collections.abc import Sequence

from handcue.app.reactions.effects.effect import smoothstep
from handcue.inference.geometry import Box

LARGEST, SMALLEST = 0.27, 0.15  # the side of an emoji's picture
INKED = 0.8  # the share of that side which is not margin
MEETING_SHAPE = 16 / 9
NAME_LABEL_WH = 0.4, 0.1  # in the bottom left corner of what a meeting shows
EDGE_GAP = 0.01


def usual_head(width: float) -> Box:
    """Where a face is taken to be when none was found."""
    return Box.around(width / 2, 0.43, 0.29, 0.35)


def kept_area(width: float) -> Box:
    """What is left when a meeting crops a 4:3 picture to 16:9. It shows an upright or square picture whole."""
    return Box.around(width / 2, 0.5, width, min(width / MEETING_SHAPE, 1) if width > 1.2 else 1)


def _clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def on_body(head: Box, width: float, presences: Sequence[float]) -> list[Box]:
    """A square for each of one person's emoji, in a row on the chest.

    A presence runs from 0 to 1 as an emoji comes, and back as it goes: the others make room by that much.
    """
    kept, (head_x, _) = kept_area(width), head.centre
    floor = kept.y1 - EDGE_GAP
    size = min(_clamp(min(1.25 * head.side, (floor - head.y1) / INKED), SMALLEST, LARGEST), width)
    reach, count = INKED * size / 2, max(sum(presences), 1)
    y = _clamp(head.y1 + 0.4 * head.height + reach, kept.y0 + reach, floor - reach)

    # Where the face reaches the foot of the picture, the row slides off the mouth, towards the picture's middle.
    on_mouth = smoothstep(head.y1 - 0.15 * head.height, head.y1 - 0.35 * head.height, y - reach)
    step = min(2.1 * reach, max(1.6 * head.width, 2.1 * reach) / max(count - 1, 1))
    half_row = step * (count - 1) / 2
    inward = 1 - 2 * smoothstep(0.6 * width, 0.7 * width, head_x)
    x = head_x + inward * on_mouth * (0.2 * head.width + reach + half_row)

    label_right, label_top = min(NAME_LABEL_WH[0], 0.3 * width), kept.y1 - NAME_LABEL_WH[1]
    y -= max(y + reach - label_top, 0) * smoothstep(label_right + 0.06, label_right, x - half_row - reach)
    x = _clamp(x, half_row + reach + EDGE_GAP, width - half_row - reach - EDGE_GAP)
    places, before = [], 0.0
    for presence in presences:
        offset = step * (before + presence / 2 - sum(presences) / 2)
        places.append(Box.around(x + _clamp(offset, -half_row, half_row), y, size, size))
        before += presence
    return places
