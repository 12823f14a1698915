"""`handcue train`: from the user's data to the int8 models."""

from collections.abc import Collection
from pathlib import Path

from handcue.training import mask_model, recipe
from handcue.training.cnn3d import Cnn3d
from handcue.training.corpus import split_corpus
from handcue.training.datasets import Warn, read_items
from handcue.training.graphs import Cnn3dGraph, FinderGraph, TrackerGraph
from handcue.training.harden import gesture_gan
from handcue.training.networks import Finder, Reader, Tracker
from handcue.training.run import Run, Setup, digest
from handcue.training.surveyor import Surveyor


def train(sources: list[Path], networks: Collection[str], setup: Setup, warn: Warn) -> None:
    items = read_items(sources, warn)
    run, split = Run(setup, digest(items)), split_corpus(items)
    if "finder" in networks:
        run.fit(finder := Finder(setup.pretrained), recipe.FINDER, split)
        run.ship(FinderGraph(finder), recipe.FINDER, split)
    if "tracker" in networks:
        run.fit(tracker := Tracker(setup.pretrained), recipe.TRACKER, split)
        run.ship(TrackerGraph(tracker), recipe.TRACKER, split)
    surveyed = split_corpus(items, Surveyor(setup.out)) if {"tracker", "cnn3d"} & set(networks) else split
    if "tracker" in networks:
        run.fit(tracker, recipe.EVENED, surveyed)
        run.ship(TrackerGraph(tracker), recipe.TRACKER, split)
    if "cnn3d" in networks:
        run.fit(reader := Reader(setup.pretrained), recipe.READER, split)
        run.fit(cnn3d := Cnn3d(reader), recipe.CNN3D, surveyed)
        run.ship(Cnn3dGraph(cnn3d), recipe.CNN3D, surveyed)
    if "masks" in networks:
        mask_model.train(run)
    if "generator" in networks:
        gesture_gan.train(run, items)
