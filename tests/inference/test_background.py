import cv2
import numpy as np
import pytest
from scenery import ROOM, scene

from handcue.inference.background import Background
from handcue.training.synthesis.drawn_hand import skin_colour

HAND = (scene("hand_raise", room=np.zeros_like(ROOM)).max(2) > 40)[..., None]


def filmed(picture, gain=1.0, seed=0):
    return (picture * gain + np.random.default_rng(seed).normal(0, 4, picture.shape)).clip(0, 255).astype(np.uint8)


@pytest.fixture
def background():
    return Background(tuple(filmed(ROOM, seed=seed) for seed in range(1, 5)))


@pytest.mark.parametrize("tone", [0, 0.5, 1])
@pytest.mark.parametrize("gain", [0.8, 1.2])
def test_any_skin_at_another_exposure_beside_its_shadow(background, tone, gain):
    shadowed = ROOM * np.where(np.roll(HAND, 120, axis=1), 0.72, 1)
    silhouette = background.subtract(filmed(np.where(HAND, skin_colour(tone), shadowed), gain))
    found = cv2.resize(silhouette.mask, ROOM.shape[1::-1])[..., None] > 127
    assert (found & HAND).sum() / (found | HAND).sum() > 0.9 and not silhouette.camera_moved


def test_a_still_hand_does_not_fade(background):
    frame = filmed(scene("peace"))
    first, *_, last = (background.subtract(frame).mask for _ in range(200))
    assert first.any() and np.array_equal(first, last)


def test_an_empty_room_is_black(background):
    assert not background.subtract(filmed(ROOM, 1.1)).mask.any()


def test_a_moved_camera_is_noticed(background):
    assert background.subtract(filmed(np.roll(ROOM, 14, axis=1))).camera_moved
