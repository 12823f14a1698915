import os
import threading

import pytest

from handcue.app.settings import Settings, SettingsFile
from handcue.app.settings_store import SettingsStore


@pytest.fixture
def open_store(qtbot, home):
    stores = []

    def opened():
        stores.append(SettingsStore(home / "not yet there" / "settings.json", pytest.fail))
        return stores[-1]

    yield opened
    for store in stores:
        store.close()


def test_two_copies_keep_and_show_each_others_changes(open_store, qtbot):
    one, other = open_store(), open_store()
    one.change(speak=True, disabled=frozenset({"call", "fist"}), emoji={"ok": "✅"})
    other.change(quiet=True, disabled=other.current.disabled | {"rock"}, emoji={"peace": "☮️"})
    both = Settings(
        speak=True, quiet=True, disabled=frozenset({"call", "fist", "rock"}), emoji={"ok": "✅", "peace": "☮️"}
    )
    qtbot.waitUntil(lambda: one.current == other.current == both)
    with qtbot.waitSignal(other.changed):
        one.change(speak=False)
    assert not other.current.speak


def test_changes_are_saved_off_the_gui_thread_and_none_is_lost_on_closing(open_store, home, monkeypatch):
    synced_on = []
    monkeypatch.setattr(os, "fsync", lambda _: synced_on.append(threading.current_thread()))
    store = open_store()
    for sensitivity in (*range(-4, 5), 0, 3):
        store.change(sensitivity=sensitivity)
    store.close()
    assert 0 < len(synced_on) <= 2 and threading.main_thread() not in synced_on
    assert SettingsFile(home / "not yet there" / "settings.json", pytest.fail).current == Settings(sensitivity=3)


def test_nothing_is_written_until_something_changes(open_store, home):
    (store := open_store()).change(speak=False)
    store.close()
    assert not home.exists()
