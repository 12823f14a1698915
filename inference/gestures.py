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
GESTURES = tuple(EMOJI)
OFF_BY_DEFAULT = frozenset({"call", "fist", "l_shape"})
