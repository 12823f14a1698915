"""What is known of each capture without its pictures, and how to filter and sort by it."""

import contextlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, NamedTuple

from handcue.inference.captures.capture import Entry, Role
from handcue.inference.captures.store import CaptureStore
from handcue.inference.errors import HandcueError
from handcue.inference.gestures import NONE


class Summary(NamedTuple):
    """Before the record is read, only `entry` is known."""

    entry: Entry
    day: date | None = None  # in the user's time zone
    person: str = ""
    sitting: str = ""
    disagrees: bool = False  # the model's likeliest class, when the capture was taken, is not the label
    doubt: float = 0  # the probability that it gave to anything but the label
    note: str = ""  # a correction's gesture, or a taught gesture's emoji
    problem: str = ""  # why the record cannot be read
    is_in_doubt: bool = False  # its label waits to be checked


def summarize(store: CaptureStore, entry: Entry) -> Summary:
    day = None
    with contextlib.suppress(ValueError, OverflowError, OSError):  # a name may hold an impossible date
        day = datetime.fromisoformat(entry.taken).astimezone().date()
    try:
        record = store.record(entry)
    except HandcueError as error:
        return Summary(entry, day, problem=str(error))
    probabilities = record.probabilities
    expected = entry.label if entry.label in probabilities else NONE  # a label of the user's own is a negative
    is_judged = entry.role != Role.TAUGHT
    disagrees = is_judged and probabilities[expected] < max(probabilities.values())
    doubt = 1 - probabilities[expected] if is_judged else 0
    note, is_in_doubt = record.misfired or record.emoji, bool(record.looks_like)
    return Summary(entry, day, record.person, record.sitting, disagrees, doubt, note, is_in_doubt=is_in_doubt)


@dataclass(frozen=True)
class Filter:
    """None lets every value through."""

    label: str | None = None
    role: Role | None = None
    person: str | None = None
    sitting: str | None = None
    since: date | None = None
    until: date | None = None
    disagrees: bool = False

    def apply(self, summaries: Iterable[Summary]) -> list[Summary]:
        label, role, person, sitting = self.label, self.role, self.person, self.sitting
        since, until = self.since, self.until
        return [
            one
            for one in summaries
            if (label is None or one.entry.label == label)
            and (role is None or one.entry.role == role)
            and (person is None or one.person == person)
            and (sitting is None or one.sitting == sitting)
            and (since is None or (one.day is not None and one.day >= since))
            and (until is None or (one.day is not None and one.day <= until))
            and (one.disagrees or not self.disagrees)
        ]


# Keys for a stable sort of captures that are newest first.
ORDERS: dict[str, Callable[[Summary], Any]] = {
    "Newest first": lambda one: 0,
    "Oldest first": lambda one: one.entry.id,
    "By label": lambda one: one.entry.label,
    "By person": lambda one: (not one.person, one.person),
    "Most disputed first": lambda one: -one.doubt,
}
