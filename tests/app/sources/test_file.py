from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from scenery import save, save_video

from handcue.app.sources import file
from handcue.app.sources.file import FileSource

GREYS = [np.full((32, 48, 3), level, np.uint8) for level in (0, 80, 160, 240)]


@pytest.fixture
def play(monkeypatch):
    """The first frames of a file, each with its time on a clock that only waiting moves."""
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(file, "time", SimpleNamespace(monotonic=lambda: clock.now))
    stop = SimpleNamespace(wait=lambda seconds: setattr(clock, "now", clock.now + max(seconds, 0)))
    return lambda path, count: [(round(clock.now, 2), frame) for frame in islice(FileSource(path).frames(stop), count)]


def level(frame):
    return round(frame.bgr().mean() / 80)


@pytest.mark.parametrize("name", ["clip.avi", "clip.mkv"])
def test_mjpeg_loops_at_its_own_speed_and_stays_compressed(tmp_path, play, name):
    played = play(save_video(tmp_path / name, GREYS), 6)
    assert [frame.is_damaged for _, frame in played] == [None] * 6
    assert [(seconds, level(frame)) for seconds, frame in played] == [(n / 10, n % 4) for n in range(6)]
    assert played[5][1].position_seconds == pytest.approx(0.1)


def test_a_fast_video_is_thinned_and_not_slowed(tmp_path, play):
    assert play(save_video(tmp_path / "fast.avi", GREYS * 30, rate=120), 32)[-1][0] == pytest.approx(1, abs=0.05)


def test_a_slow_frame_and_a_still_are_repeated(tmp_path, play):
    first, second = map(Image.fromarray, GREYS[:2])
    first.save(tmp_path / "slow.gif", save_all=True, append_images=[second], duration=1000)
    assert [level(frame) for _, frame in play(tmp_path / "slow.gif", 22)] == [0] * 10 + [1] * 10 + [0] * 2
    assert [level(frame) for _, frame in play(save(tmp_path / "still.png", GREYS[2]), 40)] == [2] * 40
