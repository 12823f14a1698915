"""`handcue train`: from the user's data to the int8 models."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from handcue.training import mask_model, recipe
from handcue.training.data.datasets import Warn, read_items
from handcue.training.data.items import Item
from handcue.training.engine.run import Run, Setup, Split, digest
from handcue.training.export.graphs import Cnn3dGraph, FinderGraph, TrackerGraph
from handcue.training.gan import gesture_gan
from handcue.training.gan.rare_poses import redrawn_hands
from handcue.training.labelling.cut_outs import with_cut_outs, with_faces
from handcue.training.labelling.joints import FindJoints
from handcue.training.labelling.pseudo_labeller import PseudoLabeller
from handcue.training.models.cnn3d import Cnn3d
from handcue.training.models.networks import Finder, Reader, Tracker
from handcue.training.samplers.corpus import split_corpus

FIRST_PASS = "first_pass"  # the folder of the models whose mistakes are learned from


def _enriched(run: Run, items: list[Item]) -> Split:
    """With what the first passes find in the data, and with generated hands."""
    training, validation = split_corpus(items, PseudoLabeller(run.setup.out / FIRST_PASS))
    own = run.setup.out / gesture_gan.SHIPPED.name
    generator = gesture_gan.load(own if own.exists() else gesture_gan.SHIPPED)
    rng, count = np.random.default_rng(run.setup.seed), run.count(recipe.GENERATED_HANDS, 50)
    return training.with_generated(redrawn_hands(generator, items, count, rng)), validation


def _train_recognizer(run: Run, items: list[Item], split: Split, networks: Collection[str]) -> None:
    finder, tracker = Finder(run.setup.pretrained), Tracker(run.setup.pretrained)
    if "finder" in networks:
        run.fit(finder, recipe.FINDER, split)
        run.ship(FinderGraph(finder), recipe.FINDER, split, FIRST_PASS)
    if "tracker" in networks or "cnn3d" in networks:
        run.fit(tracker, recipe.TRACKER, split)
        run.ship(TrackerGraph(tracker), recipe.TRACKER, split, FIRST_PASS)
    enriched, reader = _enriched(run, items), Reader(run.setup.pretrained).start_from(tracker)
    if "finder" in networks:
        run.fit(finder, recipe.FINDER_AGAIN, enriched)
        run.ship(FinderGraph(finder), recipe.FINDER, split)
    if "tracker" in networks:
        run.fit(tracker, recipe.TRACKER_AGAIN, enriched)
        run.ship(TrackerGraph(tracker), recipe.TRACKER, split)
    if "cnn3d" in networks:
        run.fit(reader, recipe.READER, enriched)
        run.fit(cnn3d := Cnn3d(reader), recipe.CNN3D, enriched)
        run.ship(Cnn3dGraph(cnn3d), recipe.CNN3D, enriched)


def train(
    sources: list[Path],
    networks: Collection[str],
    setup: Setup,
    find_joints: FindJoints,
    find_faces: FindJoints,
    warn: Warn,
) -> None:
    items = (
        with_faces(with_cut_outs(read_items(sources, warn), find_joints), find_faces)
        if set(networks) != {"masks"}
        else []
    )
    run, split = Run(setup, digest(items)), split_corpus(items)
    if "generator" in networks:
        gesture_gan.train(run, split)
    if {"finder", "tracker", "cnn3d"} & set(networks):
        _train_recognizer(run, items, split, networks)
    if "masks" in networks:
        mask_model.train(Run(setup, digest([])))
