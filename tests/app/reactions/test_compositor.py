"""With a stand-in segmenter, for which whatever is red is a person."""

import cv2
import numpy as np
import pytest

from handcue.app.reactions.compositing import compositor
from handcue.app.reactions.compositing.compositor import Compositor
from handcue.app.reactions.layer import render_layer
from handcue.app.reactions.overlay import Burst, Overlay
from handcue.app.sources.frame import i420_planes

WIDTH, HEIGHT, RADIUS = 640, 360, 90
ROWS, COLUMNS = np.mgrid[:HEIGHT, :WIDTH]
CHECKS = ((ROWS // 4 + COLUMNS // 4) % 2 * 70).astype(np.uint8)[..., None]


class SeesRed:
    def __init__(self):
        self.calls, self.fault = 0, None

    def logits(self, frame_bgr):
        self.calls += 1
        if self.fault:
            raise self.fault
        blue, _, red = cv2.split(cv2.resize(frame_bgr, (128, 80), interpolation=cv2.INTER_AREA).astype(np.float32))
        return (red - blue - 60) / 10


@pytest.fixture
def segmenter(monkeypatch):
    monkeypatch.setattr(compositor, "Segmenter", lambda: made)
    return (made := SeesRed())


@pytest.fixture
def errors():
    return []


@pytest.fixture
def loaded(segmenter, errors):
    (made := Compositor(errors.append)).load()
    return made


def outside(x):
    """How far each pixel is from the person's edge."""
    return np.hypot(COLUMNS - x, ROWS - 250) - RADIUS


def shown(one, x=320, seconds=0, blur=True, behind=None):
    """A finely checked person in a finely checked room."""
    picture = np.where(outside(x)[..., None] < 0, (30, 30, 150), (100, 100, 100)).astype(np.uint8) + CHECKS
    one.compose(i420_planes(i420 := cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420)), behind, blur, seconds)
    return cv2.cvtColor(i420, cv2.COLOR_YUV2BGR_I420)


def sharp(picture):
    return np.abs(np.diff(picture[..., 1].astype(int), axis=1, append=picture[:, -1:, 1])) > 25


def test_the_room_is_blurred_with_no_halo_and_the_person_is_untouched(loaded):
    picture, plain = shown(loaded), shown(loaded, blur=False)
    assert not sharp(picture)[outside(320) > 4].any()
    assert (picture == plain)[outside(320) < -8].all()
    assert np.ptp(picture[outside(320) > 6].astype(int), axis=1).max() < 8  # the room stays grey


@pytest.mark.parametrize("step", [1, 3, 12, 60])
def test_no_sharp_room_trails_a_person_who_moves(loaded, step):
    for number in range(8):
        picture = shown(loaded, x := 100 + number * step, number / 30)
        assert not sharp(picture)[outside(x) > 6].any() and sharp(picture)[outside(x) < -8].any()


def test_all_is_blurred_before_the_segmenter_is_loaded_and_while_it_fails(segmenter, errors):
    one = Compositor(errors.append)
    assert not sharp(shown(one)).any()
    one.load()
    assert sharp(shown(one)).any()
    segmenter.fault = RuntimeError("out of memory")
    assert not any(sharp(shown(one, x, 0.1)).any() for x in (200, 320))
    assert len(errors) == 1 and "out of memory" in errors[0]
    segmenter.fault = None
    assert sharp(shown(one, 200, 0.2)).any()


def test_the_segmenter_runs_seldom_for_a_still_picture_and_never_unasked(loaded, segmenter):
    shown(loaded, blur=False)
    assert segmenter.calls == 0
    for number in range(30):
        shown(loaded, seconds=number / 30)
    assert 2 <= segmenter.calls <= 4


def test_the_room_dims_and_the_person_stays_lit_with_a_coloured_edge(loaded, qapp):
    behind = render_layer(Overlay((Burst("🤘", "lasers", 0),)), (WIDTH, HEIGHT), 2, behind=True)
    picture, plain = (shown(loaded, blur=False, behind=layer).astype(int) for layer in (behind, None))
    assert np.median(picture[outside(320) > 8]) < 0.4 * np.median(plain[outside(320) > 8])
    assert np.abs(picture - plain)[outside(320) < -30].max() <= 1
    edge = (outside(320) > -10) & (outside(320) < -5) & (ROWS < 220)
    assert (picture - plain)[edge][:, 0].mean() > 5  # the blue of the beams


@pytest.mark.parametrize("size_wh", [(2, 2), (6, 400), (400, 6), (362, 642), (1920, 1080)])
def test_any_size_will_do_and_an_empty_room_is_all_blurred(loaded, errors, qapp, size_wh):
    width, height = size_wh
    shown(loaded)
    planes = i420_planes(i420 := np.full((height * 3 // 2, width), 128, np.uint8))
    planes[0][::2] = 200
    behind = render_layer(Overlay((Burst("🎈", "balloons", 0),)), size_wh, 0.3, behind=True)
    loaded.compose(planes, behind, True, 0.01)
    assert not errors and (height < 100 or np.abs(np.diff(i420[:height].astype(int), axis=0)).mean() < 10)
