"""Any order of edits, imports, exports, damage and kills, against a plain model of what must be stored."""

import contextlib
import itertools
import os
import tempfile
from functools import partial
from pathlib import Path
from unittest import mock

import pytest
from capturing import FILES, with_record
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from handcue.inference import HandcueError
from handcue.inference.captures import capture as captures
from handcue.inference.captures import edits
from handcue.inference.captures.archive import export_captures, import_captures
from handcue.inference.captures.capture import Entry, Role
from handcue.inference.captures.edits import Edit
from handcue.inference.captures.store import CaptureStore

LABELS, PICKS = st.sampled_from(["none", "peace", "a/b"]), st.integers(0, 5)


class Killed(BaseException):
    pass


@contextlib.contextmanager
def killed_after(calls):
    """From then on no change reaches the disk, so that no clean-up runs either."""
    left = itertools.count(calls, -1)

    def guarded(function, *arguments, **keywords):
        if next(left) <= 0:
            raise Killed
        return function(*arguments, **keywords)

    names = ("rename", "replace", "unlink", "rmdir", "mkdir", "fsync")
    with contextlib.suppress(Killed), mock.patch.multiple(os, **{n: partial(guarded, getattr(os, n)) for n in names}):
        yield


def files_of(number):
    return with_record(sitting=number)


class Store(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.temporary = tempfile.TemporaryDirectory()
        self.root, self.backup = Path(self.temporary.name), Path(self.temporary.name, "out", "backup.zip")
        self.store, self.numbers = CaptureStore(self.root / "home" / "captures"), itertools.count()
        self.labels, self.backed_up = {}, {}  # by id
        self.damage = {}  # by id: the names of its damaged files
        self.done, self.undone = [], []  # edits, each with the labels and the damage on its other side

    def teardown(self):
        self.store.close()
        self.temporary.cleanup()

    def new(self, label):
        entry = Entry(f"20260101-{next(self.numbers):09}-00000000", Role.SAMPLE, label)
        return entry, partial(edits.add, entry, files_of(entry.id))

    def pick(self, pick):
        entries = self.store.entries()
        return entries[pick % len(entries)]

    def edit(self, steps):
        self.done.append((edit := Edit(self.store), dict(self.labels), dict(self.damage)))
        self.undone = []
        assert edit.do(steps) == []
        return edit

    def cross(self, source, target, reverse):
        """What an edit takes away keeps its damage, and has it when it comes back."""
        edit, labels, damage = source.pop()
        target.append((edit, self.labels, dict(self.damage)))
        assert reverse(edit) == []
        self.damage = {one: (self.damage if one in self.labels else damage).get(one, set()) for one in labels}
        self.labels = labels

    @initialize()
    def start(self):
        self.add("none")
        self.add("peace")
        self.export()

    @rule(label=LABELS)
    def add(self, label):
        entry, step = self.new(label)
        self.edit([step])
        self.labels[entry.id] = label

    @precondition(lambda self: self.labels)
    @rule(pick=PICKS, label=LABELS)
    def relabel(self, pick, label):
        entry = self.pick(pick)
        self.edit([partial(edits.move, entry, entry._replace(label=label))])
        self.labels[entry.id] = label

    @precondition(lambda self: self.labels)
    @rule(picks=st.lists(PICKS, min_size=1, max_size=3))
    def delete(self, picks):
        entries = sorted(set(map(self.pick, picks)))
        self.edit([partial(edits.delete, entry) for entry in entries])
        for entry in entries:
            del self.labels[entry.id]
            self.damage.pop(entry.id, None)

    @precondition(lambda self: self.done)
    @rule()
    def undo(self):
        self.cross(self.done, self.undone, Edit.undo)

    @precondition(lambda self: self.undone)
    @rule()
    def redo(self):
        self.cross(self.undone, self.done, Edit.redo)

    @precondition(lambda self: self.labels)
    @rule(pick=PICKS, file=st.sampled_from(["0.jpg", captures.HAND]), kept=st.sampled_from([None, 0, 700]))
    def damage_one(self, pick, file, kept):
        path = self.store.path(entry := self.pick(pick)) / file
        path.unlink(missing_ok=True) if kept is None else path.write_bytes(FILES[file][:kept])
        self.damage[entry.id] = self.damage.get(entry.id, set()) | {file}

    def sound(self):
        return {one: label for one, label in self.labels.items() if not self.damage.get(one)}

    @rule()
    def export(self):
        if not self.sound():
            with pytest.raises(HandcueError, match="not written"):
                export_captures(self.store, self.backup)
            return
        outcome, self.backed_up = export_captures(self.store, self.backup), self.sound()
        assert {entry.id for entry in outcome.done} == self.backed_up.keys()
        assert len(outcome.skipped) == len(self.labels) - len(self.backed_up)

    @rule()
    def import_(self):
        edit, outcome = self.edit([]), import_captures(self.store, self.backup)
        edit.include(outcome.done)
        mended = [one for one in self.backed_up if self.damage.pop(one, None)]
        assert (outcome.skipped, outcome.mended) == ([], len(mended))
        assert {entry.id for entry in outcome.done} == self.backed_up.keys() - self.labels.keys()
        self.labels = self.backed_up | self.labels

    @precondition(lambda self: self.labels and self.labels == self.sound())
    @rule(
        action=st.sampled_from(["add", "delete", "relabel", "import", "export"]), calls=st.integers(0, 12), pick=PICKS
    )
    def kill(self, action, calls, pick):
        store, entry, (new, add) = self.store, self.pick(pick), self.new("none")
        work, after = {
            "add": (partial(add, store), self.labels | {new.id: "none"}),
            "delete": (partial(store.delete, entry), {k: v for k, v in self.labels.items() if k != entry.id}),
            "relabel": (partial(store.move, entry, entry._replace(label="x")), self.labels | {entry.id: "x"}),
            "import": (partial(import_captures, store, self.backup), self.backed_up | self.labels),
            "export": (partial(export_captures, store, self.backup), self.labels),
        }[action]
        store.scratch.new_path()
        before = self.backup.stat().st_ino
        with killed_after(calls):
            work()
        store.scratch._lock.release()  # as the system does
        self.store, self.done, self.undone = CaptureStore(store.folder), [], []
        found = {entry.id: entry.label for entry in self.store.entries()}
        assert all(found.get(one) in (self.labels.get(one), after.get(one)) for one in {*self.labels, *after, *found})
        self.labels = found
        if self.backup.stat().st_ino != before:
            self.backed_up = dict(found)
        left = {path for path in self.root.rglob("*") if path.is_file() and store.folder not in path.parents}
        assert left == {self.backup}

    @invariant()
    def holds_what_it_should(self):
        entries = self.store.entries()
        assert sorted((entry.id, entry.label) for entry in entries) == sorted(self.labels.items())
        for entry in entries:
            stored, expected = self.store.files(entry), files_of(entry.id)
            assert {name for name in expected if stored.get(name) != expected[name]} == self.damage.get(entry.id, set())


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    monkeypatch.setattr(CaptureStore, "flush", lambda _: None)


TestStore = Store.TestCase
TestStore.settings = settings(max_examples=30, stateful_step_count=20)
