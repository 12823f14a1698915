"""Tells an app's buttons apart by their ids and names, and reads its hand button."""

import re
from collections.abc import Iterable
from functools import lru_cache

from handcue.app.outputs.meeting.apps import MeetingApp, plain_emoji
from handcue.app.outputs.meeting.tree.nodes import Button

NOT_THE_HAND, BY_NAME, BY_NAME_AND_KIND, CERTAIN = range(4)
_SHORTCUT = re.compile(r"\s*[(,][^(,]*\+.*", re.DOTALL)  # as in "Raise hand (ctrl + alt + h)"
_ANYONES = "lower hand"  # a host has such a button for each raised hand


@lru_cache(maxsize=2048)
def _plain(name: str) -> str:
    return _SHORTCUT.sub("", plain_emoji(name)).strip().casefold()


def find(app: MeetingApp, buttons: Iterable[Button], ids_or_names: Iterable[str]) -> Button | None:
    """An app with ids is known by them alone: its chat has buttons of any name."""
    wanted = set(ids_or_names) if app.hand_id else set(map(_plain, ids_or_names))
    return next((one for one in buttons if wanted and (one.id if app.hand_id else _plain(one.name)) in wanted), None)


def rank(app: MeetingApp, button: Button, is_expected: bool = False) -> int:
    """How sure it is that this is the user's own hand button. `is_expected`: it may well say "Lower hand"."""
    if app.hand_id and button.id == app.hand_id:
        return CERTAIN
    if app.hand_pattern and re.search(app.hand_pattern, button.name):
        return CERTAIN
    if not _pairs_with(app.hand_names, button):
        return NOT_THE_HAND
    if button.pressed is not None or _SHORTCUT.search(button.name):
        return BY_NAME_AND_KIND
    return BY_NAME if is_expected or _plain(button.name) != _ANYONES else NOT_THE_HAND


def find_hand(app: MeetingApp, buttons: Iterable[Button], is_expected: bool) -> Button | None:
    """None, too, if two are equally likely."""
    ranked = [(how_sure, one) for one in buttons if (how_sure := rank(app, one, is_expected))]
    if app.has_look_alikes:
        ranked = [(how_sure, one) for how_sure, one in ranked if _name_says_up(app, one) in (None, bool(one.pressed))]
    best = [one for how_sure, one in ranked if how_sure == max(how_sure for how_sure, _ in ranked)]
    return best[0] if len(best) == 1 else None


def is_raised(app: MeetingApp, hand: Button, is_toggle: bool) -> bool | None:
    """None if it does not show. Firefox shows that a button is a toggle only while it is pressed."""
    if hand.pressed:
        return True
    if (says_up := _name_says_up(app, hand)) is not None:
        return says_up
    return False if is_toggle or hand.pressed is False or _pairs_with(app.hand_names, hand) else None


def _pairs_with(pairs: Iterable[tuple[str, str]], button: Button) -> list[tuple[str, str]]:
    plain = ((_plain(down), _plain(up)) for down, up in pairs)
    return [pair for pair in plain if button.name and _plain(button.name) in pair]


def _name_says_up(app: MeetingApp, button: Button) -> bool | None:
    """The first pair decides, so that what was taught comes before what is built in."""
    pairs = _pairs_with(app.hand_names + app.short_names, button)
    return _plain(button.name) == pairs[0][1] if pairs and pairs[0][0] != pairs[0][1] else None
