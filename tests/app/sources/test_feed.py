from contextlib import suppress
from threading import Event
from types import SimpleNamespace

import pytest
from scenery import ROOM

from handcue.app.sources import feed
from handcue.app.sources.frame import DamagedFrame, Frame


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(feed, "FROZEN_SECONDS", 0.1)
    monkeypatch.setattr(feed, "RETRY_SECONDS", 0)


def test_a_frozen_camera_gives_one_frame_and_then_only_faults(source):
    source.can_freeze = True
    events = feed.feed(source, Event())
    assert isinstance(next(events), Frame)
    assert "frozen" in next(events).message and "frozen" in next(events).message


def test_a_bug_in_a_source_is_a_fault_and_it_is_opened_again(source, capsys):
    source.fault, events = ZeroDivisionError, feed.feed(source, Event())
    assert "ZeroDivisionError" in next(events).message and not source.is_open
    next(events)
    assert capsys.readouterr().err.count("Traceback") == 1
    source.fault = None
    assert isinstance(next(events), Frame)


@pytest.mark.parametrize(("every_nth_is_good", "is_fault"), [(1000, True), (20, False)])
def test_only_damaged_frames_are_a_fault(every_nth_is_good, is_fault):
    def frames(_):
        yield from (Frame(b"junk" if n % every_nth_is_good else ROOM) for n in range(200))

    events = feed.feed(SimpleNamespace(name="USB", can_freeze=False, frames=frames), Event())
    for _ in range(100):
        if isinstance(event := next(events), feed.Fault):
            break
        with suppress(DamagedFrame):
            event.bgr()
    assert isinstance(event, feed.Fault) == is_fault
