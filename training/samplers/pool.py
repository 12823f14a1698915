"""One kind of hand to draw samples from."""

from array import array
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from handcue.inference.gestures import NO_HAND
from handcue.training.data.disk_list import empty_like
from handcue.training.data.items import Annotation, Item, Subject
from handcue.training.data.poses import poses_to_outputs, possible

USUAL_SIDE = 70  # pixels
RARITY_POWER = 0.4  # 0 would keep the shares of the poses, and 1 would make them equal
# Each of these gestures is also turned, folded or filled into a negative, and must still outnumber it. The data has
# more of "call" and "mute" than their use warrants.
EMPHASIS = {
    "thumb_up": 1.8, "thumb_down": 1.8, "finger_raise": 2.2, "rock": 2, "ok": 1.5, "peace": 1.2, "hand_raise": 1.2,
    "call": 0.7, "mute": 0.5,
}  # fmt: skip


class Pool:
    """Draws rare poses and large hands more often than their share. Add every hand before the first draw."""

    def __init__(self, items: Sequence[Item]) -> None:
        self._items, self._hands = items, empty_like(items)
        self._poses: dict[str, int] = {}  # numbered as they come
        self._pose_numbers, self._sides = array("H"), array("f")

    def __len__(self) -> int:
        return len(self._hands)

    def add(self, number: int, hands: Iterable[Annotation]) -> None:
        """These hands of the picture at `number` in the items."""
        for hand in hands:
            self._pose_numbers.append(self._poses.setdefault(hand.pose, len(self._poses)))
            self._sides.append(USUAL_SIDE if hand.pose == NO_HAND else hand.box.side)
            self._hands.append((number, hand))

    @cached_property
    def _ends(self) -> np.ndarray:
        """A large hand shows more detail, and is nearer to what a webcam sees."""
        poses, sides = np.array(self._pose_numbers), np.array(self._sides, float)
        by_pose = (
            np.array([EMPHASIS.get(pose, 1) for pose in self._poses]) / np.bincount(poses).clip(100) ** RARITY_POWER
        )
        return np.cumsum((sides / USUAL_SIDE).clip(0.4, 1.5) ** 2 * by_pose[poses])

    @cached_property
    def log_shares(self) -> np.ndarray:
        """For each of POSES, how often its gesture (or none) is drawn."""
        shares = np.bincount(self._pose_numbers, np.diff(self._ends, prepend=0)) / self._ends[-1]
        poses, to_outputs = [possible(pose) / possible(pose).sum() for pose in self._poses], poses_to_outputs()
        return np.log(to_outputs @ (shares @ poses @ to_outputs) + 0.005).astype(np.float32)

    def draw(self, rng: np.random.Generator) -> Subject:
        number, hand = self._hands[np.searchsorted(self._ends, rng.random() * self._ends[-1])]
        return self._items[number].labelled, hand
