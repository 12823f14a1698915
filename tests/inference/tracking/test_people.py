import cv2
import numpy as np
from scenery import ROOM

from handcue.inference import Box
from handcue.inference.models.finder import Found, Peak
from handcue.inference.tracking.people import People
from handcue.inference.tracking.tracks import Locator, Tracks


def ids_after(people, seconds, *heads, has_gone=False):
    people.update([Peak(Box.around(x, 100, side, side), 0.9) for x, side in heads], seconds, lambda _: has_gone)
    return [person.id for person in people.in_view]


def test_a_person_keeps_their_number_through_a_hidden_face_and_loses_it_when_gone():
    people = People()
    assert ids_after(people, 0, (100, 60), (500, 100)) == [2, 1]
    assert ids_after(people, 3, (520, 100)) == [2, 1]
    assert ids_after(people, 4, (520, 100), has_gone=True) == [2]
    assert ids_after(people, 6, (520, 100), (130, 60)) == [2, 1]
    assert ids_after(people, 20, (130, 60)) == [3]


def test_the_only_person_stays_in_view_while_turned_away():
    people = People()
    assert ids_after(people, 0, (100, 60)) == ids_after(people, 3, has_gone=True) == [1]
    assert ids_after(people, 12, has_gone=True) == []


def test_neighbours_do_not_take_turns_as_the_nearest():
    people = People()
    assert ids_after(people, 0, (100, 100), (500, 98)) == ids_after(people, 1, (100, 98), (500, 104)) == [1, 2]
    assert ids_after(people, 2, (100, 98), (500, 140)) == [2, 1]


def test_the_nearest_four_are_kept_and_each_once():
    assert ids_after(People(), 0, *((200 * n, 40 + 10 * n) for n in range(6))) == [6, 5, 4, 3]
    assert ids_after(People(), 0, (100, 60), (105, 62)) == [1]


def find_black_squares(frame, region=None, zoom=1):
    x0, y0, x1, y1 = map(int, region or (0, 0, 640, 360))
    stats = cv2.connectedComponentsWithStats((frame[y0:y1, x0:x1, 0] == 0).view(np.uint8))[2][1:].tolist()
    return Found([], [Peak(Box(x0 + x, y0 + y, x0 + x + w, y0 + y + h), 0.9) for x, y, w, h, _ in stats])


def heads_in(steps):
    """Each step is the heads' places and sizes. Gives those that are in view after each."""
    locator, seen = Locator(), []
    locator.finder.find, tracks = find_black_squares, Tracks(locator)
    for number, heads in enumerate(steps):
        frame = ROOM.copy()
        for x, side in heads:
            frame[60 : 60 + side, x : x + side] = 0
        seen.append([(one.head.x0, one.head.side) for one in tracks.update(frame, number / 10).people])
    return seen


def test_the_user_is_nearest_again_as_soon_as_a_visitor_has_left_or_they_have_changed_seats():
    user, visitor, elsewhere = (100, 80), (480, 160), (400, 70)
    seen = heads_in([[user]] * 5 + [[user, visitor]] * 5 + [[user]] * 5 + [[elsewhere]] * 5)
    assert (seen[9], seen[14], seen[19]) == ([visitor, user], [user], [elsewhere])


def test_a_head_is_followed_as_its_person_walks():
    steps = [[(60 + 15 * n, 150)] for n in range(25)]
    assert all(abs(seen[0] - true[0]) <= 30 for (seen,), (true,) in zip(heads_in(steps), steps, strict=True))
