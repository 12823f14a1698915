"""Recall and false alarms by threshold, hand size, light and skin, on the held-back part of the training data."""

import argparse
from pathlib import Path

import cv2
import numpy as np

from handcue.app.support import home
from handcue.inference import Recognizer
from handcue.inference.geometry import Box, cut
from handcue.inference.gestures import GESTURES, NO_HAND, OFF_BY_DEFAULT
from handcue.inference.io.files import write_atomically
from handcue.inference.io.media import encode_picture
from handcue.inference.models.cnn3d import MOVEMENTS, load_cnn3d
from handcue.inference.models.runtime import model_paths
from handcue.inference.results import DEFAULT_THRESHOLD
from handcue.training.data.catalog import read_catalog
from handcue.training.data.datasets import decoded
from handcue.training.data.poses import UNKNOWN
from handcue.training.labelling.cut_outs import with_cut_outs
from handcue.training.labelling.joints import with_mediapipe
from handcue.training.report import Table
from handcue.training.samplers import scenes
from handcue.training.samplers.corpus import Corpus, is_validation
from handcue.training.samplers.samples import READER_SIZE, filmed
from handcue.training.samplers.sequences import sequence_sample
from handcue.training.synthesis import pasting

SIZE = 256
ON = np.array([gesture not in OFF_BY_DEFAULT for gesture in GESTURES])


def held_back_corpus(data: Path) -> Corpus:
    items = list(decoded(list(filter(is_validation, read_catalog([data], print))), print))
    return Corpus(with_cut_outs(items, with_mediapipe(home.cache_folder())), validation=True, drawn=False)


def trials(corpus: Corpus, recognizer: Recognizer, count: int) -> tuple[np.ndarray, ...]:
    """For each scene: the true gesture, the scores, the picture, the hand's size, the light and the skin's tone."""
    rng, rows = np.random.default_rng(0), []
    while len(rows) < count:
        subject = corpus.subject(rng, {"crop": 0.6, "frame": 0.4})
        if subject[1].pose in (UNKNOWN, NO_HAND) or len(subject[0].annotations) > 1:
            continue
        hand_px = pasting.log_uniform(rng, 30, 120)
        image, annotation = scenes.Stage(corpus, subject, SIZE, rng).film(rng.uniform(0.35, 0.65, 2) * SIZE, hand_px)
        skin = np.median(
            cv2.cvtColor(
                cut(image, Box.around(*annotation.box.centre, 1, 1).square(hand_px / 4), 8), cv2.COLOR_BGR2GRAY
            )
        )
        image = filmed(image, rng)
        hands = recognizer.look(image).hands
        scores = [max((hand.scores[gesture] for hand in hands), default=0) for gesture in GESTURES]
        rows.append(
            ([annotation.pose == gesture for gesture in GESTURES], scores, image, hand_px / SIZE, image.mean(), skin)
        )
    return tuple(map(np.array, zip(*rows, strict=True)))


def recall_and_false(true: np.ndarray, scores: np.ndarray, threshold: float) -> tuple[float, str]:
    """Of the gestures that are on by default."""
    hit, false = (((scores >= threshold) & side)[:, ON].any(1) for side in (true, ~true))
    return hit[true[:, ON].any(1)].mean(), f"{false.mean():.2%}"


def held_by_pixels(corpus: Corpus, model: Path | None, count: int) -> list[tuple[object, ...]]:
    """For each movement: how often the 3D-CNN calls it held from the pixels alone, with boxes that stand still."""
    cnn3d, whole, calls = load_cnn3d(model_paths(model)["cnn3d"]), Box(0, 0, READER_SIZE, READER_SIZE), []
    for seed in range(count):
        sample = sequence_sample(corpus, np.random.default_rng(seed), False)
        past = [cnn3d.read(crop, whole) for crop in sample["image"][:-1]]
        calls.append((sample["movement"], cnn3d.read(sample["image"][-1], whole, past).held > 0.5))
    movements, held = np.array(calls).T
    return [(name, held[movements == number].mean()) for number, name in enumerate(MOVEMENTS)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="what the models were trained on")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--count", type=int, default=4000)
    parser.add_argument("--misfires", type=Path, help="write the 20 worst on hands that are no gesture here")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    corpus = held_back_corpus(args.data)
    true, scores, images, *traits = trials(corpus, Recognizer(args.model), args.count)
    positive = true[:, ON].any(1)
    rows = [(f"{one:.2f}", *recall_and_false(true, scores, one)) for one in np.arange(0.4, 0.91, 0.05)]
    print(Table(("Threshold", "Recall", "False"), rows).formatted())
    hit, rows = ((scores >= DEFAULT_THRESHOLD) & true).any(1), []
    for name, trait in zip(("Hand size", "Light", "Skin lightness"), traits, strict=True):
        edges = np.quantile(trait[positive], [0.25, 0.5, 0.75])
        rows.append((name, *(hit[positive & (np.digitize(trait, edges) == part)].mean() for part in range(4))))
    print(Table(("Recall by", "Lowest quarter", "Second", "Third", "Highest"), rows).formatted())
    print(
        Table(
            ("Movement", "Called held from the pixels"), held_by_pixels(corpus, args.model, args.count // 5)
        ).formatted()
    )
    rows = [(gesture, hit[true[:, number]].mean()) for number, gesture in enumerate(GESTURES) if ON[number]]
    print(Table(("Gesture", "Recall"), rows).formatted())
    if args.misfires:
        for number in np.argsort(-scores[:, ON].max(1) * ~true.any(1))[:20]:
            write_atomically(args.misfires / f"{number}.png", encode_picture(images[number]))


if __name__ == "__main__":
    main()
