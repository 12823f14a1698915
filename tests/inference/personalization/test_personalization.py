import numpy as np
import pytest

from handcue.inference.personalization import personalization
from handcue.inference.personalization.personalization import Correction, Personalization, TaughtExample

NEAR = 0.9 * personalization.SAME_HAND_RADIUS
FAR = (personalization.SAME_HAND_RADIUS + personalization.CORRECTED_RADIUS) / 2


def at(distance):
    """A unit vector that lies so far from `at(0)`."""
    angle = 2 * np.arcsin(distance / 2)
    return np.array([np.cos(angle), np.sin(angle)])


VIEWS = np.stack([at(0)] * 2)


@pytest.mark.parametrize(
    ("misfire", "later", "distance", "is_vetoed"),
    [
        (0.62, 0.62, FAR, True),
        (0.62, 0.62, 1.1 * personalization.CORRECTED_RADIUS, False),
        (0.62, 0.98, FAR, False),  # the real gesture
        (0.98, 0.98, NEAR, True),  # the same poster
        (0.98, 0.98, FAR, False),  # another person's gesture,
        (0.98, 0.62, FAR, False),  # even a doubtful one
    ],
)
def test_how_far_a_correction_reaches(misfire, later, distance, is_vetoed):
    own = Personalization(corrections=[Correction("peace", misfire, VIEWS)])
    scores = own.apply({"peace": later, "rock": later}, at(distance), ())
    assert scores == {"peace": 0 if is_vetoed else later, "rock": later}


def test_a_taught_gesture_takes_the_place_of_what_it_passes_for():
    own, radius = Personalization([TaughtExample("three", "🎉", VIEWS)]), personalization.TAUGHT_RADIUS
    inside, outside = (own.apply({"peace": 0.9}, at(share * radius), ()) for share in (0.7, 1.3))
    assert inside["peace"] == 0 and inside["three"] > 0.9
    assert outside["peace"] == 0.9 and outside["three"] < 0.2
    assert own.apply({"peace": 0.9}, at(0), {"three"}) == {"peace": 0.9}
