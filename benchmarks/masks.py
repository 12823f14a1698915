"""The silhouette's IoU: drawn hands of each skin tone over real rooms, with noise and a 20% exposure change."""

import argparse
import time
from pathlib import Path

import cv2
import numpy as np

from handcue.inference.background import Background
from handcue.inference.io import media
from handcue.training.synthesis.drawn_hand import SHAPES, draw_hand, skin_colour

SIZE_WH, HAND_PX, NOISE = (640, 480), 190, 4
TONES = np.linspace(0, 1, 6)


def filmed(scene: np.ndarray, gain: float, rng: np.random.Generator) -> np.ndarray:
    return (scene * gain + NOISE * rng.standard_normal(scene.shape, np.float32)).clip(0, 255).astype(np.uint8)


def trial(room: np.ndarray, tone: float, shadow: bool, rng: np.random.Generator) -> tuple[float, bool, bool, float]:
    """IoU, whether a still camera was called moved, whether a moved one was, and the milliseconds taken."""
    skin = tuple(skin_colour(tone))
    hand = draw_hand(str(rng.choice(list(SHAPES))), rng, HAND_PX, colours=(skin, skin)).image
    place = np.array([[1, 0, rng.integers(SIZE_WH[0] - len(hand))], [0, 1, SIZE_WH[1] - len(hand)]], float)
    placed = cv2.warpAffine(hand, place, SIZE_WH).astype(np.float32)
    alpha = placed[..., 3:] / 255
    light = 1 - shadow * 0.3 * cv2.GaussianBlur(np.roll(alpha, 45, axis=1), (0, 0), 6)[..., None]
    background = Background(tuple(filmed(room, 1, rng) for _ in range(4)))
    frame = filmed(placed[..., :3] * alpha + room * light * (1 - alpha), rng.choice([0.8, 1.2]), rng)
    started = time.thread_time()
    silhouette = background.subtract(frame)
    spent = time.thread_time() - started
    found, true = cv2.resize(silhouette.mask, SIZE_WH) > 127, alpha[..., 0] > 0.5
    knocked = background.subtract(np.roll(frame, 12, axis=1)).camera_moved
    return (found & true).sum() / (found | true).sum(), silhouette.camera_moved, knocked, spent * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rooms", type=Path, help="a folder of pictures of rooms")
    parser.add_argument("--count", type=int, default=40)
    args, rng = parser.parse_args(), np.random.default_rng(0)
    cv2.setNumThreads(1)
    paths = [path for path in media.files_in(args.rooms) if media.is_picture(path)]
    rooms = [cv2.resize(media.read_picture(paths[n]), SIZE_WH) for n in rng.permutation(len(paths))[: args.count]]
    for shadow in (False, True):
        results = np.array([[trial(room.astype(np.float32), tone, shadow, rng) for room in rooms] for tone in TONES])
        iou, wrongly_moved, noticed, milliseconds = results.mean((0, 1))
        by_tone = " ".join(f"{value:.2f}" for value in results[..., 0].mean(1))
        print(f"{'with' if shadow else 'without'} a cast shadow: IoU {iou:.3f}; dark to pale {by_tone}")
        print(
            f"  'camera moved': {noticed:.0%} of 12 px knocks, {wrongly_moved:.0%} of the rest; {milliseconds:.1f} ms"
        )


if __name__ == "__main__":
    main()
