"""The poses that the networks tell apart, and their names in the data that trains the shipped models."""

from functools import cache

import numpy as np

from handcue.inference.gestures import GESTURES, NO_HAND, NONE

# Look-alikes are classes of their own: they are learned better than one broad "none". New ones go last, so that an
# older model's weights still fit.
LOOK_ALIKES = (
    "idle", "mute", "three", "three2", "four", "two_up", "two_up_inverted", "stop_inverted", "thumb_side", "point",
    "crossed", "little_finger", "last_three", "touching", "picture",
)  # fmt: skip
POSES = (NO_HAND, *GESTURES, *LOOK_ALIKES)
OUTPUTS = (NO_HAND, *GESTURES, NONE)  # what an exported model scores
UNKNOWN = "hand"
CURLED = "curled"  # a closed hand from any side
TOUCHING, PICTURE = "touching", "picture"  # a hand that touches the other; a hand in a picture on the wall

_ALIASES = {
    "thumb_up": "like thumbs_up thumbup thumbsup",
    "thumb_down": "dislike thumbs_down thumbdown thumbsdown",
    "hand_raise": "palm stop digit_5 open_palm",
    "finger_raise": "one digit_1",
    "peace": "peace_inverted asl_v digit_2 victory",
    "ok": "digit_9 okay",
    "rock": "ily",
    "fist": "asl_a asl_s",
    "l_shape": "thumb_index asl_l l",
    "three": "digit_6 asl_w",
    "three2": "digit_3",
    "four": "digit_4",
    "two_up": "asl_u",
    "crossed": "asl_r",
    "little_finger": "asl_i",
    "idle": "grabbing grip digit_0 digit_7 digit_8 asl_c asl_o asl_x",
    NONE: "no_gesture other",
    UNKNOWN: "signing " + " ".join(f"asl_{letter}" for letter in "bdefghjkmnpqtyz"),
}
POSE_NAMES = {name: name for name in (*POSES, NONE, UNKNOWN) if name not in (TOUCHING, PICTURE)} | {
    alias: name for name, aliases in _ALIASES.items() for alias in aliases.split()
}


def gesture_of(pose: str) -> str:
    return pose if pose in GESTURES else NONE


@cache
def possible(pose: str) -> np.ndarray:
    """Which of POSES a sample may show. An uncertain sample is scored on their sum."""
    names = {NONE: LOOK_ALIKES[:-1], UNKNOWN: POSES[1:-1], CURLED: ("fist", "idle")}.get(pose, (pose,))
    return np.array([name in names for name in POSES])


def poses_to_outputs() -> np.ndarray:
    """The matrix that sums probabilities of POSES into those of OUTPUTS."""
    return np.eye(len(OUTPUTS), dtype=np.float32)[[OUTPUTS.index(p if p in OUTPUTS else NONE) for p in POSES]]
