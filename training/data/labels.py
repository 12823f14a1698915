"""What each label in a data set stands for. A label that is not understood never becomes a negative by itself."""

import difflib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache

from handcue.inference.errors import HandcueError
from handcue.inference.gestures import EMOJI, NO_HAND, NONE, WAVE
from handcue.training.data.poses import POSE_NAMES, UNKNOWN, gesture_of

SKIP = "skip"  # the file is left out
MAX_NAMED = 12  # in one message

# Beyond the names in the shipped models' data: MediaPipe's, HaGRID v2's, Jester's, and the usual ones.
_SPELLINGS = {
    "thumb_up": "+1 👍",
    "thumb_down": "👎",
    "hand_raise": "raised_hand raise_hand hand_raised hand_up open_hand stop_sign high_five five",
    "finger_raise": "pointing_up point_up raised_finger index_up",
    "peace": "peace_sign v_sign victory_sign",
    "ok": "ok_sign ok_hand",
    "rock": "i_love_you love_you rock_on horns",
    "call": "call_me shaka",
    "fist": "closed_fist",
    WAVE: "wave waves waving shaking_hand",
    NONE: "negative negatives neutral nothing background others doing_other_things three3 three_gun little_finger "
    "middle_finger holy timeout xsign hand_heart hand_heart2 take_picture",
    UNKNOWN: "hands thumb_index2",
}
_SPLIT = r"(?:train(?:ing)?|val(?:id(?:ation)?)?|test(?:ing)?)"
_DECORATION = re.compile(rf"^(?:(?:\d+|{_SPLIT})[\s._-]+)+|[\s._-]+(?:\(?\d+\)?|{_SPLIT})$", re.IGNORECASE)


def _plain(label: str) -> str:
    """One key for labels that differ in letter case, separators or the encoding of accents."""
    return re.sub(r"[\s._-]+", "", unicodedata.normalize("NFKC", label).casefold())


_KNOWN = {_plain(name): pose for pose, names in _SPELLINGS.items() for name in names.split()} | {
    _plain(name): pose for name, pose in POSE_NAMES.items()
}
_GESTURE_NAMES = [name for name, pose in _KNOWN.items() if pose in EMOJI and len(name) > 3]


@cache
def canonical(label: str) -> str | None:
    """The pose, `wave`, `none` or `hand` that a label stands for, also as `01_like` or `train_val_like`."""
    return _KNOWN.get(_plain(label)) or _KNOWN.get(_plain(_DECORATION.sub("", label.strip())))


@cache
def resembled(label: str) -> str | None:
    """The gesture that an unknown label may be meant as: `thumb_dwon`, or `thumbs up, left hand`."""
    plain = _plain(label)
    inside = [name for name in _GESTURE_NAMES if name in plain and (len(name) > 6 or name == "peace")]
    near = inside or difflib.get_close_matches(plain, _GESTURE_NAMES, n=1, cutoff=0.87)
    return _KNOWN[near[0]] if near else None


@dataclass(frozen=True)
class LabelRules:
    """What the user says about labels, on top of the known spellings."""

    mapping: Mapping[str, str] = field(default_factory=dict)  # a label as it is written -> a pose, or SKIP
    rest_is_none: bool = False

    @classmethod
    def parse(cls, pairs: Iterable[str], rest_is_none: bool = False) -> "LabelRules":
        """From `LABEL=GESTURE` pairs."""
        mapping = {}
        for pair in pairs:
            label, _, given = pair.rpartition("=")
            pose = SKIP if _plain(given) == SKIP else canonical(given)
            if not label.strip() or pose is None:
                choices = ", ".join([*EMOJI, NONE, NO_HAND, SKIP])
                raise HandcueError(f"--map {pair}: write LABEL=GESTURE, where GESTURE is one of {choices}")
            mapping[label.strip()] = pose
        return cls(mapping, rest_is_none)


DEFAULT_RULES = LabelRules()


def listed(names: Iterable[str]) -> str:
    every = list(names)
    return ", ".join(every[:MAX_NAMED]) + (f" and {len(every) - MAX_NAMED} more" if len(every) > MAX_NAMED else "")


class LabelReader:
    """Reads labels by the rules, and keeps count, so that the user sees the whole mapping before any work."""

    def __init__(self, rules: LabelRules) -> None:
        self.rules = rules
        self._mapping = {_plain(label): pose for label, pose in rules.mapping.items()}
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._unknown: dict[str, object] = {}  # each label, and a file that has it

    def mapped(self, label: str) -> str | None:
        return self._mapping.get(_plain(label)) if self._mapping else None

    def known(self, label: str) -> str | None:
        return self.mapped(label) or canonical(label)

    def count(self, label: str, pose: str) -> str:
        self._counts[pose][label] += 1
        return pose

    def read(self, label: str, where: object, is_typed: bool = False) -> str:
        """The pose. A label typed in capture mode names a negative, unless it is a gesture's or resembles one."""
        pose = self.known(label)
        if pose is None and (is_typed or self.rules.rest_is_none) and not resembled(label):
            pose = NONE
        if pose is None:
            self._unknown.setdefault(label, where)
            return SKIP
        return self.count(label, pose)

    def summary(self) -> str:
        """One line for each gesture: the labels that are read as it, and how often each is given."""
        lines: dict[str, Counter[str]] = defaultdict(Counter)
        names = {UNKNOWN: "any pose", SKIP: "left out", NO_HAND: NO_HAND, WAVE: WAVE}
        for pose, counts in self._counts.items():
            lines[names.get(pose) or gesture_of(pose)].update(counts)
        return "\n".join(
            f"  {name:<12} <- {', '.join(f'{label} ({count:,})' for label, count in lines[name].most_common())}"
            for name in (*EMOJI, NONE, NO_HAND, names[UNKNOWN], names[SKIP])
            if name in lines
        )

    def check(self) -> None:
        """Stop if any label was not understood."""
        if not self._unknown:
            return
        named = (f"{one!r} (nearly {resembled(one)!r})" if resembled(one) else repr(one) for one in self._unknown)
        label, where = next(iter(self._unknown.items()))
        advice = f'Say what each means, as in --map "{label}={resembled(label) or "GESTURE"}" (or ={NONE}, or ={SKIP})'
        if not all(map(resembled, self._unknown)) and not self.rules.rest_is_none:
            advice += ", or give --rest-none if all those that you do not map are negatives"
        raise HandcueError(f"{where}: labels that are not understood: {listed(named)}. {advice}.")
