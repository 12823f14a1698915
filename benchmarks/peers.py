"""CPU a frame: Handcue, MediaPipe's gesture recognizer and dynamic_gestures, on the same 720p frames in one run."""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from handcue.app.support import home
from handcue.inference import Box, Recognizer
from handcue.inference.geometry import fitted
from handcue.inference.io import media
from handcue.inference.models.runtime import open_session
from handcue.training.labelling import mediapipe_env

SIZE_WH, RATE, CLIPS, CLIP_FRAMES, ROUNDS = (1280, 720), 10, 8, 30, 3


def at_720p(frame: np.ndarray) -> np.ndarray:
    width, height = fitted(frame.shape[1::-1], SIZE_WH)
    spare_w, spare_h = SIZE_WH[0] - width, SIZE_WH[1] - height
    margins = spare_h // 2, spare_h - spare_h // 2, spare_w // 2, spare_w - spare_w // 2
    return cv2.copyMakeBorder(cv2.resize(frame, (width, height)), *margins, cv2.BORDER_CONSTANT)


def frames_of(folders: list[Path], wanted: Callable[[float], bool]) -> np.ndarray:
    """Clips, end to end, chosen by the share of their frames in which Handcue sees a hand."""
    recognizer, chosen = Recognizer(), []
    paths = [path for folder in folders for path in media.files_in(folder) if media.is_video(path)]
    for number in np.random.default_rng(0).permutation(len(paths)):
        frames = [at_720p(frame) for frame, _ in islice(media.read_video(paths[number], 1 / RATE), CLIP_FRAMES)]
        if wanted(statistics.mean(bool(recognizer.look(frame).hands) for frame in frames[::3])):
            chosen.append(frames)
        if len(chosen) == CLIPS:
            break
    return np.concatenate(chosen)


def milliseconds(feed: Callable[[np.ndarray, float], object], frames: np.ndarray) -> float:
    started = time.process_time()
    for number, frame in enumerate(frames):
        feed(frame, number / RATE)
    return (time.process_time() - started) / len(frames) * 1000


def dynamic_gestures(peers: Path) -> Callable[[np.ndarray, float], list[int]]:
    """Gives the class of each hand in a frame."""
    detector, classifier = (
        open_session((peers / name).read_bytes()) for name in ("hand_detector.onnx", "crops_classifier.onnx")
    )

    def run(session, images: list[np.ndarray], size_wh: tuple[int, int]) -> np.ndarray:
        batch = cv2.dnn.blobFromImages(images, 1 / 128, size_wh, (127, 127, 127), swapRB=True)
        return session.run(None, {session.get_inputs()[0].name: batch})[0]

    def feed(frame: np.ndarray, _: float) -> list[int]:
        squares = [
            Box(*(box * (frame.shape[1::-1] * 2)).tolist()).square() for box in run(detector, [frame], (320, 240))
        ]
        crops = [frame[max(y0, 0) : y1, max(x0, 0) : x1] for x0, y0, x1, y1 in squares]
        crops = [crop for crop in crops if crop.size]
        return run(classifier, crops, (128, 128)).argmax(1).tolist() if crops else []

    return feed


def run_mediapipe(peers: Path, *arguments: str | Path) -> str:
    command = Path(__file__).with_name("peers_mediapipe.py"), peers / "gesture_recognizer.task", *arguments
    return mediapipe_env.run_checked("MediaPipe", mediapipe_env.python(home.cache_folder()), *command)


def mediapipe_milliseconds(peers: Path, frames: np.ndarray, rate: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder, "frames.npy"), frames)
        return float(run_mediapipe(peers, "time", path, str(rate)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="with clips in eval/{held,signing,talking} and moves/waves")
    parser.add_argument("peers", type=Path, help="the peers' weights")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    cases = {
        "hands in motion": (("eval/signing", "moves/waves"), lambda share: share >= 0.7),
        "a held hand": (("eval/held",), lambda share: share == 1),
        "no hand in view": (("eval/talking",), lambda share: share == 0),
    }
    for case, (folders, wanted) in cases.items():
        frames = frames_of([args.data / folder for folder in folders], wanted)
        rounds = [
            (
                milliseconds(Recognizer().feed, frames),
                mediapipe_milliseconds(args.peers, frames, RATE),
                milliseconds(dynamic_gestures(args.peers), frames),
            )
            for _ in range(ROUNDS)
        ]
        ours, mediapipe, dynamic = np.median(rounds, axis=0)
        print(f"{case}, {len(frames)} frames: Handcue {ours:.2f} ms", end="; ")
        print(f"MediaPipe {mediapipe:.1f} ms ({mediapipe / ours:.1f}×)", end="; ")
        print(f"dynamic_gestures {dynamic:.2f} ms ({dynamic / ours:.1f}×)")


if __name__ == "__main__":
    main()
