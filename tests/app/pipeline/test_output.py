"""What a meeting sees."""

from threading import Event

import cv2
import numpy as np
import pytest
from doubles import Scripted
from scenery import ROOM, scene

from handcue.app.outputs.broadcast import Broadcast
from handcue.app.pipeline import layers
from handcue.app.sources.frame import Frame
from handcue.app.sources.source import DEMO
from handcue.inference import Recognizer


@pytest.fixture
def session(new_session, virtual_camera):
    session = new_session()
    session.settings.change(virtual_camera=True)
    session.pipeline.set_view((320, 180))
    session.start()
    return session


@pytest.fixture
def shows(qtbot, virtual_camera):
    def changed_pixels(picture):
        return (cv2.absdiff(virtual_camera.picture, picture).max(2) > 60).sum()

    def wait(picture, with_effect=False):
        qtbot.waitUntil(
            lambda: virtual_camera.sent > 0 and (changed_pixels(picture) > 300) == with_effect, timeout=20_000
        )

    return wait


@pytest.fixture
def flows(qtbot, virtual_camera):
    def wait(frames=5):
        goal = virtual_camera.sent + frames
        qtbot.waitUntil(lambda: virtual_camera.sent >= goal, timeout=20_000)

    return wait


BLACK = np.zeros_like(ROOM)


def test_the_plain_picture_then_the_reaction_then_black(session, source, shows, virtual_camera):
    source.frame = scene("three")
    shows(scene("three"))  # unmirrored, and with no box around the hand
    session.commands.react("🎉")
    shows(scene("three"), with_effect=True)
    session.commands.take_back()
    session.commands.pause()
    source.frame = ROOM
    shows(ROOM)
    source.fault = "It is unplugged."
    shows(BLACK)
    session.close()
    assert not virtual_camera.is_open and virtual_camera.opens == 1


def test_black_is_not_sent_again_and_again_to_nobody(virtual_camera):
    def send(frame):
        before = virtual_camera.sent
        output.send("", frame, lambda: (640, 360), lambda _: None)
        return virtual_camera.sent - before

    output, virtual_camera.readers = Broadcast(print), 0
    assert [send(frame) for frame in (None, None, Frame(ROOM), None, None)] == [1, 0, 1, 1, 0]
    assert not virtual_camera.picture.any()
    virtual_camera.readers = 1
    assert [send(None), send(None)] == [1, 1]


def test_a_missing_device_is_told_and_tried_again(session, virtual_camera, qtbot):
    virtual_camera.fault = "There is none."
    session.settings.change(output_device="Second")
    qtbot.waitUntil(lambda: session.state.virtual_camera_fault == "There is none.")
    virtual_camera.fault = None
    qtbot.waitUntil(lambda: session.state.virtual_camera == "Test device" and not session.state.virtual_camera_fault)
    assert virtual_camera.device == "Second"
    session.settings.change(virtual_camera=False)
    qtbot.waitUntil(lambda: not virtual_camera.is_open and not session.state.virtual_camera)


def test_the_meeting_keeps_its_picture_through_a_change_of_camera(session, shows, flows, virtual_camera):
    def slow_to_start(stop):
        go.wait()
        yield from Scripted.frames(other, stop)

    shows(ROOM)
    go, other = Event(), Scripted()
    other.frame, other.frames = np.full((120, 160, 3), 255, np.uint8), slow_to_start
    session.player.play(other)
    flows(2)
    held = virtual_camera.picture
    go.set()
    shows(cv2.copyMakeBorder(np.full((360, 480, 3), 255, np.uint8), 0, 0, 80, 80, cv2.BORDER_CONSTANT))
    assert cv2.absdiff(held, ROOM).mean() < 5 and virtual_camera.opens == 1


def test_neither_recognition_nor_drawing_holds_up_the_picture(session, source, shows, qtbot, monkeypatch):
    def hang(*_):
        hanging.append(None)
        go.wait()

    go, hanging = Event(), []
    monkeypatch.setattr(Recognizer, "needs", hang)
    monkeypatch.setattr(layers, "render_layer", hang)
    session.reactions.set_raised(True)
    try:
        qtbot.waitUntil(lambda: len(hanging) == 2, timeout=20_000)
        source.frame = scene("peace")
        shows(scene("peace"))
    finally:
        go.set()


def test_the_demo_goes_out_only_if_the_camera_is_switched_on_for_it(session, shows, flows, virtual_camera, qtbot):
    shows(ROOM)
    session.player.play(DEMO)
    for _ in range(3):
        session.pipeline.previews.take()
        qtbot.waitSignal(session.pipeline.preview_ready, timeout=20_000).wait()
    flows(2)
    assert not virtual_camera.picture.any()
    session.settings.change(virtual_camera=False)
    session.settings.change(virtual_camera=True)
    qtbot.waitUntil(lambda: bool(virtual_camera.picture.any()))
