"""Tells a living hand from a picture or a statue: it arrives, or it moves while the room does not."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from handcue.inference.config import CONFIG
from handcue.inference.geometry import TRACKER_CONTEXT, Box, Image
from handcue.inference.models.tracker import HandDetection
from handcue.inference.observation import Life
from handcue.inference.tracking.room import SIZE_WH, Room, View
from handcue.inference.tracking.track import Track

_HAND_PX, _FRAME_PX = 64, 640  # the sizes at which a hand's and the room's movement are measured


def _flow(then_bgr: Image, now_bgr: Image, window: Box, points: np.ndarray, side_px: int) -> np.ndarray:
    """How far each point has moved, by optical flow in a window that is shrunk to `side_px`. NaN if it is not found."""
    x0, y0, x1, y1 = map(round, window.intersection(Box(0, 0, *now_bgr.shape[1::-1])))
    if min(x1 - x0, y1 - y0) < 2 or not len(points):
        return np.full_like(points, np.nan)
    scale = min(side_px / window.side, 1)
    size = max(round((x1 - x0) * scale), 1), max(round((y1 - y0) * scale), 1)
    then, now = (cv2.cvtColor(cv2.resize(one[y0:y1, x0:x1], size), cv2.COLOR_BGR2GRAY) for one in (then_bgr, now_bgr))
    now = cv2.convertScaleAbs(now, alpha=(cv2.mean(then)[0] + 1) / (cv2.mean(now)[0] + 1))  # at the same exposure
    starts = ((points - (x0, y0)) * scale).astype(np.float32)
    ends, found, errors = cv2.calcOpticalFlowPyrLK(then, now, starts, starts.copy(), winSize=(11, 11), maxLevel=3)
    is_found = np.logical_and(found, errors < CONFIG.gate.changed_levels / 2)
    return np.where(is_found, (ends - starts) / scale, np.nan)


class _Sighting(NamedTuple):
    """What a hand is compared with."""

    detection: HandDetection
    view: View
    frame_bgr: Image


@dataclass
class _Doubt:
    """About a hand that has yet to show that it lives."""

    since: float
    is_scenery: bool  # it has been still for long, or lies where such a hand did
    sighting: _Sighting | None = None


class Scenery:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._pictures: deque[Box] = deque(maxlen=CONFIG.tracking.max_hands)  # where scenery has been seen
        self._doubts: WeakKeyDictionary[Track, _Doubt] = WeakKeyDictionary()
        self._places: WeakKeyDictionary[Track, Box | None] = WeakKeyDictionary()  # the picture that each lies on

    def update(self, tracks: Sequence[Track], frame_bgr: Image) -> None:
        """Sets each track's `life`. A hand stays alive, unless the tracker slips from it onto a known picture."""
        for track in tracks:
            hand = track.detection
            picture = next((box for box in self._pictures if _coincide(box, hand.box)), None)
            if track not in self._places or picture not in (None, self._places[track]):
                self._doubts[track] = _Doubt(self._room.now.seconds, is_scenery=picture is not None)
            if doubt := self._doubts.get(track):
                track.life = self._judge(track, doubt, frame_bgr)
            if track.life is Life.SCENERY and picture is None and _may_fire(hand):
                self._pictures.append(picture := hand.box)
            self._places[track] = picture

    def _judge(self, track: Track, doubt: _Doubt, frame_bgr: Image) -> Life:
        hand, age = track.detection, self._room.now.seconds - doubt.since
        if self._room.is_one_picture:  # it is shown on purpose, unless a camera's frames begin to differ
            if age >= CONFIG.triggering.emoji_seconds:
                del self._doubts[track]
            return Life.ALIVE
        if (not doubt.is_scenery and self._has_arrived(hand, doubt.since)) or self._has_moved(hand, doubt, frame_bgr):
            del self._doubts[track]
            return Life.ALIVE
        doubt.is_scenery |= age >= CONFIG.tracking.remembered_seconds
        return Life.SCENERY if doubt.is_scenery else Life.UNKNOWN

    def _has_arrived(self, hand: HandDetection, found_at: float) -> bool:
        """In a wholly new picture, or in front of the room. A picture that is uncovered comes with its wall."""
        room, most = self._room, CONFIG.scenery.most
        if found_at - room.renewed_at <= CONFIG.tracking.remembered_seconds:
            return True
        changed = room.changed(earlier := room.before(CONFIG.stream.max_gap_seconds))
        columns, rows = (hand.joints / room.cell_wh).astype(int).clip(0, np.subtract(SIZE_WH, 1)).T
        if changed[rows, columns].mean() < most:
            return False
        wider = Box.around(*hand.box.centre, TRACKER_CONTEXT * hand.box.width, TRACKER_CONTEXT * hand.box.height)
        inside, around = changed[room.cells(hand.box)], changed[room.cells(wider)]
        is_in_front = around.sum() - inside.sum() <= (1 - most) * (around.size - inside.size)
        return bool(is_in_front) and room.stood_still(earlier)

    def _has_moved(self, hand: HandDetection, doubt: _Doubt, frame_bgr: Image) -> bool:
        """Since its last sighting. That is renewed when it is old, looks different, or has moved with the room."""
        now, then = self._room.now, doubt.sighting
        shift = _shift(then, hand, frame_bgr) if then else None
        if then and shift and _is_against_the_room(shift, then, self._room.cell_wh, frame_bgr):
            return True
        if not then or shift != 0 or now.seconds - then.view.seconds > CONFIG.tracking.remembered_seconds:
            doubt.sighting = _Sighting(hand, now, frame_bgr.copy())
        return False


def _may_fire(hand: HandDetection) -> bool:
    return hand.likeliest >= CONFIG.scoring.hopeless


def _is_against_the_room(shift: complex, then: _Sighting, cell_wh: tuple[float, float], now_bgr: Image) -> bool:
    """By the corners outside the hand. People move among them, so it is enough that some stood still."""
    hand, points = then.detection.box.square(1.2), (then.view.corners() + 0.5) * cell_wh
    points = points[((points < hand[:2]) | (points > hand[2:])).any(1)]
    moves = _flow(then.frame_bgr, now_bgr, Box(0, 0, *now_bgr.shape[1::-1]), points, _FRAME_PX) @ (1, 1j)
    found, few = moves[np.isfinite(moves)], 1 - CONFIG.scenery.most
    still, along = (np.count_nonzero(np.abs(found - one) < abs(shift) / 2) for one in (0, shift))
    return bool(still >= few * len(moves) or (along < few * len(found) and len(found) >= few * len(moves)))


def _coincide(one: Box, other: Box) -> bool:
    return one.intersection(other).area > CONFIG.tracking.same_overlap * max(one.area, other.area)


def _shift(then: _Sighting, hand: HandDetection, now_bgr: Image) -> complex | None:
    """How far the hand has moved, as x + iy. 0 if that is too little to be sure of, and None if it looks different."""
    limits, box = CONFIG.scenery, then.detection.box
    if abs(shift := complex(*hand.box.centre) - complex(*box.centre)) >= CONFIG.scoring.spot_size * box.side:
        return shift
    if not _may_fire(hand):
        return 0
    window_px = round(TRACKER_CONTEXT * _HAND_PX)
    moves = _flow(then.frame_bgr, now_bgr, box.square(TRACKER_CONTEXT), then.detection.joints, window_px)
    if len(found := moves[np.isfinite(moves[:, 0])]) < limits.most * len(moves):
        return None
    shift = complex(*np.median(found, 0))
    return shift if abs(shift) > limits.tremor * max(box.side, _HAND_PX) else 0
