import io
import sys
import zipfile

import pytest
from capturing import FILES, add, members, seen, with_record, zipped

from handcue.app.cli import main as cli
from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Record, Role
from handcue.inference.captures.store import CaptureStore
from handcue.training.data.catalog import read_catalog


@pytest.fixture
def handcue(capsys, monkeypatch):
    monkeypatch.setattr(CaptureStore, "flush", lambda _: None)
    return lambda *arguments: (cli.main(list(map(str, arguments))), "".join(capsys.readouterr()))


def records(path):
    with zipfile.ZipFile(path) as opened:
        return [Record.decode(opened.read(name), name) for name in opened.namelist() if name.endswith(captures.RECORD)]


def test_export_replaces_a_backup_only_if_forced_and_never_with_nothing(handcue, store, tmp_path):
    backup = zipped(tmp_path / "backup.zip", members() | members())
    assert handcue("export", backup, "--force") == (1, f"handcue: {backup}: not written: no captures\n")
    add(store)
    status, output = handcue("export", backup)
    assert status == 1 and "--force" in output and len(records(backup)) == 2
    assert handcue("export", backup, "--force") == (0, "1 capture exported.\n") and len(records(backup)) == 1


SMEARED = FILES[captures.HAND][:900] + b"\xff\xd0" * 50 + FILES[captures.HAND][1000:]


@pytest.mark.parametrize("damage", [(captures.RECORD, b"{"), (captures.HAND, SMEARED)], ids=["record", "picture"])
def test_a_damaged_capture_is_not_exported_and_a_backup_mends_it(handcue, store, tmp_path, damage):
    entry, _ = add(store), add(store)
    handcue("export", tmp_path / "good.zip")
    store.write(entry, *damage)
    status, output = handcue("export", tmp_path / "later.zip")
    assert status == 1 and entry.id in output and "1 capture exported, 1 skipped" in output
    assert handcue("import", tmp_path / "good.zip") == (0, "0 captures imported, 1 already there, 1 mended.\n")
    assert store.files(entry) == FILES


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], ["ana", "ana", "bo"]),
        (["--person", " Ana"], ["ana"]),
        (["--person", "ana", "--with-corrections"], ["ana", "ana"]),
        (["--disagrees", "--since", "2020-01-01"], ["bo"]),
        (["--label", "None", "--blur"], ["bo"]),
    ],
)
def test_a_selection_leaves_corrections_out_unless_they_are_chosen(handcue, store, tmp_path, options, expected):
    add(store, "peace", person="ana")
    add(store, "none", Role.CORRECTION, person="ana")
    add(store, "none", files=captures.encode(seen("peace"), "", person="bo"))
    assert handcue("export", tmp_path / "out.zip", *options)[0] == 0
    assert sorted(record.person for record in records(tmp_path / "out.zip")) == expected
    assert {record.blurred for record in records(tmp_path / "out.zip")} == {"--blur" in options}


def test_imported_corrections_wait_for_consent(handcue, store, tmp_path, monkeypatch):
    def active_after(*options):
        assert handcue("import", path, *options)[0] == 0
        return [entry.active for entry in store.entries()]

    path = zipped(tmp_path / "a.zip", members(with_record(misfired="peace"), role=Role.CORRECTION, label="none"))
    assert active_after() == [False] and active_after("--apply") == [True]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    for answer, expected in (("\n", False), ("", False), ("Y\n", True)):
        store.delete(*store.entries())
        monkeypatch.setattr(sys, "stdin", typed := io.StringIO(answer))
        typed.isatty = lambda: True
        assert active_after() == [expected]


def test_coco_holds_the_last_frames_and_is_read_back_with_the_same_labels(handcue, store, tmp_path):
    add(store, "peace", person="jürgen", boxes=[[(14, 14, 26, 28), (50, -4, 70, 20)]] * 4)
    add(store, "none", boxes=[[]] * 4)
    add(store, "none", Role.CORRECTION)
    in_doubt = add(store, "none", looks_like="peace")
    status, output = handcue("export", tmp_path / "coco.zip", "--coco")
    assert status == 1 and in_doubt.id in output and "2 captures exported, 1 skipped" in output
    files = read_catalog([tmp_path / "coco.zip"], pytest.fail)
    assert {file.person: [(hand.pose, hand.box) for hand in file.hands] for file in files} == {
        "jürgen": [("peace", (14, 14, 26, 28)), ("hand", (50, 0, 64, 20))],
        "": [],
    }
    assert {file.entry.read() for file in files} == {FILES["3.jpg"]}
