"""The webcam never goes out while the user believes that it is off."""

import shutil
import tempfile
import threading
import time
from pathlib import Path

import pytest
from doubles import RecordingCamera, Scripted
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from handcue.app import switches
from handcue.app.outputs import broadcast
from handcue.app.pipeline import output, player
from handcue.app.session import Session
from handcue.app.state import State
from handcue.inference import HandcueError

WAIT_MS = 20_000
BLACK = 16


class OneDevice(RecordingCamera):
    """One copy at a time can have it. It notes each frame that is not black."""

    def __init__(self):
        super().__init__()
        self.readers, self.pictures, self._lock = 0, [], threading.Lock()

    def open(self, device, size_wh):
        if not self._lock.acquire(blocking=False):
            raise HandcueError("It is taken.")
        return super().open(device, size_wh)

    def send(self, i420):
        super().send(i420)
        if i420[0].max() > BLACK:
            self.pictures.append(time.monotonic())

    def close(self):
        super().close()
        self._lock.release()


@pytest.fixture
def impatient(monkeypatch):
    for module, name, value in [
        (broadcast, "READ_AFTER_SECONDS", 0),
        (broadcast, "UNREAD_AFTER_SECONDS", 0),
        (broadcast, "RETRY_SECONDS", 0.02),
        (output, "IDLE_SECONDS", 0.01),
        (switches, "POLL_MS", 10),
    ]:
        monkeypatch.setattr(module, name, value)


def test_any_history_of_switches_sources_readers_restarts_and_kills(
    qtbot, monkeypatch, tmp_path, impatient, recognizer
):
    monkeypatch.setattr(player, "Camera", type("Webcam", (), {"__new__": lambda *_, **__: Scripted()}))
    monkeypatch.setattr(Session, "_enrol", lambda _: None)  # so nothing is recognised, which is quicker
    either = st.integers(0, 1)

    class Machine(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.home, self.device = Path(tempfile.mkdtemp(dir=tmp_path)), OneDevice()
            self.copies, self.webcams, self.off_since, self.is_paused = [], [], None, False
            self.untold = set()
            (self.home / "settings.json").write_text('{"virtual_camera": true}')
            monkeypatch.setenv("HANDCUE_HOME", str(self.home))
            monkeypatch.setattr(broadcast, "open_virtual_camera", self.device.open)

        def launch(self, has_window):
            def on_state():
                if copy.state.camera_open and not copy.was_open and copy.has_started and not copy.has_window:
                    self.untold.add(copy)
                copy.was_open = copy.state.camera_open

            self.copies.append(copy := Session(recognizer, None))
            copy.was_open, copy.has_window, copy.has_started = False, has_window, not has_window
            copy.state.changed.connect(on_state)
            copy.messages.notification.connect(lambda _: self.untold.discard(copy))
            copy.pipeline.set_view((32, 18) if has_window else None)
            copy.start(in_background=not has_window)
            copy.has_started = True
            self.webcams.append(copy.player.source)

        def copy(self, which):
            return self.copies[which % len(self.copies)]

        @initialize(has_window=st.booleans(), count=st.integers(1, 2))
        def start(self, has_window, count):
            for _ in range(count):
                self.launch(has_window)

        @rule(which=either, on=st.booleans())
        def switch_camera(self, which, on):
            (self.copy(which).commands.camera_on if on else self.copy(which).commands.camera_off)()
            self.off_since = None if on else self.off_since or time.monotonic()

        @rule(which=either, how=st.sampled_from(["pause", "pause_for_an_hour", "resume"]))
        def switch_pause(self, which, how):
            getattr(self.copy(which).commands, how)()
            self.is_paused = how != "resume"

        @rule(which=either)
        def pick_another_camera(self, which):
            self.webcams.append(Scripted())
            self.copy(which).player.play(self.webcams[-1])

        @rule(which=either, is_shown=st.booleans())
        def show_or_hide(self, which, is_shown):
            self.copy(which).has_window = is_shown
            self.copy(which).pipeline.set_view((32, 18) if is_shown else None)

        @rule(readers=either)
        def join_or_leave(self, readers):
            self.device.readers = readers

        @rule(which=either, found=st.booleans())
        def find_a_meeting(self, which, found):
            self.copy(which).player.set_meeting_found(found)

        @rule(which=either, has_window=st.booleans(), is_killed=st.booleans())
        def restart(self, which, has_window, is_killed):
            """After a kill, the disk is as it was before closing could write anything."""
            stored = {
                path: path.read_bytes() for path in self.home.glob("*") if path.is_file() and path.suffix != ".lock"
            }
            self.copies.remove(copy := self.copy(which))
            copy.close()
            if is_killed:
                for name in ("camera-off", "paused"):
                    if (path := self.home / name) not in stored:
                        path.unlink(missing_ok=True)
                    elif not path.exists() or path.read_bytes() != stored[path]:
                        path.write_bytes(stored[path])
            self.launch(has_window)

        @invariant()
        def every_copy_agrees_with_the_user(self):
            for copy in self.copies:
                status = copy.commands.status()
                assert (status["camera"], status["paused"]) == (self.off_since is None, self.is_paused)

        @invariant()
        def off_is_dark_and_on_reaches_a_reader(self):
            if self.off_since:
                qtbot.waitUntil(lambda: not any(webcam.is_open for webcam in self.webcams), timeout=WAIT_MS)
                qtbot.wait(50)
                assert sum(at > self.off_since for at in self.device.pictures) <= 1  # one may have been on its way
                assert not any(webcam.is_open for webcam in self.webcams)
            elif self.device.readers:
                sent = len(self.device.pictures)
                qtbot.waitUntil(lambda: len(self.device.pictures) > sent, timeout=WAIT_MS)
            assert not self.untold

        def teardown(self):
            for copy in self.copies:
                copy.close()
            shutil.rmtree(self.home)

    run_state_machine_as_test(Machine, settings=settings(max_examples=25, stateful_step_count=14))


def test_a_timed_pause_keeps_its_end_through_a_restart(qtbot, monkeypatch):
    def is_paused_after(seconds):
        with monkeypatch.context() as patch:
            patch.setattr(time, "time", lambda: start + seconds)
            switches.Switches(state := State(), pytest.fail).close()
        return state.paused

    start, first = time.time(), switches.Switches(State(), pytest.fail)
    first.pause(3600)
    first.close()
    assert is_paused_after(3500) and not is_paused_after(3700)


def test_where_off_cannot_be_stored_the_camera_waits_at_each_start(qtbot, home):
    home.write_text("a file, in which nothing can be made")
    made = switches.Switches(state := State(), (told := []).append)
    seen = [state.camera_on]
    for on in (True, False):
        made.set_camera(on)
        seen.append(state.camera_on)
    made.close()
    assert seen == [False, True, False] and len(told) == 2


@pytest.fixture
def sending(new_session, virtual_camera, qtbot):
    (session := new_session()).settings.change(virtual_camera=True)
    session.start()
    qtbot.waitUntil(lambda: virtual_camera.sent > 0 and bool(virtual_camera.picture.any()), timeout=WAIT_MS)
    return session


def test_another_copys_off_holds_even_while_this_ones_window_hangs(sending, virtual_camera, home):
    (home / "camera-off").touch()
    deadline = time.monotonic() + WAIT_MS / 1000
    while virtual_camera.picture.any():  # no Qt event is handled meanwhile
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_quitting_ends_the_picture_in_black_before_it_waits_for_anything(sending, virtual_camera, source, monkeypatch):
    def close_meeting():
        seen.append((source.is_open, virtual_camera.is_open, bool(virtual_camera.picture.any())))
        close()

    seen, close = [], sending.meeting.close
    monkeypatch.setattr(sending.meeting, "close", close_meeting)
    sending.close()
    assert seen == [(False, False, False)]


def test_the_device_is_not_closed_while_a_frame_is_being_sent(sending, virtual_camera, qtbot, monkeypatch):
    stuck, go = threading.Event(), threading.Event()
    monkeypatch.setattr("handcue.app.pipeline.worker.JOIN_SECONDS", 0.05)
    monkeypatch.setattr(virtual_camera, "send", lambda _: stuck.set() or go.wait())
    assert stuck.wait(20)
    sending.stop_picture()
    was_open = virtual_camera.is_open
    monkeypatch.undo()
    go.set()
    qtbot.waitUntil(lambda: not virtual_camera.is_open)
    assert was_open
