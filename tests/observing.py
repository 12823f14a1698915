"""Made-up observations, for the tests of the decision."""

from handcue.inference import Box, Options, Person
from handcue.inference.decision.decider import Rules, decide
from handcue.inference.decision.trigger import Trigger
from handcue.inference.gestures import GESTURES, NO_HAND, NONE
from handcue.inference.observation import HandObservation, Observation

SIZE_WH = (1280, 720)
NEAR, BESIDE, FAR = (
    Person(1, Box.around(300, 260, 140, 140)),
    Person(2, Box.around(900, 260, 130, 130)),
    Person(3, Box.around(1000, 160, 50, 50)),
)


def said(pose, score=0.97):
    return dict.fromkeys((NO_HAND, *GESTURES), 0.0) | {NONE: 1 - score, pose: score}


def hand(pose="thumb_up", x=120, y=380, side=170, key=1, score=0.97, **changed):
    """Alive, held and verified, unless changed."""
    poses = said(pose, score)
    usual = {"cnn3d": poses, "movement": {"held": 1.0}, "verifier": (poses,)}
    return HandObservation(key, Box.around(x, y, side, side), ((x, y),) * 21, poses, **usual | changed)


def look(hands, people=(), **options):
    return decide(Observation(0, SIZE_WH, tuple(hands), tuple(people)), Rules(Options(**options)), None)


def play(steps, people=(), arms=(), **options):
    """Each step is the hands of one frame, at ten a second. Gives each reaction's step and gesture."""
    rules, trigger = Rules(Options(**options)), Trigger()
    seen = [Observation(n / 10, SIZE_WH, tuple(hands), tuple(people), tuple(arms)) for n, hands in enumerate(steps)]
    return [(n, one.gesture) for n, each in enumerate(seen) for one in decide(each, rules, trigger).reactions]
