"""`handcue train`: from the user's data to the int8 models."""

import hashlib
from pathlib import Path

import cv2
import torch
from accelerate import Accelerator

from handcue.training import recipe
from handcue.training.corpus import Corpus
from handcue.training.datasets import read_items
from handcue.training.loop import Trainer
from handcue.training.networks import Finder, Reader, Tracker
from handcue.training.stills import Item


def digest(items: list[Item]) -> str:
    """Tells one set of pictures and labels from another, wherever it is kept."""
    summary = hashlib.sha256()
    for item in items:
        summary.update(f"{item.pose}{[mark.pose for mark in item.still.marks]}".encode())
        summary.update(item.still.image[::16, ::16].tobytes())
    return summary.hexdigest()


def train(sources: list[Path], out: Path, only: list[str], seed: int) -> None:
    cv2.setNumThreads(1)
    items = read_items(sources, print)
    trainer = Trainer(Accelerator(cpu=not torch.cuda.is_available()), out, seed, digest(items))
    training, validation = Corpus(items, validation=False), Corpus(items, validation=True)
    for plan, kind in ((recipe.FINDER, Finder), (recipe.TRACKER, Tracker), (recipe.READER, Reader)):
        if plan.name in only:
            torch.manual_seed(seed)
            trainer.fit(kind(True), plan, training, validation)
