import numpy as np
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontDatabase, QPainter

from handcue.app.reactions.effects import EFFECTS, effect_for
from handcue.app.reactions.effects.effect import Effect
from handcue.app.reactions.overlay import Badge, Burst, Head, Overlay
from handcue.app.reactions.renderer import paint_overlay, paint_preview
from handcue.app.reactions.shapes import Wash
from handcue.app.reactions.textures import blank, pixels
from handcue.inference.geometry import Box

pytestmark = pytest.mark.usefixtures("qapp")
every_effect = pytest.mark.parametrize("name", EFFECTS)
HEADS = Box(0.25, 0.2, 0.41, 0.58), Box(0.62, 0.15, 0.78, 0.53)
HAND = Box(0.08, 0.4, 0.22, 0.7)


def playing(name, seed=1, **fields):
    return Overlay((Burst("👍", name, 0, seed, HAND, tuple(map(Head, HEADS))),), **fields)


def painted(overlay, seconds, sides, mirrored=False, size_hw=(180, 320), colour=Qt.GlobalColor.transparent):
    (image := blank(*size_hw[::-1])).fill(colour)
    with QPainter(image) as painter:
        for behind in sides:
            paint_overlay(painter, QRectF(image.rect()), overlay, seconds, mirrored, behind)
    return pixels(image).copy()


def picture(overlay, seconds, level=128, size_hw=(180, 320)):
    """Of an empty room."""
    return painted(overlay, seconds, (True, False), size_hw=size_hw, colour=QColor(level, level, level))[..., :3]


def layer(overlay, seconds, mirrored=False):
    return painted(overlay, seconds, (True, False), mirrored)


def face(pixels, head):
    """The middle of a head's box, from the brows to the mouth."""
    (x, y), (height, width) = head.centre, pixels.shape[:2]
    x0, y0, x1, y1 = np.multiply(Box.around(x, y, head.width / 2, head.height / 2), (width, height) * 2).astype(int)
    return pixels[y0:y1, x0:x1]


def most_flashes_a_second(frames, rate=30):
    """By WCAG 2.3.1: a flash is two opposing changes of 0.1 in the luminance of an area. Ours are smaller than its."""
    light = np.array([(frame / 255) ** 2.2 @ (0.07, 0.72, 0.21) for frame in frames])
    areas = light.reshape(len(light), 6, light.shape[1] // 6, 8, -1).mean((2, 4)).reshape(len(light), -1)
    changes, extreme, direction = np.zeros(areas.shape), areas[0], np.zeros(areas.shape[1])
    for number, now in enumerate(areas):
        turned = (np.abs(now - extreme) >= 0.1) & (np.sign(now - extreme) != direction)
        changes[number], direction = turned, np.where(turned, np.sign(now - extreme), direction)
        extreme = np.where((now - extreme) * direction > 0, now, extreme)
    return max(changes[start : start + rate].sum(0).max() for start in range(len(changes))) / 2


def film(overlay_at, seconds, level):
    return [picture(overlay_at(at), at, level, (72, 128)) for at in np.arange(0, seconds, 1 / 30).tolist()]


@every_effect
def test_an_effect_depends_on_time_and_seed_alone(name):
    first = picture(playing(name), 0.9)
    assert (picture(playing(name), 1.3) != first).any() and (picture(playing(name, seed=2), 0.9) != first).any()
    assert (picture(playing(name), 0.9) == first).all()


@every_effect
def test_an_effect_comes_and_goes_softly(name):
    length = EFFECTS[name].seconds
    assert layer(playing(name), length / 2)[..., 3].max() == 255
    assert max(layer(playing(name), seconds)[..., 3].max() for seconds in (0.02, length - 0.02)) < 30
    assert not playing(name).is_visible(length)


@every_effect
def test_reduced_motion_stands_still_and_still_shows_the_effect(name):
    still = playing(name, reduce_motion=True)
    assert (layer(still, 0.4) == layer(still, 1.8)).all()
    emoji_alone = layer(playing("pop", reduce_motion=True), 1)[..., 3].sum()
    assert name == "pop" or layer(still, 1)[..., 3].sum() > 1.5 * emoji_alone


@every_effect
def test_faces_stay_clear(name):
    for seed, seconds in enumerate(np.arange(0.1, EFFECTS[name].seconds, 0.1).tolist()):
        alpha = painted(playing(name, seed % 4), seconds, [False])[..., 3]
        assert max((face(alpha, head) > 128).mean() for head in HEADS) < 0.25, seconds


@every_effect
@pytest.mark.parametrize("level", [20, 230])
def test_nothing_flashes_more_than_three_times_a_second(name, level):
    assert most_flashes_a_second(film(lambda _: playing(name), EFFECTS[name].seconds, level)) <= 3


@every_effect
def test_an_effect_says_whether_it_has_depth(name):
    is_behind = any(painted(playing(name), seconds, [True]).any() for seconds in (0.5, 1.5, 2.5))
    assert is_behind == playing(name).has_depth(1) == (name not in ("pop", "hearts"))


@pytest.mark.parametrize("name", ["fireworks", "lasers", "rain", "balloons", "confetti"])
def test_only_balloons_and_confetti_also_pass_before_people(name):
    front, emoji = (painted(playing(one), 1.8, [False])[..., 3].sum() for one in (name, "pop"))
    assert (front > 1.1 * emoji) == (name in ("balloons", "confetti"))


@pytest.mark.parametrize("name", ["fireworks", "lasers", "rain"])
def test_an_effect_follows_a_head_that_moves(name):
    burst = Burst("👍", name, 0, 1, HAND, (Head(HEADS[0], 1),))
    still, moved = (Overlay((one,)) for one in (burst, burst.following({1: HEADS[1]}, 1)))
    for seconds, differs in ((1, False), (1.6, True)):
        assert (painted(still, seconds, [True]) != painted(moved, seconds, [True])).any() == differs


def test_a_hammered_palette_does_not_flash():
    overlay = Overlay()

    def hammered(seconds):
        nonlocal overlay
        if (number := round(seconds * 30)) % 4 == 0:
            overlay = overlay.with_burst(Burst("🎆", "fireworks", seconds, number))
        return overlay

    assert most_flashes_a_second(film(hammered, 4, 230)) <= 3


def test_a_strobe_would_be_caught(monkeypatch):
    strobe = Effect("Strobe", "⚡", 2, 1, lambda stage, seconds: [Wash("black", int(seconds * 8) % 2)])
    monkeypatch.setitem(EFFECTS, "strobe", strobe)
    assert most_flashes_a_second(film(lambda _: playing("strobe"), 2, 230)) >= 4


def centre(pixels):
    rows, columns = np.nonzero(pixels[..., 3] > 200)
    return columns.mean() / 320, rows.mean() / 180


def test_a_pop_flies_from_its_hand_to_the_chest_and_is_moved_but_not_flipped_by_a_mirror():
    plain, mirrored = (layer(playing("pop"), 1.8, mirrored) for mirrored in (False, True))
    assert centre(layer(playing("pop"), 0.3)) == pytest.approx(HAND.centre, abs=0.04)
    assert centre(plain)[0] == pytest.approx(HEADS[0].centre[0], abs=0.03) and centre(plain)[1] > HEADS[0].y1 + 0.1
    assert centre(mirrored)[0] == pytest.approx(1 - centre(plain)[0], abs=0.02)
    assert np.abs(mirrored[:, ::-1].astype(int) - plain).max() > 200


def test_a_face_that_fills_the_picture_does_not_hide_the_reaction():
    close = Box(0.15, -0.1, 0.85, 1.1)
    alpha = layer(Overlay((Burst("👍", "pop", 0, 1, Box(0.4, 0.4, 0.6, 0.8), (Head(close),)),)), 1)[..., 3]
    assert (alpha == 255).sum() > 150 and not face(alpha, close).any()


def test_a_badge_is_below_its_head_and_numbered_when_there_are_several():
    first, second = (Badge("✋", 0, Head(head)) for head in HEADS)
    alone, both, swapped = (layer(Overlay(badges=badges), 5) for badges in ((first,), (first, second), (second, first)))
    assert HEADS[0].x0 < centre(alone)[0] < HEADS[0].x1 and centre(alone)[1] > HEADS[0].y1
    assert not any(face(both[..., 3], head).any() for head in HEADS)
    assert (alone != both)[:, :160].any()
    if not QFontDatabase.families():
        pytest.skip("Qt has no font here to draw the numbers in")
    assert (both != swapped)[:, :160].any()


@every_effect
@pytest.mark.parametrize("size_hw", [(1, 1), (320, 180), (90, 480)])
def test_any_shape_of_picture_will_do(name, size_hw):
    frame = picture(Overlay((Burst("👍", name, 0),)), 1.5, size_hw=size_hw)
    assert frame.size == 3 or (frame != 128).any()


def test_a_preview_loops_and_keeps_to_its_area():
    def preview(seconds):
        image = blank(200, 120)
        with QPainter(image) as painter:
            paint_preview(painter, QRectF(20, 10, 160, 90), "lasers", "🤘", seconds)
        return pixels(image).astype(int)

    assert preview(1)[..., 3].sum() == 255 * 160 * 90
    assert np.abs(preview(1) - preview(5.4)).mean() < 0.1 < np.abs(preview(1) - preview(2)).mean()


def test_two_hands_have_their_own_effects_unless_the_user_chose():
    defaults = [effect_for(gesture, 2, {}) for gesture in ("thumb_up", "thumb_down", "peace", "rock", "ok")]
    assert defaults == ["fireworks", "rain", "confetti", "lasers", "pop"]
    assert effect_for("thumb_up", 1, {}) == effect_for("thumb_up", 2, {"thumb_up": "pop"}) == "pop"
