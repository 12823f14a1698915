"""The gestures and their emoji."""

NONE = "none"
NO_HAND = "no_hand"

EMOJI = {
    "thumb_up": "👍",
    "thumb_down": "👎",
    "hand_raise": "✋",
    "finger_raise": "✋",
    "peace": "✌️",
    "ok": "👌",
    "rock": "🤘",
    "call": "🤙",
    "fist": "✊",
    "l_shape": "👆",
}
GESTURES = tuple(EMOJI)  # the poses that the networks name

WAVE = "wave"
EMOJI[WAVE] = "👋"
SWING = "swing"  # to and fro, but not yet for long enough to be a wave

RAISES = frozenset({"hand_raise", "finger_raise"})
THUMBS = frozenset({"thumb_up", "thumb_down"})
TWO_HANDED = THUMBS | {"peace", "rock"}
LIKE_RESTING = frozenset({"thumb_up", "finger_raise"})  # what a hand that props a chin or a cheek passes for
OFF_BY_DEFAULT = frozenset({"call", "fist", "l_shape"})


def title(gesture: str) -> str:
    """A gesture's name as it is shown and spoken."""
    return {"ok": "OK", "l_shape": "L shape"}.get(gesture) or gesture.replace("_", " ").capitalize()
