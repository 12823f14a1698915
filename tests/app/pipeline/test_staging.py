"""The blur and depth in the live picture, with the shipped segmenter on the demo's drawn person."""

import time
from functools import cache
from threading import Event

import cv2
import numpy as np
import pytest
from doubles import Scripted

from handcue.app.reactions.compositing import compositor
from handcue.app.sources.source import DEMO
from handcue.inference import Recognizer
from handcue.inference.io import media

WALL, FACE = np.s_[20:100, 10:110], np.s_[120:180, 290:350]


@cache
def seated():
    """With small print on the wall."""
    picture = cv2.resize(next(media.read_video(DEMO.path))[0], (640, 360), interpolation=cv2.INTER_AREA)
    picture[WALL][:, ::4] = 0
    return picture


def is_readable(picture):
    return np.abs(np.diff(picture[WALL][..., 1].astype(int), axis=1)).max() > 30


def has_plain_face(picture):
    return cv2.absdiff(picture[FACE], seated()[FACE]).mean() < 3


@pytest.fixture
def sent(virtual_camera, monkeypatch):
    """Every picture that the meeting got."""
    pictures, send = [], virtual_camera.send
    monkeypatch.setattr(virtual_camera, "send", lambda i420: (send(i420), pictures.append(virtual_camera.picture)))
    return pictures


@pytest.fixture
def session(new_session, source, sent):
    source.frame, session = seated(), new_session()
    session.pipeline.set_view((640, 360))
    return session


@pytest.fixture
def until(qtbot):
    return lambda is_so: qtbot.waitUntil(lambda: bool(is_so()), timeout=20_000)


def test_no_sharp_room_is_sent_at_the_start_or_after_a_change_of_camera(session, sent, until, monkeypatch):
    go, real, looked_at, feed = Event(), compositor.Segmenter, [], Recognizer.feed
    monkeypatch.setattr(compositor, "Segmenter", lambda: go.wait(20) and real())
    monkeypatch.setattr(Recognizer, "feed", lambda self, *given: looked_at.append(given[0]) or feed(self, *given))
    session.settings.change(virtual_camera=True, blur=True)
    session.start()
    until(lambda: sum(picture.any() for picture in sent) >= 3)
    assert not has_plain_face(sent[-1])
    go.set()
    until(lambda: has_plain_face(sent[-1]))
    (empty := Scripted()).frame = np.tile(seated()[WALL], (5, 7, 1))[:360, :640].copy()
    session.player.play(empty)
    until(lambda: not has_plain_face(sent[-1]) and looked_at)
    assert not any(map(is_readable, sent)) and all(map(is_readable, looked_at))
    session.settings.change(blur=False)
    until(lambda: is_readable(sent[-1]))


def test_the_window_shows_the_blur_with_no_virtual_camera(session, until):
    session.settings.change(blur=True)
    session.start()

    def is_blurred_around_the_face():
        preview = session.pipeline.previews.take()
        picture = preview and np.ascontiguousarray(preview.mirrored_bgra[:, ::-1, :3])
        return preview and has_plain_face(picture) and not is_readable(picture)

    until(is_blurred_around_the_face)


def test_the_segmenter_is_first_loaded_for_an_effect_that_dims_the_room(session, sent, until, monkeypatch):
    real, loads = compositor.Segmenter, []
    monkeypatch.setattr(compositor, "Segmenter", lambda: loads.append(None) or real())
    session.settings.change(virtual_camera=True)
    session.start()
    session.commands.react("👍")
    until(lambda: len(sent) > 5)
    assert not loads

    def is_dim_around_the_face():
        if not session.reactions.overlay.has_depth(time.monotonic()):
            session.commands.react("🎆")
        return sent[-1][WALL].mean() < 0.5 * seated()[WALL].mean() and has_plain_face(sent[-1])

    until(is_dim_around_the_face)
    assert len(loads) == 1
