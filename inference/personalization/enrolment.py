"""Makes lessons from stored pictures, so that they hold for whichever model is loaded."""

from collections import Counter
from collections.abc import Callable

import cv2
import numpy as np

from handcue.inference.captures.capture import Record, Role
from handcue.inference.captures.store import CaptureStore
from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import EMOJI, NONE
from handcue.inference.personalization.personalization import Lesson, Personalization
from handcue.inference.recognizer import Recognizer
from handcue.inference.results import Hand

TILTS = (0, -12, 12)  # degrees
NEAR_SHARE = 0.3  # of a new gesture's captures that pass for another


class Enrolment:
    def __init__(self, recognizer: Recognizer) -> None:
        self._recognizer = recognizer
        self._known: dict[str, tuple[Record, np.ndarray]] = {}

    def _views(self, hand_bgr: Image, box: Box) -> np.ndarray:
        """The hand as it is and tilted, as a left and as a right hand. The box is centred."""
        turns = [cv2.getRotationMatrix2D(box.centre, degrees, 1) for degrees in TILTS]
        tilted = [cv2.warpAffine(hand_bgr, turn, hand_bgr.shape[:2], borderMode=cv2.BORDER_REPLICATE) for turn in turns]
        views = [*tilted, *(cv2.flip(view, 1) for view in tilted)]
        return np.stack([self._recognizer.describe(view, box) for view in views])

    def learn(self, store: CaptureStore, warn: Callable[[str], None]) -> None:
        """Gives the recognizer every correction and taught gesture in the store."""
        lessons = []
        for entry in reversed(store.entries()):
            if entry.role == Role.SAMPLE or (entry.role == Role.TAUGHT and entry.label in (NONE, *EMOJI)):
                continue
            try:
                if entry.id not in self._known:
                    record = store.record(entry)
                    if (box := record.box_in_hand_picture) is None:
                        continue
                    self._known[entry.id] = record, self._views(store.hand_picture(entry), box)
            except HandcueError as error:
                warn(str(error))
                continue
            record, views = self._known[entry.id]
            if entry.role == Role.TAUGHT:
                lessons.append(Lesson(entry.label, views, record.emoji))
            else:
                lessons.append(Lesson(record.misfired, views, score=record.scores.get(record.misfired, 1)))
        self._recognizer.lessons = Personalization(lessons)


def look_alike(name: str, hands: list[Hand]) -> str | None:
    """The gesture, built in or taught, that these hands are taken for."""
    seen = Counter(hand.gesture for hand in hands if hand.gesture not in (NONE, name))
    return next((gesture for gesture, count in seen.most_common() if count >= NEAR_SHARE * len(hands)), None)
