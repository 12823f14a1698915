import codecs
import json
from pathlib import PureWindowsPath

import pytest
from capturing import FILES, add, with_record
from hypothesis import example, given
from hypothesis import strategies as st

from handcue.inference import HandcueError
from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Record, clean_label, clean_name
from handcue.inference.captures.store import CaptureStore


@given(st.text(max_size=25))
@example("../../x")
@example("..")
@example("CON")
@example("nul.txt")
@example("a%2Fb")
@example("👍" * 60)
def test_any_label_stays_text_and_inside_the_folder(tmp_path_factory, label):
    with CaptureStore(tmp_path_factory.mktemp("store") / "captures") as store:
        entry = add(store, label)
        assert store.entries() == [entry] and entry.label == clean_label(label)
        folder = store.path(entry).resolve().parent
        assert folder.parent == store.folder.resolve() and not folder.name.startswith(".")
        assert not PureWindowsPath(folder.name).is_reserved() and not set(folder.name) & set('<>:"/\\|?*')


def test_spellings_of_one_name():
    assert clean_label("Peace ") == "peace" and clean_label("Thumb Up") == "thumb_up" and clean_label(" ") == "none"
    assert clean_name(" Rene\u0301e  B") == clean_name("RENÉE b") == "renée b"
    with pytest.raises(HandcueError, match="limit of 60"):
        clean_label("x" * 61)


@pytest.mark.parametrize(
    "fields",
    [
        {"scores": {"peace": 10**400}},
        {"scores": {"peace": 1e300}},
        {"scores": {"peace": -1}},
        {"scores": {"peace": None}},
        {"boxes": [[[0, 0, 1e12, 1e-6]]] * 4},
        {"boxes": [[[5, 5, 0, 0]]] * 4},
        {"boxes": []},
        {"emoji": "x" * 1000},
        {"version": "1"},
    ],
)
def test_an_impossible_record_is_called_damaged(fields):
    with pytest.raises(HandcueError, match="record is damaged"):
        Record.decode(json.dumps(json.loads(FILES[captures.RECORD]) | fields).encode(), "x")


@given(st.binary(max_size=40), st.integers(0, 200))
def test_any_bytes_in_a_record_give_a_record_or_a_plain_error(junk, place):
    data = FILES[captures.RECORD]
    try:
        record = Record.decode(data[:place] + junk + data[place:], "x")
    except HandcueError:
        return
    assert Record.decode(record.encode(), "x") == record


def test_amending_keeps_keys_of_later_releases():
    data = codecs.BOM_UTF8 + with_record(later_key=[1])[captures.RECORD]
    assert Record.decode(data, "x").person == ""
    amended = captures.amended(data, person="ana")
    assert Record.decode(amended, "x").person == "ana" and json.loads(amended)["later_key"] == [1]
