from capturing import FILES, add, members, seen, with_record, zipped

from handcue.app.captures import library as module
from handcue.inference.captures import capture
from handcue.inference.captures.capture import Role


def test_undo_and_redo_say_what_they_did(captures, store, settled, parts):
    library, entries = captures.library, [add(store) for _ in range(3)]
    library.relabel(entries, "Rock")
    library.set_person(entries[:1], " Ana")  # with labels that are out of date by then
    library.delete(entries[1:])
    assert [(one.label, store.record(one).person) for one in settled()] == [("rock", "ana")]
    for _ in range(4):
        library.undo()
    assert set(settled()) == set(entries) and store.record(entries[0]).person == ""
    assert "There is nothing to undo." in parts.statuses
    assert "Undone: deleting 2 captures. Ctrl+Shift+Z redoes it." in parts.statuses
    library.redo()
    assert {one.label for one in settled()} == {"rock"} and parts.statuses[-1] == "Redone: relabelling 3 captures."


def test_a_capture_with_no_hand_cannot_be_relabelled_as_a_gesture(captures, store, settled, parts):
    captures.library.relabel([entry := add(store, boxes=[[]] * 4)], "drinking")
    captures.library.relabel([entry], "Thumbs up")
    assert [one.label for one in settled()] == ["drinking"] and "no hand was found" in parts.warnings[0]
    captures.library.undo()  # passes over the change that did nothing
    assert settled() == [entry]


def test_an_imported_correction_takes_effect_only_when_switched_on(captures, settled, tmp_path):
    library, outcomes, enrolled = captures.library, [], []
    library.personalization_changed.connect(enrolled.append)
    files = capture.encode(seen("rock"), "", misfired="rock")
    library.import_zip(zipped(tmp_path / "a.zip", members(files, role=Role.CORRECTION, label="none")), outcomes.append)
    settled()
    library.set_active(outcomes[0].waiting, True)
    library.undo()
    library.undo()
    assert settled() == [] and list(map(bool, enrolled)) == [False, True, False, False]


def test_recognition_gets_its_answer_whatever_fails_to_load(captures, store, settled, parts, monkeypatch):
    add(store, role=Role.CORRECTION, files=FILES | {capture.RECORD: b'{"version":1,"scores":{"ok":1' + b"0" * 400})
    add(store, "three", Role.TAUGHT, with_record(emoji="🎉"))
    captures.library.personalization_changed.connect((enrolled := []).append)
    for _ in range(2):
        captures.library.use_model(None, "")
    settled()
    monkeypatch.setattr(module, "enrol", lambda *_: 1 / 0)
    captures.library.use_model(None, "")
    settled()
    assert [one.emoji for one in enrolled] == [{"three": "🎉"}, {"three": "🎉"}, {}]
    damaged, failed = parts.warnings
    assert "record is damaged" in damaged and "could not be loaded" in failed


def test_only_the_newest_model_gets_an_answer(captures, settled):
    captures.library.personalization_changed.connect((enrolled := []).append)
    captures.library.use_model("earlier.onnx", "")
    captures.library.use_model(None, "")
    settled()
    assert len(enrolled) == 1
