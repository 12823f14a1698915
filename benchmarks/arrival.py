"""How soon a hand is found, and its reaction fires, when it rises into footage of someone talking."""

import argparse
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from handcue.inference import Box, Recognizer
from handcue.inference.gestures import RAISES
from handcue.inference.io import media
from handcue.training.report import Table
from handcue.training.synthesis.drawn_hand import draw_hand

RATE, FRAMES, HEIGHT = 10, 50, 360
POSES = ("thumb_up", "hand_raise", "peace", "finger_raise")
SIZES = ((0.12, 0.2), (0.2, 0.3), (0.3, 0.45))  # of the frame's height
EMOJI_SECONDS, RAISE_SECONDS = 0.6, 1.0  # within which each is in time
RISING_FRAMES = (1, 3, 6)


def laid_on(frame: np.ndarray, hand_bgra: np.ndarray, x: float, y: float) -> np.ndarray:
    shift = np.array([[1, 0, x - len(hand_bgra) / 2], [0, 1, y - len(hand_bgra) / 2]])
    placed = cv2.warpAffine(hand_bgra, shift, frame.shape[1::-1], flags=cv2.INTER_NEAREST)
    return cv2.copyTo(cv2.cvtColor(placed, cv2.COLOR_BGRA2BGR), cv2.extractChannel(placed, 3) >> 7, frame.copy())


def delays(recognizer: Recognizer, frames: list[np.ndarray], size: float, rng: np.random.Generator) -> list[float]:
    """From the hand's coming to rest until it is found, and until it fires, less a raise's extra time.

    Empty if a picture of it would not fire.
    """
    pose, side = str(rng.choice(POSES)), round(size * HEIGHT)
    hand, (x, y) = draw_hand(pose, rng, side, reach=1.5).image, rng.uniform(0.25, (0.75, 0.6)) * frames[0].shape[1::-1]
    arrival, rising, place = rng.integers(10, 30), rng.choice(RISING_FRAMES), Box.around(x, y, side, side)
    if pose not in [one.gesture for one in recognizer.look(laid_on(frames[arrival], hand, x, y)).reactions]:
        return []
    found = np.inf
    recognizer.reset()
    for number, frame in enumerate(frames):
        height = np.interp(number, (arrival - rising, arrival), (HEIGHT + side, y))
        shown = laid_on(frame, hand, x, height) if number > arrival - rising else frame
        result, since = recognizer.feed(shown, number / RATE), (number - arrival) / RATE
        if since >= 0 and any(seen.box.overlap(place) > 0.5 for seen in result.hands):
            found = min(found, since)
        if pose in [reaction.gesture for reaction in result.reactions]:
            return [found, since - (RAISE_SECONDS - EMOJI_SECONDS) * (pose in RAISES)]
    return [found, np.inf]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, help="a folder of people talking")
    parser.add_argument("--model", type=Path)
    args = parser.parse_args()
    cv2.setNumThreads(1)
    recognizer, rng, trials = Recognizer(args.model), np.random.default_rng(0), {sizes: [] for sizes in SIZES}
    for path in filter(media.is_video, media.files_in(args.clips)):
        given = [frame for frame, _ in islice(media.read_video(path, 1 / RATE), FRAMES)]
        frames = [cv2.resize(frame, None, fx=HEIGHT / len(frame), fy=HEIGHT / len(frame)) for frame in given]
        for sizes in SIZES * 2 * (len(frames) == FRAMES):
            trials[sizes] += filter(None, [delays(recognizer, frames, rng.uniform(*sizes), rng)])
    rows = [
        (
            f"{low:.0%} to {high:.0%}",
            len(times),
            *np.mean(np.array(times) <= (0.2, EMOJI_SECONDS + 0.01), 0),
            np.isfinite(times)[:, 1].mean(),
        )
        for (low, high), times in trials.items()
    ]
    print(Table(("Hand, of the height", "Trials", "Found in 0.2 s", "Fired in time", "Fired at all"), rows).formatted())


if __name__ == "__main__":
    main()
