"""The list of emoji, with their names and skin tones. Its tables take 11 MB, so they load when first needed."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from emoji_data_python import EmojiChar

PALETTE = ("❤️", "👏", "😂", "🎉", "👍", "😮", "🤔", "🙏", "🔥", "🎈")
SKIN_TONES = ("Yellow", "Light", "Medium-light", "Medium", "Medium-dark", "Dark")
_MODIFIERS = ("1F3FB", "1F3FC", "1F3FD", "1F3FE", "1F3FF")
_EMOJI_STYLE = "\ufe0f"  # invisible, and often left out when an emoji is typed


@dataclass(frozen=True)
class Emoji:
    text: str
    name: str
    keywords: str
    variants: tuple[str, ...]  # one for each skin tone after yellow, or none

    def toned(self, tone: int) -> str:
        """`tone` is an index of SKIN_TONES."""
        return self.variants[tone - 1] if tone and self.variants else self.text


def name_of(emoji: str) -> str:
    """Such as "red heart". Other text is its own name."""
    from emoji import EMOJI_DATA

    known = EMOJI_DATA.get(emoji)
    return known["en"].strip(":").replace("_", " ") if known else emoji


def search(text: str = "") -> list[Emoji]:
    """The emoji that match every word, in Unicode's order. An emoji finds itself."""
    if full := qualified(text.strip()):
        return [one for one in _catalogue() if full == one.text or full in one.variants]
    words = text.casefold().replace(":", " ").replace("_", " ").split()
    return [one for one in _catalogue() if all(word in one.keywords for word in words)]


def qualified(text: str) -> str | None:
    """The standard spelling of one emoji, or None if the text is anything else."""
    return _spellings().get(text.replace(_EMOJI_STYLE, ""))


@cache
def _spellings() -> dict[str, str]:
    from emoji_data_python import emoji_data

    forms = (form.char for one in emoji_data for form in (one, *one.skin_variations.values()))
    return {form.replace(_EMOJI_STYLE, ""): form for form in forms}


@cache
def _catalogue() -> list[Emoji]:
    from emoji_data_python import emoji_data

    return [_entry(one) for one in sorted(emoji_data, key=lambda one: one.sort_order) if one.category != "Component"]


def _entry(one: "EmojiChar") -> Emoji:
    name, tones = name_of(one.char), one.skin_variations
    keywords = " ".join([name, *one.short_names]).casefold().replace("_", " ")
    variants = tuple((tones.get(code) or tones[f"{code}-{code}"]).char for code in _MODIFIERS if tones)
    return Emoji(one.char, name, keywords, variants)
