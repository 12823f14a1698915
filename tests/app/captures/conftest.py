import pytest

from handcue.app.captures.captures import Captures
from handcue.app.state import Mode
from handcue.inference import Result
from handcue.inference.captures.shown import HandPicker
from handcue.inference.captures.store import CaptureStore


@pytest.fixture
def captures(parts, monkeypatch):
    """In capture mode, with no pipeline and no widget."""
    monkeypatch.setattr(CaptureStore, "flush", lambda _: None)
    monkeypatch.setattr(HandPicker, "is_hand", lambda *_: True)
    parts.state.camera_open = True
    parts.state.enter(Mode.CAPTURING)
    made = Captures(parts.state, parts.messages, parts.settings, None)
    yield made
    made.close()


@pytest.fixture
def settled(qtbot, captures, store):
    """Waits for the library's work, and returns what is stored, oldest first."""

    def entries():
        captures.library._tasks.run(list, (done := []).append)
        qtbot.waitUntil(lambda: bool(done), timeout=30_000)
        return store.entries()[::-1]

    return entries


@pytest.fixture
def play(captures):
    """Shows moments ten times a second. `moment` may be a function of the frame's number."""
    frames = iter(range(10**6))

    def played(moment, seconds=0.1, reactions=()):
        for _ in range(round(10 * seconds)):
            number = next(frames)
            shown = moment(number) if callable(moment) else moment
            captures.see(Result(shown.hands[-1], reactions), shown, number / 10)

    return played
