import zipfile
from pathlib import Path

import numpy as np
import pytest
from capturing import FILES, add, members, with_record, zipped

from handcue.inference import HandcueError
from handcue.inference.captures import archive
from handcue.inference.captures import capture as captures
from handcue.inference.captures.archive import export_captures, import_captures
from handcue.inference.captures.capture import Role
from handcue.inference.captures.store import CaptureStore
from handcue.inference.io.pictures import encode_picture

VERSION_1 = Path(__file__).parents[2] / "fixtures" / "captures-1.zip"


@pytest.fixture
def other(tmp_path):
    with CaptureStore(tmp_path / "other" / "captures") as store:
        yield store


def contents(path):
    with zipfile.ZipFile(path) as opened:
        return {name: opened.read(name) for name in opened.namelist() if not name.endswith("/")}


def test_version_1_opens_whole_and_exports_unchanged(store, tmp_path):
    with zipfile.ZipFile(VERSION_1) as opened:
        opened.extractall(store.folder)
    records = {entry: store.record(entry) for entry in store.entries()}
    found = {(entry.role, entry.label, one.misfired, one.emoji) for entry, one in records.items()}
    assert found == {("sample", "a/b", "", ""), ("correction", "none", "peace", ""), ("taught", "три", "", "🎉")}
    assert all(entry.active and record.person == "" for entry, record in records.items())
    export_captures(store, tmp_path / "again.zip")
    assert contents(tmp_path / "again.zip") == contents(VERSION_1)


def test_corrections_and_taught_gestures_arrive_switched_off(store):
    outcome = import_captures(store, VERSION_1)
    assert len(outcome.done) == 3 and not outcome.skipped
    assert set(outcome.waiting) == {entry for entry in store.entries() if not entry.active}
    assert {entry.role for entry in outcome.waiting} == {Role.CORRECTION, Role.TAUGHT}
    assert "1 correction and 1 taught gesture" in outcome.question


def test_what_was_off_in_a_backup_is_not_offered_when_it_is_restored(store, other, tmp_path):
    on, off = (add(store, role=Role.CORRECTION) for _ in range(2))
    store.move(off, off._replace(active=False))
    export_captures(store, tmp_path / "all.zip")
    assert [entry.id for entry in import_captures(other, tmp_path / "all.zip").waiting] == [on.id]


def test_two_imports_at_once_add_each_capture_once(store, tmp_path):
    path, rival = zipped(tmp_path / "a.zip", members() | members()), CaptureStore(store.folder)

    def overtaken(items):
        with rival:
            import_captures(rival, path)
        return items

    outcome = import_captures(store, path, overtaken)
    assert (outcome.done, outcome.known, outcome.skipped, len(store.entries())) == ([], 2, [], 2)


def test_a_blurred_copy_never_replaces_its_original_and_the_original_replaces_it(store, other, tmp_path):
    entry, blurred = add(store), with_record(blurred=True) | {"0.jpg": FILES[captures.HAND]}
    export_captures(store, tmp_path / "sharp.zip")
    export_captures(store, tmp_path / "blurred.zip", alter=lambda *_: blurred)
    for name, expected in (("blurred", blurred), ("sharp", FILES), ("blurred", FILES)):
        import_captures(other, tmp_path / f"{name}.zip")
        assert other.files(entry) == expected


@pytest.mark.parametrize("name", ["../x/y/0.jpg", "/etc/x/0.jpg", "..\\x\\0.jpg", "C:/x/0.jpg"])
def test_a_path_that_leaves_the_folder_refuses_the_archive(store, tmp_path, name):
    with pytest.raises(HandcueError, match="leaves the folder"):
        import_captures(store, zipped(tmp_path / "a.zip", members() | {name: b"x"}))
    assert store.entries() == []


def test_an_archive_past_the_limit_is_refused(store, tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_MEMBERS", 3)
    with pytest.raises(HandcueError, match="past the limit"):
        import_captures(store, zipped(tmp_path / "a.zip", members()))


def test_damaged_and_oversized_captures_are_named_and_skipped(store, tmp_path):
    huge = encode_picture(np.zeros((6400, 6400), np.uint8), ".png")
    damages = [{"2.jpg": b"junk"}, {captures.RECORD: b"{"}, {"1.jpg": FILES["1.jpg"][:-400]}, {captures.MASK: huge}]
    damaged = {name: data for damage in damages for name, data in members(FILES | damage).items()}
    rezipped = members(prefix="My captures/") | members(prefix="__MACOSX/")
    outcome = import_captures(store, zipped(tmp_path / "a.zip", damaged | rezipped))
    assert len(store.entries()) == 1
    for cause, message in zip(("2.jpg", "record is damaged", "1.jpg", "more pixels"), outcome.skipped, strict=True):
        assert cause in message
