import errno
import json
import os
import subprocess
import sys
from functools import partial

import pytest
from capturing import FILES, add

from handcue.inference import HandcueError
from handcue.inference.captures import capture as captures
from handcue.inference.captures import edits, scratch
from handcue.inference.captures.archive import export_captures
from handcue.inference.captures.edits import Edit
from handcue.inference.captures.store import CaptureStore


def pictures_under(folder):
    return [path for path in folder.rglob("*") if path.is_file() and FILES["0.jpg"] in path.read_bytes()]


@pytest.mark.parametrize("memory", [2, 10**6])
def test_a_deleted_capture_leaves_the_disk_at_once_and_can_be_restored(store, home, monkeypatch, memory):
    monkeypatch.setattr(scratch, "SPOOL_MEMORY_BYTES", memory)
    deleted = [store.delete(add(store)) for _ in range(2)]
    assert store.entries() == [] and (sys.platform == "win32" or not pictures_under(home))
    store.restore(deleted[0])
    assert store.files(deleted[0].entry) == FILES


def test_a_full_disk_leaves_no_half_capture(store, monkeypatch):
    earlier = add(store)

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(HandcueError, match="No space left"):
        add(store)
    assert store.entries() == [earlier] and len(list(store.folder.parent.rglob(captures.RECORD))) == 1


def test_a_newer_capture_is_refused_and_left_untouched(store):
    entry = add(store, files=FILES | {captures.RECORD: json.dumps({"version": 2}).encode()})
    for change in (partial(store.move, entry, entry._replace(label="peace")), partial(store.mend, entry, FILES)):
        with pytest.raises(HandcueError, match="newer Handcue"):
            change()
    assert store.entries() == [entry] and json.loads(store.read(entry, captures.RECORD)) == {"version": 2}


def test_a_label_folder_in_another_spelling_can_be_edited(store):
    entry = add(store, "thumb_up")
    store.path(entry).parent.rename(store.folder / "Thumb Up")
    assert store.entries() == [entry]
    store.move(entry, moved := entry._replace(label="ok"))
    store.move(moved, entry)
    assert store.entries() == [entry] and store.files(entry) == FILES


@pytest.fixture
def blocked_undo(store):
    """Three captures are deleted, and a file then takes the place of the middle one's folder."""
    entries, edit = [add(store, label) for label in "abc"], Edit(store)
    edit.do(partial(edits.delete, entry) for entry in entries)
    (store.folder / "b").rmdir()
    (store.folder / "b").touch()
    (error,) = edit.undo()
    assert "not stored" in error and {entry.label for entry in store.entries()} == {"a", "c"}
    return edit, entries[1]


def test_a_step_that_failed_to_undo_can_be_tried_again(store, blocked_undo):
    edit, entry = blocked_undo
    (store.folder / "b").unlink()
    assert edit.redo() == edit.undo() == [] and len(store.entries()) == 3 and store.files(entry) == FILES


def test_what_failed_to_be_restored_comes_back_at_a_later_start(store, home, blocked_undo):
    store.close()
    with CaptureStore(store.folder) as still_blocked:
        assert len(still_blocked.entries()) == 2
    (store.folder / "b").unlink()
    with CaptureStore(store.folder) as later:
        assert later.files(blocked_undo[1]) == FILES
    assert not any((home / ".captures-aside").iterdir())


KILLED_IN_AN_UNDO = """
import functools, os, pathlib, sys
from handcue.inference.captures import edits
from handcue.inference.captures.store import CaptureStore

store = CaptureStore(pathlib.Path(sys.argv[1]))
(edit := edits.Edit(store)).do(functools.partial(edits.delete, entry) for entry in store.entries()[1:])
store.delete(store.entries()[0])
add = store.add
store.add = lambda *given: add(*given) if len(store.entries()) < 3 else os._exit(9)
edit.undo()
"""


def test_a_kill_during_an_undo_loses_nothing_and_brings_back_nothing_else(store, monkeypatch):
    monkeypatch.setattr(CaptureStore, "flush", lambda _: None)
    entries = sorted(add(store) for _ in range(30))
    assert subprocess.run([sys.executable, "-c", KILLED_IN_AN_UNDO, store.folder]).returncode == 9
    assert len(store.entries()) == 3
    with CaptureStore(store.folder) as later:
        assert {entry: later.files(entry) for entry in later.entries()} == dict.fromkeys(entries[:-1], FILES)


def test_export_needs_no_room_in_the_home(store, home, tmp_path):
    add(store)
    store.close()
    (home / ".captures-aside").rmdir()
    (home / ".captures-aside").touch()  # so that nothing can be written there, even by root
    assert len(export_captures(CaptureStore(store.folder), tmp_path / "all.zip").done) == 1


HALTED = """
import os, sys, pathlib
from handcue.inference.captures.archive import export_captures
from handcue.inference.captures.store import CaptureStore

def halt(_):
    print(flush=True)
    sys.stdin.read()

store = CaptureStore(pathlib.Path(sys.argv[1]))
store.delete(store.entries()[0])
os.fsync = halt
export_captures(store, pathlib.Path(sys.argv[2]))
"""


def test_a_running_copy_is_left_alone_and_a_killed_one_is_swept(store, home, tmp_path):
    for label in "ab":
        add(store, label)
    store.close()
    command = [sys.executable, "-c", HALTED, store.folder, tmp_path / "out" / "all.zip"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as exporting:
        exporting.stdout.readline()
        CaptureStore(store.folder)
        assert len(list((tmp_path / "out").iterdir())) == 1
        exporting.kill()
    (kept,) = CaptureStore(store.folder).entries()
    assert {path.parent for path in tmp_path.rglob("*") if path.is_file()} == {store.path(kept)}
