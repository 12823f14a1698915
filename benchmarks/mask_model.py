"""A mask model's accuracy, size and speed, on silhouettes by label that it never saw."""

import argparse
import time
from pathlib import Path

import cv2
from sklearn.metrics import classification_report

from handcue.inference.io import media
from handcue.inference.models.mask_reader import MaskReader
from handcue.inference.models.runtime import model_path
from handcue.training.data.files import entries


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("masks", type=Path, help="a folder or zip by label")
    parser.add_argument("--model", type=Path, default=model_path(None, "masks"))
    args = parser.parse_args()
    cv2.setNumThreads(1)
    found = [entry for entry in entries(args.masks, print) if media.is_picture(entry.path)]
    masks = [media.decode_picture(entry.read(), entry.path)[..., 0].copy() for entry in found]
    reader, started = MaskReader(args.model), time.thread_time()
    answers = [reader.read(mask)[0] for mask in masks]
    milliseconds = (time.thread_time() - started) / len(masks) * 1000
    print(classification_report([entry.label for entry in found], answers, digits=3, zero_division=0))
    print(f"{milliseconds:.2f} ms a mask, cropping included; {args.model.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
