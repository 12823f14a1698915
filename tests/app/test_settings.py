import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handcue.app.settings import Meeting, Settings, SettingsFile, merged


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings.json"


@given(st.text(), st.integers(-4, 4), st.frozensets(st.text()), st.dictionaries(st.text(), st.text()))
def test_what_is_saved_is_read(tmp_path_factory, camera, sensitivity, disabled, emoji):
    path, values = tmp_path_factory.mktemp("settings") / "settings.json", dict(locals())
    values.pop("tmp_path_factory")
    SettingsFile(path, pytest.fail).merge(Settings(), Settings(**values))
    assert SettingsFile(path, pytest.fail).current == Settings(**values)
    assert 0 < Settings(**values).options.threshold < 1


def test_version_1_opens_whole(path):
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "settings-1.json", path)
    settings = SettingsFile(path, pytest.fail).current
    assert settings == Settings(
        camera="USB Camera",
        disabled=frozenset({"call", "wave"}),
        emoji={"ok": "✅"},
        meeting=Meeting("Jitsi", "*Jitsi*", "chrome", "R", {"thumb_up": "Alt+T"}),
        reduce_motion=True,
        sensitivity=-1,
        virtual_camera=True,
        welcomed=True,
    )


@pytest.mark.parametrize("text", ["", "{", "[]", '{"version": "x"}'])
def test_a_broken_file_is_named_and_kept_when_a_change_is_saved(path, text):
    path.write_text(text)
    file = SettingsFile(path, (told := []).append)
    assert file.current == Settings() and not file.is_camera_known and path.read_text() == text and "broken" in told[0]
    file.merge(Settings(), Settings(speak=True))
    (aside,) = path.parent.glob("settings.broken-*")
    assert aside.read_text() == text and aside.name in told[1] and SettingsFile(path, pytest.fail).current.speak


@pytest.mark.parametrize(
    ("key", "value", "kept"),
    [
        ("theme", "Dark", "system"),
        ("sensitivity", 99, 0),
        ("speak", None, False),
        ("disabled", ["ok", 3], frozenset({"ok"})),
        ("emoji", {"ok": "✅", "wave": 1}, {"ok": "✅"}),
        ("meeting", {"app": "Zoom", "titles": 1, "keys": {"ok": "K", "wave": []}}, Meeting("Zoom", keys={"ok": "K"})),
    ],
)
def test_a_bad_value_is_named_and_the_good_ones_are_kept(path, key, value, kept):
    path.write_text(json.dumps({"camera": "USB", key: value, "quiet": True}))
    file = SettingsFile(path, (told := []).append)
    assert file.current == Settings(camera="USB", quiet=True, **{key: kept}) and file.is_camera_known
    assert file.merge(file.current, file.current) == file.current and len(told) == 1 and f"“{key}”" in told[0]


any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["app", "raise_name", "x"]), inner),
    max_leaves=4,
)


@given(st.dictionaries(st.sampled_from(["typo", *Settings.__struct_fields__[2:]]), any_json))
def test_no_other_value_changes_the_camera(tmp_path_factory, values):
    (path := tmp_path_factory.mktemp("settings") / "settings.json").write_text(json.dumps(values | {"camera": "USB"}))
    assert SettingsFile(path, [].append).current.camera == "USB"


def test_a_camera_that_is_not_understood_is_not_replaced_by_another(path):
    path.write_text('{"camera": "USB"}')
    running = SettingsFile(path, print)
    path.write_text('{"camera": 2}')
    assert running.merge(running.current, running.current).camera == "USB"
    assert not SettingsFile(path, print).is_camera_known


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_notepad(path, encoding):
    path.write_text('{"camera": "Caméra"}', encoding)
    assert SettingsFile(path, pytest.fail).current.camera == "Caméra"


def test_numbers_as_people_type_them(path):
    path.write_text('{"version": "1", "sensitivity": -2.0}')
    assert SettingsFile(path, pytest.fail).current == Settings(sensitivity=-2)


def test_a_file_that_an_editor_is_saving_is_left_alone(path):
    path.write_text('{"speak": true}')
    file = SettingsFile(path, pytest.fail)
    path.write_text("")
    assert file.merge(file.current, file.current).speak and path.exists()


def test_a_newer_file_is_left_untouched(path):
    path.write_text('{"version": 99}')
    file = SettingsFile(path, (told := []).append)
    file.merge(Settings(), Settings(speak=True))
    assert file.current.speak and path.read_text() == '{"version": 99}' and "newer" in told[0]
    assert not file.is_camera_known


some_settings = st.builds(
    Settings,
    speak=st.booleans(),
    disabled=st.frozensets(st.sampled_from("abc")),
    emoji=st.dictionaries(st.sampled_from("abc"), st.sampled_from("xy")),
)


@given(some_settings, some_settings)
def test_a_change_that_only_one_side_made_is_kept(before, after):
    assert merged(before, before, after) == merged(after, before, before) == after


def test_two_copies_keep_each_others_changes(path):
    one, other = SettingsFile(path, pytest.fail), SettingsFile(path, pytest.fail)
    one.merge(Settings(), Settings(speak=True))
    other.merge(Settings(), Settings(welcomed=True))
    assert SettingsFile(path, pytest.fail).current == Settings(speak=True, welcomed=True)
