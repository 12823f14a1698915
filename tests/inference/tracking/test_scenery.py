"""A picture of a hand never fires, whatever happens around it. A living hand does, however still it is."""

import cv2
import numpy as np
import pytest
from scenery import ROOM, filmed, fired, scene

POSTER = scene("peace", x=440, y=190)
BLURRED = cv2.resize(
    cv2.resize(POSTER, (8, 6), interpolation=cv2.INTER_AREA), (640, 360), interpolation=cv2.INTER_CUBIC
)


def moved(frame, x=0, y=0, degrees=0):
    affine = cv2.getRotationMatrix2D((320, 180), degrees, 1) + np.array([[0, 0, x], [0, 0, y]])
    return cv2.warpAffine(frame, affine, (640, 360), borderMode=cv2.BORDER_REPLICATE)


def behind_someone(x, frame=POSTER):
    return cv2.ellipse(frame.copy(), (x, 230), (110, 190), 0, 0, 360, (70, 50, 40), -1)


def lit(frame, light):
    return cv2.convertScaleAbs(frame, alpha=light)


PICTURES = {
    "shifted by a pixel": lambda: [POSTER] * 8 + [moved(POSTER, y=1)] * 12,
    "the lid is tilted": lambda: [POSTER] * 8 + [moved(POSTER, y=y) for y in np.linspace(0, 60, 22).clip(0, 30)],
    "the camera is knocked": lambda: [POSTER] * 8 + [moved(POSTER, 25, -40, 3)] * 12,
    "the desk shakes": lambda: [moved(POSTER, 2 * np.sin(n), 3 * np.cos(2 * n)) for n in range(25)],
    "panned into view": lambda: [moved(POSTER, x) for x in np.linspace(280, -280, 24).clip(0)],
    "slowly uncovered": lambda: [behind_someone(x) for x in np.linspace(440, -60, 30).clip(180).astype(int).tolist()],
    "uncovered at once": lambda: [behind_someone(440)] * 8 + [behind_someone(150)] * 14,
    "half the picture is uncovered": lambda: [np.hstack([POSTER[:, :300], BLURRED[::-1, 300:]])] * 8 + [POSTER] * 12,
    "someone walks past": lambda: [behind_someone(x) for x in range(100, 1100, 35)],
    "the light comes on": lambda: [POSTER * 0] * 3 + [POSTER // 8] * 3 + [POSTER] * 12,
    "the exposure drifts": lambda: [lit(POSTER, light) for light in np.linspace(0.6, 1.2, 20)],
    "the lens was covered": lambda: [POSTER] * 18 + [BLURRED] * 4 + [POSTER] * 12,
}
HANDS = {
    "it trembles": lambda: [scene("peace", x=200 + 1.5 * np.sin(n)) for n in range(12)],
    "it trembles on a shaking desk": lambda: [moved(scene("peace", x=200 + 4 * np.sin(n)), y=n % 2) for n in range(14)],
    "it sweeps before a panning camera": lambda: [
        moved(scene("peace", x=400 - 60 * min(n, 3)), x=8 * min(n, 3)) for n in range(14)
    ],
    "it rested, and then changed its pose": lambda: [scene("three")] * 17 + HANDS["it trembles"](),
    "it came in front of the room": lambda: [ROOM] * 6 + [scene("peace")] * 10,
    "it came with its person": lambda: [ROOM] * 4 + [
        scene("peace", x, room=behind_someone(x, ROOM)) for x in (110, 140, 170, *[200] * 12)
    ],
    "the picture is new": lambda: [BLURRED] * 6 + [moved(POSTER, np.sin(n / 3)) for n in range(10)],
    "the light fades in": lambda: [lit(ROOM if n < 9 else scene("peace"), 0.7 + n / 200) for n in range(20)],
}  # fmt: skip


@pytest.mark.parametrize("case", PICTURES)
def test_a_picture_on_the_wall_does_not_fire(recognizer, case):
    assert fired(recognizer, filmed(PICTURES[case]())) == []
    assert [hand.id for hand in recognizer.observation.hands if hand.tracker["peace"] > 0.5]  # though it is seen


@pytest.mark.parametrize("case", HANDS)
def test_a_living_hand_fires(recognizer, case):
    assert [one.gesture for one in fired(recognizer, filmed(HANDS[case]()))] == ["peace"]


def test_a_room_that_is_seen_anew_after_a_gap_is_no_new_picture(recognizer):
    frames = filmed([BLURRED] * 3 + [POSTER] * 12)
    assert not any(recognizer.feed(frame, n / 10 + 5 * (n >= 3)).reactions for n, frame in enumerate(frames))


def test_one_picture_that_is_played_as_a_stream_fires(recognizer):
    assert [one.gesture for one in fired(recognizer, [POSTER] * 30)] == ["peace"]


def test_a_picture_blocks_nothing_and_is_known_again_after_it_was_hidden(recognizer):
    shown = [scene("peace", x=170 + 2 * (n % 2), room=POSTER) for n in range(12)]
    (reaction,) = fired(recognizer, filmed([POSTER] * 18 + shown + [ROOM] * 18 + [POSTER] * 12))
    assert reaction.hands == 1 and reaction.box.centre[0] < 320


def test_a_track_that_slips_from_a_hand_onto_a_picture_does_not_bring_it_to_life(recognizer):
    passing = [scene("fist", x, 190, room=POSTER if x < 380 else ROOM) for x in range(200, 441, 40)]
    assert fired(recognizer, filmed([POSTER] * 18 + passing + passing[-1:] * 16 + [POSTER] * 12)) == []
