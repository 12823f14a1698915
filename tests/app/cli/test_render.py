from fractions import Fraction
from itertools import islice

import av
import cv2
import numpy as np
import pytest

from handcue.app.cli.main import main
from handcue.app.sources.source import DEMO
from handcue.inference.io import media

pytestmark = pytest.mark.usefixtures("qapp")
BEEP_SECONDS = 0.3


def render(*words):
    assert main(["render", *map(str, words)]) == 0
    return list(media.read_video(words[1]))


def film(path, pictures, times, sound_from=None):
    """The sound is silence, and a beep from BEEP_SECONDS after the first picture."""
    with av.open(path, "w") as file:
        video = file.add_stream("ffv1", 10, pix_fmt="bgr0", width=pictures[0].shape[1], height=pictures[0].shape[0])
        video.codec_context.time_base = Fraction(1, 1000)
        audio = None if sound_from is None else file.add_stream("pcm_s16le", 8000, layout="mono")
        for picture, seconds in zip(pictures, times, strict=True):
            frame = av.VideoFrame.from_ndarray(picture, "bgr24")
            frame.pts, frame.time_base = round(1000 * seconds), Fraction(1, 1000)
            file.mux(video.encode(frame))
        file.mux(video.encode(None))
        if audio:
            clock = sound_from + np.arange(8000) / 8000
            samples = (9000 * np.sin(3000 * clock) * (clock >= times[0] + BEEP_SECONDS)).astype(np.int16)
            frame = av.AudioFrame.from_ndarray(samples[None], "s16", "mono")
            frame.sample_rate, frame.pts, frame.time_base = 8000, round(8000 * sound_from), Fraction(1, 8000)
            file.mux(audio.encode(frame))
    return path


def plain(count, size_hw=(48, 64)):
    return [np.full((*size_hw, 3), (200, 120, 40), np.uint8)] * count


@pytest.fixture(scope="module")
def thumb(tmp_path_factory):
    """The demo's first gesture."""
    pictures, times = zip(*islice(media.read_video(DEMO.path, 0.1), 45), strict=True)
    small = [cv2.resize(picture, (480, 270), interpolation=cv2.INTER_AREA) for picture in pictures]
    return film(tmp_path_factory.mktemp("clips") / "thumb.mkv", small, times), small


def changed(picture, other):
    return (cv2.absdiff(picture, other).max(2) > 60).sum()


def test_the_reaction_is_drawn_and_marks_only_when_asked_for(thumb, tmp_path):
    source, pictures = thumb
    shown, marked = render(source, tmp_path / "a.mp4"), render(source, tmp_path / "b.mp4", "--marks")
    drawn = [changed(frame, picture) for (frame, _), picture in zip(shown, pictures, strict=True)]
    assert drawn[5] < 50 and max(drawn) > 1000
    assert max(changed(one, other) for (one, _), (other, _) in zip(shown, marked, strict=True)) > 500


@pytest.mark.parametrize("name", ["out.mp4", "OUT.MOV", "out.mkv", "out.webm"])
@pytest.mark.parametrize("size_hw", [(48, 64), (47, 65)])
def test_size_colour_and_uneven_timing_are_kept(tmp_path, name, size_hw):
    times = [0, 0.033, 0.1, 0.12, 0.3]
    frames = render(film(tmp_path / "in.mkv", plain(5, size_hw), times), tmp_path / name)
    assert [seconds for _, seconds in frames] == pytest.approx(times, abs=0.002)
    assert all(cv2.absdiff(frame, plain(1, size_hw)[0]).max() < 8 for frame, _ in frames)


@pytest.mark.parametrize("name", ["out.mp4", "out.webm"])
@pytest.mark.parametrize("sound_from", [1.8, 2, 2.2])
def test_the_sound_stays_in_step(tmp_path, name, sound_from):
    render(film(tmp_path / "in.mkv", plain(6), 2 + np.arange(6) / 10, sound_from), tmp_path / name)
    with av.open(tmp_path / name) as file:
        beep = next(frame.time for frame in file.decode(audio=0) if np.abs(frame.to_ndarray()).max() > 0.1)
    assert beep == pytest.approx(BEEP_SECONDS, abs=0.04)


def test_a_slide_that_stays_is_repeated_so_that_effects_can_move(tmp_path):
    frames = render(film(tmp_path / "in.mkv", plain(2), [0, 1]), tmp_path / "out.mp4")
    assert [seconds for _, seconds in frames][:21] == pytest.approx(np.arange(21) / 20, abs=0.002)


def test_bad_input_is_named_and_nothing_is_lost(tmp_path, capsys):
    source, out = film(tmp_path / "in.mkv", plain(9), np.arange(9) / 10), tmp_path / "out.mp4"
    cv2.imwrite(str(still := tmp_path / "still.png"), plain(1)[0])
    (text := tmp_path / "text.mp4").write_text("not a video")
    out.write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    for words, cause in (
        ((source, out), "already exists"),
        ((source, source, "--force"), "the source itself"),
        ((source, tmp_path, "--force"), "a folder"),
        ((source, tmp_path / "out.txt"), "must end in"),
        ((still, out, "--force"), "a picture"),
        ((text, out, "--force"), "not a video"),
        ((tmp_path / "none.mp4", out, "--force"), "No such file"),
    ):
        assert main(["render", *map(str, words)]) == 1 and cause in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.glob("*.*")} == before
    assert len(render(source, out, "--force")) == 9
