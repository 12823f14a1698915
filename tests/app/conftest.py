from types import SimpleNamespace

import pytest
from displays import Screen, x_server

from handcue.app.commands import Commands
from handcue.app.settings_store import SettingsStore
from handcue.app.state import Messages, State
from handcue.app.switches import Switches


@pytest.fixture
def screen(monkeypatch):
    with x_server() as name:
        monkeypatch.setenv("DISPLAY", name)
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        other_program = Screen()
        yield other_program
        other_program.display.close()


@pytest.fixture
def parts(qtbot, home):
    """The small objects of a session, with no pipeline, and what they have told the user."""
    state, messages, warnings, statuses = State(), Messages(), [], []
    messages.warning.connect(warnings.append)
    messages.status.connect(statuses.append)
    settings = SettingsStore(home / "settings.json", messages.warning.emit)
    switches = Switches(state, messages.warning.emit)
    commands = Commands(state, settings, switches)
    yield SimpleNamespace(
        state=state, messages=messages, settings=settings, commands=commands, warnings=warnings, statuses=statuses
    )
    switches.close()
    settings.close()
