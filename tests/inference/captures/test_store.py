import errno
import json
import os
import subprocess
import sys
import time
import zipfile
from pathlib import Path, PureWindowsPath

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scenery import small_capture

from handcue.inference import HandcueError
from handcue.inference.captures import archive as capture_archive
from handcue.inference.captures import capture as captures
from handcue.inference.captures.archive import export_captures, import_captures
from handcue.inference.captures.capture import Entry, Role, clean_label
from handcue.inference.captures.store import CaptureStore
from handcue.training.data.datasets import read_items

FILES = small_capture()


def add(store, label="none", files=FILES):
    store.add(entry := Entry.new(Role.SAMPLE, label), files)
    return entry


@given(st.text(max_size=25))
@example("../../x")
@example("..")
@example("CON")
@example("nul.txt")
@example("a%2Fb")
@example("👍" * 60)
def test_any_label_stays_text_and_inside_the_folder(tmp_path_factory, label):
    store = CaptureStore(tmp_path_factory.mktemp("store") / "captures")
    entry = add(store, label)
    assert store.entries() == [entry] and entry.label == clean_label(label)
    folder = store.path(entry).resolve().parent
    assert folder.parent == store.folder.resolve() and not folder.name.startswith(".")
    assert not PureWindowsPath(folder.name).is_reserved() and not set(folder.name) & set('<>:"/\\|?*')


def test_spellings_of_one_label():
    assert clean_label("Peace ") == "peace" and clean_label("Thumb Up") == "thumb_up" and clean_label(" ") == "none"
    assert clean_label("Cafe\u0301") == clean_label("CAFÉ")
    with pytest.raises(HandcueError, match="limit of 60"):
        clean_label("x" * 61)


def test_relabel_delete_and_restore(store):
    entry = store.relabel(add(store), "Rock")
    assert store.entries() == [entry] and entry.label == "rock"
    store.delete(entry)
    assert store.entries() == []
    store.restore(entry)
    assert store.files(entry) == FILES
    store.delete(entry)
    store.close()
    assert not list(store.folder.parent.rglob("*.jpg"))


def test_a_full_disk_leaves_no_half_capture(store, monkeypatch):
    earlier = add(store)

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(HandcueError, match="No space left"):
        add(store)
    assert store.entries() == [earlier] and len(list(store.folder.parent.rglob(captures.RECORD))) == 1


def test_two_writers_killed_in_mid_write_leave_whole_captures(store):
    add(store)
    code = (
        "import sys, pathlib; from handcue.inference.captures.store import *\n"
        "from handcue.inference.captures.capture import *\n"
        "store = CaptureStore(pathlib.Path(sys.argv[1])); files = store.files(store.entries()[0])\n"
        "while True: store.add(Entry.new(Role.SAMPLE, sys.argv[2]), files)"
    )
    writers = [subprocess.Popen([sys.executable, "-c", code, store.folder, label]) for label in "ab"]
    while {entry.label for entry in store.entries()} != {"none", "a", "b"} and writers[0].poll() is None:
        time.sleep(0.02)
    for writer in writers:
        writer.kill()
        writer.wait()
    assert len(list(store.folder.glob("*/*"))) == len(store.entries()) >= 3
    assert all(store.files(entry) == FILES for entry in store.entries())


def test_a_newer_capture_is_refused_and_left_untouched(store):
    entry = add(store, files=FILES | {captures.RECORD: json.dumps({"version": 2}).encode()})
    with pytest.raises(HandcueError, match="newer Handcue"):
        store.relabel(entry, "peace")
    assert store.entries() == [entry]


def test_version_1_opens_whole(store):
    outcome = import_captures(store, Path(__file__).parents[2] / "fixtures" / "captures-1.zip")
    assert not outcome.skipped
    found = {
        (entry.role, entry.label, store.record(entry).misfired, store.record(entry).emoji) for entry in store.entries()
    }
    assert found == {("sample", "a/b", "", ""), ("correction", "none", "peace", ""), ("taught", "три", "", "🎉")}


def test_importing_twice_adds_nothing_even_after_a_relabel(store, tmp_path):
    entries = [add(store, "né/e"), add(store)]
    export_captures(store, tmp_path / "all.zip")
    other = CaptureStore(tmp_path / "other" / "captures")
    assert set(import_captures(other, tmp_path / "all.zip").done) == set(entries)
    assert other.files(other.relabel(entries[0], "x")) == FILES
    again = import_captures(other, tmp_path / "all.zip")
    assert (again.done, again.known) == ([], 2)


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def members(files=FILES, prefix=""):
    entry = Entry.new(Role.SAMPLE, "peace")
    return {f"{prefix}{entry.path}/{name}": data for name, data in files.items()}


@pytest.mark.parametrize("name", ["../x/y/0.jpg", "/etc/x/0.jpg", "..\\x\\0.jpg", "C:/x/0.jpg"])
def test_a_path_that_leaves_the_folder_refuses_the_archive(store, tmp_path, name):
    with pytest.raises(HandcueError, match="leaves the folder"):
        import_captures(store, zipped(tmp_path / "a.zip", members() | {name: b"x"}))
    assert store.entries() == []


def test_an_archive_past_the_limit_is_refused(store, tmp_path, monkeypatch):
    monkeypatch.setattr(capture_archive, "MAX_MEMBERS", 3)
    with pytest.raises(HandcueError, match="past the limit"):
        import_captures(store, zipped(tmp_path / "a.zip", members()))


def test_damaged_entries_are_named_and_skipped(store, tmp_path):
    damaged = members(FILES | {"2.jpg": b"junk"}) | members(FILES | {captures.RECORD: b"{"})
    rezipped = members(prefix="My captures/") | members(prefix="__MACOSX/")
    outcome = import_captures(store, zipped(tmp_path / "a.zip", damaged | rezipped))
    assert len(store.entries()) == 1
    assert "2.jpg" in outcome.skipped[0] and "record is damaged" in outcome.skipped[1]


def test_training_reads_captures_and_their_zip_alike(store, tmp_path):
    add(store, "Peace")
    export_captures(store, tmp_path / "all.zip")
    for source in (store.folder, tmp_path / "all.zip"):
        assert [item.labelled.annotations[0].pose for item in read_items([source], pytest.fail)] == ["peace"] * 4
