"""The user's captures, as the window changes them: off the GUI thread, with undo, and keeping the lessons current."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from handcue.app.support.task_queue import TaskQueue
from handcue.inference import Recognizer
from handcue.inference.captures import archive as capture_archive
from handcue.inference.captures.capture import Entry, Files, Role
from handcue.inference.captures.store import CaptureStore
from handcue.inference.personalization.enrolment import Enrolment

Step = Callable[[], object]


class CaptureLibrary(QObject):
    changed = Signal()
    lessons_changed = Signal()
    told = Signal(str)

    def __init__(self, store: CaptureStore, recognizer: Recognizer) -> None:
        super().__init__()
        self.store, self.tasks = store, TaskQueue()
        self._teacher = Enrolment(recognizer)
        self._undos: list[list[Step]] = []  # changed by chores alone
        self.tasks.failed.connect(self.told)
        self.tasks.failed.connect(self.changed)

    @property
    def can_undo(self) -> bool:
        return any(self._undos)

    def learn(self) -> None:
        self.tasks.run(partial(self._teacher.learn, self.store, self.told.emit), lambda _: self.lessons_changed.emit())

    def add(
        self, role: Role, label: str, drafts: Callable[[], list[Files]], then: Callable[[list[Files]], object]
    ) -> None:
        def work(undo: list[Step]) -> list[Files]:
            for files in (made := drafts()):
                self.store.add(entry := Entry.new(role, label), files)
                undo.append(partial(self.store.delete, entry))
            return made

        self._change(work, role != Role.SAMPLE, then)

    def relabel(self, entries: list[Entry], label: str) -> None:
        def work(undo: list[Step]) -> None:
            for entry in entries:
                undo.append(partial(self.store.relabel, self.store.relabel(entry, label), entry.label))

        self._change(work)

    def delete(self, entries: list[Entry]) -> None:
        def work(undo: list[Step]) -> None:
            for entry in entries:
                self.store.delete(entry)
                undo.append(partial(self.store.restore, entry))

        self._change(work)

    def undo(self) -> None:
        def work(_: list[Step]) -> None:
            self._undos = [steps for steps in self._undos if steps]
            for step in reversed(self._undos.pop() if self._undos else []):
                step()

        self._change(work)

    def import_zip(self, path: Path) -> None:
        def work(undo: list[Step]) -> capture_archive.Outcome:
            outcome = capture_archive.import_captures(self.store, path)
            undo += [partial(self.store.delete, entry) for entry in outcome.done]
            return outcome

        self._change(work, then=partial(self._report, "imported"))

    def export_zip(self, path: Path) -> None:
        self.tasks.run(partial(capture_archive.export_captures, self.store, path), partial(self._report, "exported"))

    def close(self) -> None:
        self.tasks.close()
        self.store.close()

    def _report(self, verb: str, outcome: capture_archive.Outcome) -> None:
        self.told.emit("\n".join([outcome.summary(verb), *outcome.skipped[:10]]))

    def _change(
        self, work: Callable[[list[Step]], object], teaches: bool = True, then: Callable[..., object] | None = None
    ) -> None:
        def undoable() -> object:
            self._undos.append([])
            return work(self._undos[-1])

        def finished(value: object) -> None:
            self.changed.emit()
            if then:
                then(value)

        self.tasks.run(undoable, finished)
        if teaches:
            self.learn()
