"""`handcue train`: from the user's data to the int8 models."""

import hashlib
import math
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
import torch
from accelerate import Accelerator
from torch import nn

from handcue.inference.tracks import Locator
from handcue.training import recipe
from handcue.training.cnn3d import Cnn3d
from handcue.training.corpus import Corpus
from handcue.training.datasets import Warn, read_items
from handcue.training.export import export
from handcue.training.graphs import Cnn3dGraph, FinderGraph, Graph, TrackerGraph
from handcue.training.loop import Plan, Trainer, tickets
from handcue.training.networks import Finder, Reader, Tracker
from handcue.training.stills import Item

CALIBRATION_SAMPLES, CHECKED_SAMPLES = 200, 2000


@dataclass(frozen=True)
class Request:
    sources: list[Path]
    out: Path
    only: list[str]
    seed: int = 0
    length: float = 1.0  # a share of the recipe's samples
    pretrained: bool = True
    workers: int = 0


def digest(items: list[Item]) -> str:
    """Tells one set of pictures and labels from another, wherever it is kept."""
    summary = hashlib.sha256()
    for item in items:
        summary.update(f"{item.pose}{[mark.pose for mark in item.still.marks]}".encode())
        summary.update(item.still.image[::16, ::16].tobytes())
    return summary.hexdigest()


def shortened(plan: Plan, length: float) -> Plan:
    epochs = max(round(plan.epochs * math.sqrt(length)), 2)
    batches = max(round(plan.epochs * plan.epoch_samples * length / epochs / plan.batch), 1)
    return replace(plan, epochs=epochs, epoch_samples=batches * plan.batch)


class _Run:
    def __init__(self, request: Request, items: list[Item]) -> None:
        self._request, self._items = request, items
        self._accelerator = Accelerator(cpu=not torch.cuda.is_available())
        self._trainer = Trainer(self._accelerator, request.out, request.seed, digest(items), request.workers)
        self._split = Corpus(items, validation=False), Corpus(items, validation=True)

    def fit(self, network: nn.Module, plan: Plan) -> None:
        self._trainer.fit(network, shortened(plan, self._request.length), *self._split)

    def ship(self, graph: Graph, plan: Plan) -> None:
        if self._accelerator.is_main_process:
            rng, share = np.random.default_rng(self._request.seed), min(max(self._request.length * 5, 0.05), 1)
            calibration, checks = (
                [plan.sampler(corpus, np.random.default_rng(seed), False) for seed, _ in tickets(rng, count * share)]
                for corpus, count in zip(self._split, (CALIBRATION_SAMPLES, CHECKED_SAMPLES), strict=True)
            )
            path = self._request.out / f"{plan.name}.onnx"
            in_torch, in_int8 = export(graph, path, calibration, checks)
            print(f"{path}: {in_int8:.1%} right in int8, {in_torch:.1%} in torch, {path.stat().st_size / 1e6:.2f} MB")
        self._accelerator.wait_for_everyone()

    def box_loose_pictures(self) -> None:
        """From here on, use the pictures that came with a label and no box too."""
        locate = Locator(self._request.out).boxes
        self._split = Corpus(self._items, False, locate), Corpus(self._items, True, locate)


def train(request: Request, warn: Warn) -> None:
    cv2.setNumThreads(1)
    request.out.mkdir(parents=True, exist_ok=True)
    run = _Run(request, read_items(request.sources, warn))
    if "finder" in request.only:
        torch.manual_seed(request.seed)
        run.fit(finder := Finder(request.pretrained), recipe.FINDER)
        run.ship(FinderGraph(finder), recipe.FINDER)
    if "tracker" in request.only:
        torch.manual_seed(request.seed)
        run.fit(tracker := Tracker(request.pretrained), recipe.TRACKER)
        run.ship(TrackerGraph(tracker), recipe.TRACKER)
    if "cnn3d" in request.only:
        torch.manual_seed(request.seed)
        run.fit(reader := Reader(request.pretrained), recipe.READER)
        run.box_loose_pictures()
        torch.manual_seed(request.seed)
        run.fit(cnn3d := Cnn3d(reader), recipe.CNN3D)
        run.ship(Cnn3dGraph(cnn3d), recipe.CNN3D)
