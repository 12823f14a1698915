"""When the camera's light is on."""

import pytest

from handcue.app.outputs import broadcast
from handcue.app.pipeline import output, player


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(broadcast, "UNREAD_AFTER_SECONDS", 0.05)
    monkeypatch.setattr(output, "IDLE_SECONDS", 0.02)


@pytest.fixture
def light(qtbot, source):
    def wait(session, is_on):
        qtbot.waitUntil(lambda: session.state.camera_open == source.is_open == is_on)

    return wait


@pytest.fixture
def at_login(new_session, source, virtual_camera, qtbot):
    def started(readers):
        session, virtual_camera.readers = new_session(None), readers
        session.player.source = source
        session.settings.change(virtual_camera=True)
        session.start(in_background=True)
        assert not session.state.camera_open
        qtbot.waitUntil(lambda: bool(session.state.virtual_camera))
        return session

    return started


def test_camera_off_releases_the_device(new_session, light):
    (session := new_session()).start()
    light(session, True)
    session.commands.camera_off()
    light(session, False)
    assert not session.commands.status()["camera"]
    session.commands.camera_on()
    light(session, True)


def test_paused_and_hidden_it_is_off(new_session, light):
    (session := new_session()).start()
    session.commands.pause()
    light(session, False)
    session.pipeline.set_view((64, 36))
    light(session, True)


def test_it_follows_the_reader_unless_it_is_switched_off(at_login, virtual_camera, light, qtbot):
    session = at_login(readers=0)
    light(session, False)
    for readers in (1, 0, 2):
        virtual_camera.readers = readers
        light(session, readers > 0)
    session.commands.camera_off()
    light(session, False)
    qtbot.waitUntil(lambda: not virtual_camera.picture.any())
    assert virtual_camera.opens == 1


def test_a_browser_that_lists_cameras_does_not_light_it(at_login, virtual_camera, qtbot, monkeypatch):
    monkeypatch.setattr(broadcast, "READ_AFTER_SECONDS", 60)
    session, virtual_camera.readers = at_login(readers=0), 1
    goal = virtual_camera.sent + 3
    qtbot.waitUntil(lambda: virtual_camera.sent > goal)
    assert not session.state.camera_open


def test_where_readers_are_unknown_it_waits_for_a_meeting_or_the_user(at_login, light):
    session = at_login(readers=None)
    light(session, False)
    for found in (True, False):
        session.player.set_meeting_found(found)
        light(session, found)
    session.commands.camera_on()
    session.commands.pause()
    light(session, True)  # a meeting may be reading it
    session.commands.camera_off()
    session.player.set_meeting_found(True)
    light(session, False)


def test_opening_the_window_asks_for_it(at_login, light):
    session = at_login(readers=None)
    session.pipeline.set_view((64, 36))
    session.pipeline.set_view(None)
    light(session, True)


def test_a_picked_camera_is_remembered_and_set_up_anew(new_session, monkeypatch):
    monkeypatch.setattr(player.Camera, "frames", lambda *_: (frame for frame in ()))
    (session := new_session()).start()
    session.player.play(player.Camera(3, "USB"))
    session.settings.change(rotation=180)
    assert session.settings.current.camera == "USB"
    assert session.pipeline.controls.source.setup.orientation.rotation == 180
