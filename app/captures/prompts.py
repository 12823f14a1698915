"""The list of what a guided round asks for. Testers write their own in the same form."""

import re
from typing import NamedTuple

from handcue.inference import HandcueError
from handcue.inference.captures.capture import MAX_TEXT, clean_label
from handcue.inference.gestures import EMOJI, NONE

MAX_PROMPTS = 500

EVERYDAY = """\
Rest your chin on your hand
Drink from a cup
Point at the screen
Hold a phone to your ear
Look at your phone
Count three, then four, on your fingers
Scratch your head
Touch your nose, or adjust your glasses
Clasp your hands
Hold a pen
Talk with your hands
Cover a yawn
"""
GESTURES = """\
Give a thumb up = thumb_up
Give a thumb down = thumb_down
Raise your open hand = hand_raise
Raise one finger = finger_raise
Make a peace sign = peace
Make an OK sign = ok
Make the rock sign = rock
"""
LISTS = {"Everyday acts": EVERYDAY, "Gestures": GESTURES, "Both": EVERYDAY + GESTURES}

_GESTURE_WORDS = re.compile(
    r"\b(thumbs? ?(up|down)|(dis)?like$|peace|victory|ok|okay|rock|wav(e|ing)|fist|palm|l shape|call me|stop"
    r"|raised? .*(hand|finger)|(hand|finger) (raised?|up))\b"
)


class Prompt(NamedTuple):
    text: str
    label: str


def names_a_gesture(text: str) -> bool:
    """Whether a label or a sentence reads as one of the built-in gestures."""
    return text in EMOJI or bool(_GESTURE_WORDS.search(re.sub(r"[\W_]+", " ", text.lower()).strip()))


def _parse_line(line: str) -> Prompt:
    text, has_label, label = (part.strip() for part in line.partition("="))
    if len(text) > MAX_TEXT:
        raise HandcueError(f"it is longer than the limit of {MAX_TEXT} characters")
    if has_label and not (text and label):
        raise HandcueError("write the prompt before the = sign, and its label after it")
    if has_label:
        return Prompt(text, clean_label(label))
    if (name := re.sub(r"[\s-]+", "_", text.lower())) in EMOJI:
        return Prompt(text, name)
    if meant := [name for name, emoji in EMOJI.items() if text[0] == emoji[0] and len(text) <= 2]:  # and a skin tone
        return Prompt(text, meant[0])
    if names_a_gesture(text):
        raise HandcueError(f"“{text}” may be a gesture. End it with its label, such as “= thumb_up”, or with “= none”")
    return Prompt(text, NONE)


def parse_prompts(text: str) -> list[Prompt]:
    """One prompt a line, with `= label` after it unless it is a negative. A line that starts with # is a comment."""
    prompts = []
    for number, line in enumerate(text.splitlines(), 1):
        if (line := line.strip()) and not line.startswith("#"):
            try:
                prompts.append(_parse_line(line))
            except HandcueError as error:
                raise HandcueError(f"Line {number}: {error}") from error
    if not 0 < len(prompts) <= MAX_PROMPTS:
        raise HandcueError(f"A list needs from 1 to {MAX_PROMPTS} prompts, one on each line")
    return prompts
