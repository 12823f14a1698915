import numpy as np
from scenery import ROOM, filmed, scene

from handcue.inference import Box
from handcue.inference.tracking.motion_gate import MotionGate
from handcue.inference.tracking.room import Room

HAND = Box(160, 150, 240, 270)


def searches(frames, hands=()):
    """By frame: "whole", or the region."""
    gate, found = MotionGate(room := Room()), {}
    for number, frame in enumerate(frames):
        room.update(frame, number / 10)
        found[number] = "whole" if gate.wants_whole() else gate.region(list(hands))
    return {number: where for number, where in found.items() if where}


def test_a_still_room_is_searched_only_whole_and_seldom():
    assert searches(filmed([ROOM] * 40)) == {0: "whole", 30: "whole"}


def test_a_shirt_that_sways_is_searched_seldom_and_a_new_thing_at_once():
    def frame(n):
        shown = ROOM.copy()
        shown[100:300, 400:600] = (np.arange(200) // 10 + n)[:, None] % 2 * 200
        return shown

    found = searches([frame(n) for n in range(25)] + [scene("peace", room=frame(0))])
    assert len(found) == 4 and found[25].overlap(HAND) > 0.99


def test_a_known_hand_is_no_reason_to_search():
    frames = [scene("peace", x=200 + 12 * (n % 3)) for n in range(20)]
    assert len(searches(frames)) > 1 == len(searches(frames, [Box.around(210, 260, 220, 220)]))
