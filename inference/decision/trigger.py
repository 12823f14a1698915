"""Decides when a gesture fires. A pure state machine: time is passed in."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from handcue.inference.config import CONFIG
from handcue.inference.gestures import RAISES, WAVE


class Evidence(NamedTuple):
    """For one gesture: the score of its pose, and that score lowered by movement."""

    pose: float
    held: float
    extra_seconds: float = 0  # of holding, where the pose may be talk


class Cue(NamedTuple):
    gesture: str
    hands: int = 1


@dataclass
class _Hold:
    posed_since: float
    still_since: float | None = None
    length: float = CONFIG.triggering.hold_seconds

    def remaining(self, seconds: float) -> float:
        still_for = -2 * CONFIG.triggering.slack_seconds if self.still_since is None else seconds - self.still_since
        return max(self.length - (seconds - self.posed_since), CONFIG.triggering.still_seconds - still_for)


def _spends(fired: Cue) -> set[Cue]:
    """What may not fire until this is released: a palm is not raised again by pointing up, or after waving."""
    raises = {Cue(gesture) for gesture in RAISES} if fired.gesture in RAISES or fired.gesture == WAVE else set()
    return {fired, Cue(fired.gesture)} | raises


class Trigger:
    def __init__(self) -> None:
        self._holds: dict[Cue, _Hold] = {}
        self._spent: dict[Cue, float] = {}  # when each was last seen

    def interrupt(self, seconds: float) -> None:
        """After a gap in the frames: holds start again, and nothing counts as released."""
        self._holds.clear()
        self._spent = dict.fromkeys(self._spent, seconds)

    def progress(self, gesture: str, seconds: float) -> float:
        hold = self._holds.get(Cue(gesture))
        return min(max(1 - hold.remaining(seconds) / hold.length, 0.05), 1) if hold else 0

    def update(self, evidence: Mapping[Cue, Evidence], threshold: float, seconds: float) -> list[Cue]:
        """What fires now."""
        for cue, (pose, *_) in evidence.items():
            if pose >= CONFIG.triggering.lingering * threshold:
                self._spent.update(dict.fromkeys(_spends(cue) & self._spent.keys(), seconds))
        self._spent = {
            cue: seen
            for cue, seen in self._spent.items()
            if seconds - seen < CONFIG.triggering.release_seconds - CONFIG.triggering.slack_seconds
        }
        self._holds = {
            cue: self._holds.get(cue) or _Hold(seconds)
            for cue, (pose, *_) in evidence.items()
            if pose >= threshold and cue not in self._spent
        }
        for cue, hold in self._holds.items():
            hold.length = max(hold.length, CONFIG.triggering.hold_seconds + evidence[cue].extra_seconds)
            if evidence[cue].held < threshold:
                hold.still_since = None
            elif hold.still_since is None:
                hold.still_since = seconds
        fired = []
        for cue in sorted(self._holds, key=lambda cue: -cue.hands):
            if cue not in self._spent and self._is_ripe(cue, seconds):
                fired.append(cue)
                self._spent.update(dict.fromkeys(_spends(cue), seconds))
        self._holds = {cue: hold for cue, hold in self._holds.items() if cue not in self._spent}
        return fired

    def _is_ripe(self, cue: Cue, seconds: float) -> bool:
        if cue.gesture == WAVE:  # its swings have taken long enough
            return True
        awaits_partner = cue.hands == 1 and Cue(cue.gesture, 2) in self._holds
        return (
            self._holds[cue].remaining(seconds) + CONFIG.triggering.partner_seconds * awaits_partner
            <= CONFIG.triggering.slack_seconds
        )
