"""The effects. To add one, write a file like `pop.py` and list it here."""

from collections.abc import Mapping

from handcue.app.reactions.effects.balloons import BALLOONS
from handcue.app.reactions.effects.confetti import CONFETTI
from handcue.app.reactions.effects.fireworks import FIREWORKS
from handcue.app.reactions.effects.hearts import HEARTS
from handcue.app.reactions.effects.lasers import LASERS
from handcue.app.reactions.effects.pop import POP
from handcue.app.reactions.effects.rain import RAIN

EFFECTS = {
    "pop": POP,
    "hearts": HEARTS,
    "balloons": BALLOONS,
    "confetti": CONFETTI,
    "fireworks": FIREWORKS,
    "rain": RAIN,
    "lasers": LASERS,
}
_OF_TWO_HANDS = {"thumb_up": "fireworks", "thumb_down": "rain", "peace": "confetti", "rock": "lasers"}
_OF_EMOJI = {"❤️": "hearts", "🎈": "balloons", "🎉": "confetti", "🎆": "fireworks", "🌧️": "rain"}


def effect_for(gesture: str, hands: int, chosen: Mapping[str, str]) -> str:
    """The name of the effect that the user chose for this number of hands, or else of the default."""
    names = chosen.get(gesture), _OF_TWO_HANDS.get(gesture) if hands == 2 else None
    return next((name for name in names if name in EFFECTS), "pop")


def effect_of_emoji(emoji: str) -> str:
    """The name of the effect of an emoji that is sent without a gesture."""
    return effect_for(emoji, 1, _OF_EMOJI)
