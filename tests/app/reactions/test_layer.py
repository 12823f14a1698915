import cv2
import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from handcue.app.reactions.effects import EFFECTS
from handcue.app.reactions.layer import render_layer
from handcue.app.reactions.overlay import Badge, Burst, Overlay
from handcue.app.reactions.renderer import paint_overlay

pytestmark = pytest.mark.usefixtures("qapp")
WIDTH, HEIGHT = 642, 362


def planes_of(bgr):
    yuv = cv2.cvtColor(bgr, cv2.COLOR_BGR2YUV_I420)
    return [yuv[:HEIGHT], *yuv[HEIGHT:].reshape(2, HEIGHT // 2, WIDTH // 2)]


@pytest.mark.parametrize("effect", EFFECTS)
@pytest.mark.parametrize("seconds", [0.25, 1.5])
def test_a_layer_on_yuv_looks_like_painting_on_the_picture(effect, seconds):
    overlay, bgr = Overlay((Burst("👍", effect, 0),)), np.full((HEIGHT, WIDTH, 3), (200, 120, 40), np.uint8)
    planes, before = planes_of(bgr), planes_of(bgr)
    image = QImage(bgr.data, WIDTH, HEIGHT, 3 * WIDTH, QImage.Format.Format_BGR888)
    for behind in (True, False):
        if layer := render_layer(overlay, (WIDTH, HEIGHT), seconds, behind):
            layer.lay_on_yuv(*planes)
        with QPainter(image) as painter:
            paint_overlay(painter, QRectF(image.rect()), overlay, seconds, False, behind)
    for plane, plain, painted in zip(planes, before, planes_of(bgr), strict=True):
        assert cv2.absdiff(plane, painted).mean() < 0.1 * cv2.absdiff(plain, painted).mean()


def test_a_badge_touches_a_small_part_and_the_rest_keeps_its_values():
    layer = render_layer(Overlay(badges=(Badge("✋", 0),)), (WIDTH, HEIGHT), 9)
    height, width = layer.planes[0].shape
    assert width * height < 0.05 * WIDTH * HEIGHT and not any(one % 2 for one in (layer.x, layer.y, width, height))
    before = planes_of(np.random.default_rng(0).integers(0, 256, (HEIGHT, WIDTH, 3), np.uint8))
    layer.lay_on_yuv(*(planes := [plane.copy() for plane in before]))
    covered = np.zeros((HEIGHT, WIDTH), bool)
    covered[layer.y : layer.y + height, layer.x : layer.x + width] = layer.clear[0] < 255
    for plane, plain, step in zip(planes, before, (1, 2, 2), strict=True):
        assert (plane != plain).any() and (plane == plain)[~covered[::step, ::step]].all()


def test_there_is_no_layer_when_nothing_plays():
    assert render_layer(Overlay(), (WIDTH, HEIGHT), 0) is None
    assert render_layer(Overlay((Burst("👍", "rain", 0),)), (WIDTH, HEIGHT), 60) is None
