"""Changes to captures that can be undone and redone."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeAlias

from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Entry, Files
from handcue.inference.captures.store import CaptureStore, Deleted
from handcue.inference.errors import HandcueError

Step: TypeAlias = Callable[[CaptureStore], "Step"]  # changes one capture, and returns the step that reverses it


def add(entry: Entry, files: Files, store: CaptureStore) -> Step:
    store.add(entry, files)
    return partial(delete, entry)


def delete(entry: Entry, store: CaptureStore) -> Step:
    return partial(_restore, store.delete(entry))


def move(entry: Entry, to: Entry, store: CaptureStore) -> Step:
    store.move(entry, to)
    return partial(move, to, entry)


def set_person(entry: Entry, person: str, store: CaptureStore) -> Step:
    before = store.record(entry).person
    store.write(entry, captures.RECORD, captures.amended(store.read(entry, captures.RECORD), person=person))
    return partial(set_person, entry, before)


def _restore(deleted: Deleted, store: CaptureStore) -> Step:
    store.restore(deleted)
    return partial(delete, deleted.entry)


class Edit:
    """The steps that one undo reverses. If one fails, the rest are still taken, and it can be tried again."""

    def __init__(self, store: CaptureStore) -> None:
        self._store = store
        self._steps: list[tuple[Step, bool]] = []  # each capture's next step, and whether that step is the undo

    def __len__(self) -> int:
        """The number of captures that it changed."""
        return len(self._steps)

    def do(self, steps: Iterable[Step]) -> list[str]:
        """Returns why steps failed. Those are no part of the edit."""
        errors = []
        for step in steps:
            try:
                self._steps.append((step(self._store), True))
            except HandcueError as error:
                errors.append(str(error))
        return errors

    def include(self, added: Iterable[Entry]) -> None:
        """Captures that are already stored, and that an undo deletes."""
        self._steps += [(partial(delete, entry), True) for entry in added]

    def undo(self) -> list[str]:
        return self._reverse(is_undo=True)

    def redo(self) -> list[str]:
        return self._reverse(is_undo=False)

    def _reverse(self, is_undo: bool) -> list[str]:
        errors = []
        for number, (step, undoes) in enumerate(self._steps):
            if undoes == is_undo:
                try:
                    self._steps[number] = step(self._store), not undoes
                except HandcueError as error:
                    errors.append(str(error))
        return errors
