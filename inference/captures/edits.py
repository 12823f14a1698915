"""Changes to captures that can be undone and redone."""

import contextlib
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeAlias

from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Entry, Files
from handcue.inference.captures.scratch import Deleted
from handcue.inference.captures.store import CaptureStore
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


def rewrite(entry: Entry, files: Files, store: CaptureStore) -> Step:
    """Replaces some of a capture's files, in the order given."""
    before = {file: store.read(entry, file) for file in files}
    with contextlib.suppress(OSError):
        (store.path(entry) / captures.CACHE).unlink()
    for file, data in files.items():
        store.write(entry, file, data)
    return partial(rewrite, entry, before)


def in_turn(steps: Sequence[Step], store: CaptureStore) -> Step:
    """Several steps as one. If one fails, those before it are reversed."""
    reverses: list[Step] = []
    try:
        for step in steps:
            reverses.insert(0, step(store))
    except HandcueError:
        for reverse in reverses:
            reverse(store)
        raise
    return partial(in_turn, reverses)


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
        due = {number: step for number, (step, undoes) in enumerate(self._steps) if undoes == is_undo}
        errors = []
        deleted = [step.args[0] for step in due.values() if isinstance(step, partial) and step.func is _restore]
        with self._store.restoring(deleted):
            for number, step in due.items():
                try:
                    self._steps[number] = step(self._store), not is_undo
                except HandcueError as error:
                    errors.append(str(error))
        return errors
