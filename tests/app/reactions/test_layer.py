import cv2
import numpy as np
import pytest

from handcue.app.reactions.layer import render_layer
from handcue.app.reactions.overlay import Badge, Burst, Overlay
from handcue.app.reactions.renderer import paint_on_frame

pytestmark = pytest.mark.usefixtures("qapp")
WIDTH, HEIGHT = 642, 362


def planes_of(bgr, full_range, down):
    y, v, u = np.moveaxis(cv2.cvtColor(bgr, cv2.COLOR_BGR2YCrCb).astype(float), 2, 0)
    if not full_range:
        y, u, v = 16 + y * 219 / 255, 128 + (u - 128) * 224 / 255, 128 + (v - 128) * 224 / 255
    return [plane.round().astype(np.uint8) for plane in (y, u[::down, ::2], v[::down, ::2])]


@pytest.mark.parametrize("effect", ["pop", "hearts", "confetti", "lasers"])
@pytest.mark.parametrize(("full_range", "down"), [(False, 2), (True, 2), (True, 1)])
def test_a_layer_on_yuv_looks_like_painting_on_the_picture(effect, full_range, down):
    overlay, bgr = Overlay((Burst("👍", effect, 0),)), np.full((HEIGHT, WIDTH, 3), (200, 120, 40), np.uint8)
    planes, before = planes_of(bgr, full_range, down), planes_of(bgr, full_range, down)
    render_layer(overlay, (WIDTH, HEIGHT), 1.5).lay_on_yuv(*planes, full_range)
    paint_on_frame(bgr, overlay, 1.5)
    for plane, plain, painted in zip(planes, before, planes_of(bgr, full_range, down), strict=True):
        assert cv2.absdiff(plane, painted).mean() < (0.04 if down == 2 else 0.2) * cv2.absdiff(plain, painted).mean()


def test_a_badge_touches_a_small_part_and_the_rest_keeps_its_values():
    layer = render_layer(Overlay(badges=(Badge("✋", 0),)), (WIDTH, HEIGHT), 9)
    height, width = layer.bgra.shape[:2]
    assert width * height < 0.05 * WIDTH * HEIGHT and not any(one % 2 for one in (layer.x, layer.y, width, height))
    before = planes_of(np.random.default_rng(0).integers(0, 256, (HEIGHT, WIDTH, 3), np.uint8), False, 2)
    layer.lay_on_yuv(*(planes := [plane.copy() for plane in before]))
    covered = np.zeros((HEIGHT, WIDTH), bool)
    covered[layer.y : layer.y + height, layer.x : layer.x + width] = layer.bgra[..., 3] > 0
    for plane, plain, step in zip(planes, before, (1, 2, 2), strict=True):
        assert (plane != plain).any() and (plane == plain)[~covered[::step, ::step]].all()


def test_there_is_no_layer_when_nothing_plays():
    assert render_layer(Overlay(), (WIDTH, HEIGHT), 0) is None
    assert render_layer(Overlay((Burst("👍", "rain", 0),)), (WIDTH, HEIGHT), 60) is None
