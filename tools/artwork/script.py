"""What happens in the demo, step by step."""

from dataclasses import dataclass

from figure import Figure

HOST = Figure(skin="#d9a07c", lips="#b85c58", hair="#3a2419", sweater="#2f7580", has_long_hair=True, build=1)
GUEST = Figure(skin="#a06a49", lips="#87493f", hair="#1d1715", sweater="#424f7d", has_long_hair=False, build=1.08)


@dataclass(frozen=True)
class Step:
    caption: str
    seconds: float  # until the next step
    host: tuple[str, str] = ("", "")  # the poses of the hands on the picture's left and right
    guest: tuple[str, str] = ("", "")
    fires: tuple[tuple[str, int], ...] = ()  # each gesture and its number of hands
    smile: float = 0.9


def _one(caption: str, pose: str, seconds: float = 3.0) -> Step:
    return Step(caption, seconds, (pose, ""), fires=((pose, 1),))


def _both(caption: str, pose: str, smile: float = 1) -> Step:
    return Step(caption, 5.2, (pose, pose), fires=((pose, 2),), smile=smile)


_RAISE = (("hand_raise", 1),)
ALONE = (
    Step("A drawn video, watched by the real models", 1.5, smile=0.4),
    _one("Hold a thumb up for a moment", "thumb_up"),
    Step("A hand on the chin is no gesture", 3.0, ("thinking", ""), smile=0),
    _one("An OK sign", "ok"),
    Step("Talking with your hands sends nothing", 3.4, ("talking", "talking"), smile=0.6),
    _both("Two thumbs up: fireworks", "thumb_up"),
    _both("Two thumbs down: rain", "thumb_down", smile=-0.7),
    Step("Counting to three is not a peace sign", 3.0, ("three", ""), smile=0.4),
    _both("Two peace signs: confetti", "peace"),
    _both("Two rock signs: lasers", "rock"),
)
JOINING = Step("A colleague joins", 2.4)
TOGETHER = (
    Step("Wave hello", 4.2, ("wave", ""), fires=(("wave", 1),)),
    Step("A raised hand stays by its owner's head", 3.8, guest=("", "hand_raise"), fires=_RAISE, smile=0.4),
    Step("Raised hands are numbered in order", 3.8, ("hand_raise", ""), fires=_RAISE, smile=0.4),
    Step(
        "A thumb each is two reactions, not fireworks", 3.6, ("thumb_up", ""), ("", "thumb_up"), (("thumb_up", 1),) * 2
    ),
    Step("Raise it again to lower it", 3.8, ("hand_raise", ""), ("", "hand_raise"), _RAISE * 2, smile=0.4),
)
LEAVING = Step("Now try it with your own camera", 2.4)
SCRIPT = (*ALONE, JOINING, *TOGETHER, LEAVING)
