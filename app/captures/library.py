"""Changes the user's captures off the GUI thread, with undo, and keeps the personalization current."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from handcue.app.captures.prompts import names_a_gesture
from handcue.app.state import Messages
from handcue.app.support.task_queue import TaskQueue
from handcue.inference import Box, HandcueError, Recognizer
from handcue.inference.captures import boxes, edits
from handcue.inference.captures import capture as captures
from handcue.inference.captures.archive import Outcome, counted, export_captures, import_captures
from handcue.inference.captures.blur import blur_faces
from handcue.inference.captures.capture import Entry, Files, Role
from handcue.inference.captures.edits import Edit, Step
from handcue.inference.captures.store import CaptureStore
from handcue.inference.models.embedding import PoseEmbedder
from handcue.inference.personalization.enrolment import enrol
from handcue.inference.personalization.personalization import Personalization

Model = str | os.PathLike[str] | None
Work = Callable[[], list[str]]  # returns what went wrong

MAX_ERRORS_SHOWN = 3


class _Command(QUndoCommand):
    """Hands an edit to the task thread, which takes commands in the order of the stack."""

    def __init__(self, text: str, edit: Edit, first: Callable[[], None], reverse: Callable[[Work, str], None]) -> None:
        super().__init__(text)
        self.is_empty = False  # all its steps failed
        self._edit, self._reverse = edit, reverse
        self._first: Callable[[], None] | None = first

    def redo(self) -> None:
        first, self._first = self._first, None
        if first:
            first()
        elif not self.is_empty:
            self._reverse(self._edit.redo, f"Redone: {self.text()}.")

    def undo(self) -> None:
        if not self.is_empty:
            self._reverse(self._edit.undo, f"Undone: {self.text()}. Ctrl+Shift+Z redoes it.")


class CaptureLibrary(QObject):
    """GUI thread."""

    changed = Signal(object)  # the ids of the captures whose files may have changed, or None for any
    personalization_changed = Signal(Personalization)
    model_chosen = Signal(str)  # a folder that the user wants to switch to
    progressed = Signal(int, int)  # of an import or export: captures done, of how many

    def __init__(self, store: CaptureStore, messages: Messages) -> None:
        super().__init__()
        self.store, self.messages, self.history = store, messages, QUndoStack(self)
        self.model: Model = None
        self.model_version = ""
        self._tasks = TaskQueue()
        self._tasks.failed.connect(messages.warning)
        self._warned: set[str] = set()  # task thread
        self._recognizer: Callable[..., Recognizer] = lru_cache(1)(Recognizer)  # task thread; by model

    def use_model(self, model: Model, version: str) -> None:
        self.model, self.model_version = model, version
        self._enrol_later()

    def add(
        self,
        text: str,
        role: Role,
        label: str,
        make: Callable[[], list[Files]],
        then: Callable[[dict[Entry, Files]], object] = lambda _: None,
    ) -> None:
        """`text` names the change for undo. `make` runs on the task thread, and `then` once all of it is stored."""
        made: dict[Entry, Files] = {}

        def work(edit: Edit) -> list[str]:
            made.update((Entry.new(role, label), files) for files in make())
            return edit.do(partial(edits.add, entry, files) for entry, files in made.items())

        self._push(text, work, lambda: then(made), may_personalize=role != Role.SAMPLE)

    def relabel(self, entries: Collection[Entry], label: str) -> None:
        """Also ends any doubt about them, even if the label stays."""

        def step(entry: Entry, store: CaptureStore) -> Step:
            cleaned, record = captures.clean_label(label), store.record(entry)
            if names_a_gesture(cleaned) and record.box is None:
                raise HandcueError(f"{store.path(entry)}: no hand was found in it. Draw its box first")
            steps: list[Step] = [partial(edits.move, entry, moved := entry._replace(label=cleaned))]
            if record.looks_like:
                checked = captures.amended(store.read(entry, captures.RECORD), looks_like="")
                steps.append(partial(edits.rewrite, moved, {captures.RECORD: checked}))
            return edits.in_turn(steps, store)

        self._edit_each(f"relabelling {counted(len(entries))}", entries, step)

    def move_label(self, entry: Entry, box: Box) -> None:
        """To another of its boxes, or to a drawn one."""
        self._edit_boxes("moving a label to another box", [entry], partial(boxes.with_label_on, box=box))

    def mark_no_hand(self, entries: Collection[Entry]) -> None:
        self._edit_boxes(f"marking {counted(len(entries))} “not a hand”", entries, boxes.with_no_hand)

    def set_active(self, entries: Collection[Entry], active: bool) -> None:
        """Lets corrections and taught captures take effect, or stops them."""
        entries = [entry for entry in entries if entry.role != Role.SAMPLE]
        text = f"switching {counted(len(entries))} {'on' if active else 'off'}"
        self._edit_each(text, entries, lambda entry, store: edits.move(entry, entry._replace(active=active), store))

    def set_person(self, entries: Collection[Entry], person: str) -> None:
        def step(entry: Entry, store: CaptureStore) -> Step:
            return edits.set_person(entry, captures.clean_name(person), store)

        self._edit_each(f"naming the person of {counted(len(entries))}", entries, step)

    def delete(self, entries: Collection[Entry]) -> None:
        self._edit_each(f"deleting {counted(len(entries))}", entries, edits.delete)

    def undo(self) -> None:
        while self._is_empty(self.history.index() - 1):
            self.history.undo()
        if not self.history.canUndo():
            self.messages.status.emit("There is nothing to undo.")
        self.history.undo()

    def redo(self) -> None:
        while self._is_empty(self.history.index()):
            self.history.redo()
        if not self.history.canRedo():
            self.messages.status.emit("There is nothing to redo.")
        self.history.redo()

    def import_zip(self, path: Path, then: Callable[[Outcome], object]) -> None:
        """What `then` finds waiting in the outcome takes effect only after `set_active`."""
        outcomes = []

        def work(edit: Edit) -> list[str]:
            outcomes.append(outcome := import_captures(self.store, path, self._progress))
            edit.include(outcome.done)
            return []

        def finished() -> None:
            self._report("imported", outcomes[0])
            then(outcomes[0])

        self._push(f"importing {path.name}", work, finished, ids=None)

    def export_zip(self, path: Path, entries: Collection[Entry] | None = None, blur: bool = False) -> None:
        """All captures, unless `entries` chooses."""

        def work() -> Outcome:
            alter = partial(blur_faces, Recognizer().look) if blur else None
            return export_captures(self.store, path, entries, alter, self._progress)

        self._tasks.run(work, partial(self._report, "exported"))

    def close(self) -> None:
        self._tasks.close()
        self.history.clear()  # left to the garbage collector, PySide before 6.12 frees a command twice
        self.store.close()

    def _edit_boxes(self, text: str, entries: Collection[Entry], change: Callable[..., Files]) -> None:
        model = self.model

        def step(entry: Entry, store: CaptureStore) -> Step:
            changed = change(store.files(entry), look=self._recognizer(model).look, name=store.path(entry))
            return edits.rewrite(entry, changed, store)

        self._edit_each(text, entries, step)

    def _is_empty(self, index: int) -> bool:
        command = self.history.command(index) if 0 <= index < self.history.count() else None
        return isinstance(command, _Command) and command.is_empty

    def _edit_each(self, text: str, entries: Collection[Entry], step: Callable[[Entry, CaptureStore], Step]) -> None:
        ids = {entry.id for entry in entries}

        def work(edit: Edit) -> list[str]:
            """Finds them anew, as a change that was still waiting may have moved them."""
            return edit.do(partial(step, entry) for entry in self.store.entries() if entry.id in ids)

        if ids:
            self._push(text, work, may_personalize=any(one.role != Role.SAMPLE for one in entries), ids=ids)

    def _push(
        self,
        text: str,
        work: Callable[[Edit], list[str]],
        then: Callable[[], object] = lambda: None,
        may_personalize: bool = True,
        ids: Collection[str] | None = (),
    ) -> None:
        edit = Edit(self.store)

        def first() -> list[str]:
            try:
                return work(edit)
            finally:
                command.is_empty = not edit

        def run(action: Work, succeeded: Callable[[], object]) -> None:
            def finished(errors: list[str]) -> None:
                self.changed.emit(ids)
                self._warn_of(errors) if errors else succeeded()

            self._tasks.run(action, finished)
            if may_personalize:
                self._enrol_later()

        def reverse(action: Work, message: str) -> None:
            run(action, partial(self.messages.status.emit, message))

        self.history.push(command := _Command(text, edit, partial(run, first, then), reverse))

    def _progress(self, items: Collection[Any]) -> Iterator[Any]:
        for number, item in enumerate(items):
            if number % 50 == 0:
                self.progressed.emit(number, len(items))
            yield item
        self.progressed.emit(len(items), len(items))

    def _report(self, verb: str, outcome: Outcome) -> None:
        if outcome.skipped:
            self._warn_of(outcome.skipped, [outcome.summary(verb)])
        else:
            self.messages.status.emit(outcome.summary(verb))

    def _warn_of(self, errors: list[str], first: Iterable[str] = ()) -> None:
        more = [f"And {len(errors) - MAX_ERRORS_SHOWN} more."] if errors[MAX_ERRORS_SHOWN:] else []
        self.messages.warning.emit("\n".join([*first, *errors[:MAX_ERRORS_SHOWN], *more]))

    def _enrol_later(self) -> None:
        def finished(model: Model, personalization: Personalization) -> None:
            if model == self.model:  # another model's vectors do not compare
                self.personalization_changed.emit(personalization)

        self._tasks.run(partial(self._enrol, self.model), partial(finished, self.model))

    def _enrol(self, model: Model) -> Personalization:
        """Task thread. With nothing to enrol, it loads no network."""
        try:
            if any(entry.role != Role.SAMPLE for entry in self.store.entries()):
                return enrol(self.store, PoseEmbedder(model), self._warn_once)
        except Exception as error:  # recognition waits for an answer, so there must be one
            self._warn_once(f"Your corrections and taught gestures could not be loaded: {error}")
        return Personalization()

    def _warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self.messages.warning.emit(message)
