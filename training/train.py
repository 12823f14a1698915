"""`handcue train`: from labelled pictures to the int8 models."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import torch

from handcue.inference.models.runtime import model_paths
from handcue.training import mask_model, recipe
from handcue.training.data.disk_list import DiskList
from handcue.training.data.items import Item
from handcue.training.deep.deep import train_further
from handcue.training.engine.batches import Split
from handcue.training.engine.cores import default_workers, torch_threads
from handcue.training.engine.run import Run, Setup, digest
from handcue.training.export.graphs import Cnn3dGraph, FinderGraph, TrackerGraph, VerifierGraph
from handcue.training.gan import gesture_gan
from handcue.training.gan.rare_poses import redrawn_hands
from handcue.training.labelling.cut_outs import with_cut_outs, with_faces
from handcue.training.labelling.joints import FindJoints
from handcue.training.labelling.pseudo_labeller import PseudoLabeller
from handcue.training.models.cnn3d import Cnn3d
from handcue.training.models.networks import Finder, Reader, Tracker
from handcue.training.models.verifier import Verifier
from handcue.training.motion.paths import real_paths
from handcue.training.parallel import CAN_FORK, side_by_side
from handcue.training.samplers.corpus import draw_hands_ahead, split_corpus
from handcue.training.samplers.finder import finder_sample
from handcue.training.samplers.samples import reader_sample, tracker_sample
from handcue.training.samplers.sequences import sequence_sample
from handcue.training.samplers.verifier import verifier_sample

SIDE_BY_SIDE_WORKERS = 6  # with at least so many, each network trains in a process of its own
CHUNK_BYTES, CHUNK_ITEMS = 300 * 10**6, 4000
DRAWN_AHEAD_LENGTH = 0.1  # a shorter run takes few of the drawn hands


def _finder(run: Run, split: Split) -> None:
    run.fit(network := Finder(run.setup.pretrained), recipe.FINDER, finder_sample, split)
    run.ship(FinderGraph(network), "finder", finder_sample, split)


def _tracker(run: Run, split: Split) -> None:
    run.fit(network := Tracker(run.setup.pretrained), recipe.TRACKER, tracker_sample, split)
    run.ship(TrackerGraph(network), "tracker", tracker_sample, split)


def _cnn3d(run: Run, split: Split) -> None:
    run.fit(reader := Reader(run.setup.pretrained), recipe.READER, reader_sample, split)
    run.fit(network := Cnn3d(reader), recipe.CNN3D, sequence_sample, split)
    run.ship(Cnn3dGraph(network), "cnn3d", sequence_sample, split)


def _verifier(run: Run, split: Split) -> None:
    run.fit(
        network := Verifier(run.setup.pretrained, trains_early_stages=torch.cuda.is_available()),
        recipe.VERIFIER,
        verifier_sample,
        split,
    )
    run.ship(VerifierGraph(network), "verifier", verifier_sample, split)


_RECOGNITION = {"finder": _finder, "tracker": _tracker, "cnn3d": _cnn3d, "verifier": _verifier}
_JOBS: dict[str, Callable[[Run, Split], None]] = {
    **_RECOGNITION,
    "generator": gesture_gan.train,
    "masks": lambda run, _: mask_model.train(run),
}


def _in_chunks(items: Iterable[Item]) -> Iterator[list[Item]]:
    chunk, size = [], 0
    for item in items:
        chunk.append(item)
        if (size := size + item.labelled.image.nbytes) > CHUNK_BYTES or len(chunk) == CHUNK_ITEMS:
            yield chunk
            chunk, size = [], 0
    yield chunk


def _enriched(items: Sequence[Item], setup: Setup, workers: int) -> Split:
    """With the shipped models' boxes and mistakes, and with hands that the shipped generator redraws."""
    training, validation = split_corpus(items, PseudoLabeller(), workers=workers)
    rng, count = np.random.default_rng(setup.seed), setup.count(recipe.GENERATED_HANDS, 50)
    redrawn = DiskList(setup.out, redrawn_hands(gesture_gan.load(), items, count, rng, workers))
    if setup.length >= DRAWN_AHEAD_LENGTH:
        draw_hands_ahead(setup.out, workers)
    return training.with_generated(redrawn), validation


def train(
    pictures: Iterable[Item],
    networks: Collection[str],
    setup: Setup,
    find_joints: FindJoints,
    find_faces: FindJoints,
    parent: Path | None = None,
    takes: Sequence[Path] = (),
) -> None:
    """The pictures pass through memory in chunks, into a file in the run's folder.

    With a `parent` model, each network goes on from its file. `takes` are files of joints over time.
    """
    workers = default_workers(1) if setup.workers is None else setup.workers
    with torch_threads(1) if workers > 1 else nullcontext():  # its threads do not survive a fork
        labelled = (
            with_faces(with_cut_outs(chunk, find_joints, workers), find_faces) for chunk in _in_chunks(pictures)
        )
        items = DiskList(setup.out, chain.from_iterable(labelled))
        if parent:
            split = split_corpus(items, PseudoLabeller(parent), workers)
        else:
            split = _enriched(items, setup, workers) if _RECOGNITION.keys() & networks else split_corpus(items)
    if takes and "cnn3d" in networks:
        split[0].paths = split[1].paths = real_paths(takes)
    data_digest = digest(items)
    print(f"The data is ready: {len(items):,} pictures and cut-outs.", flush=True)

    def job(name: str, own_workers: int | None) -> None:
        own_setup = replace(setup, workers=own_workers)
        if parent:
            train_further(name, model_paths(parent)[name], own_setup, data_digest, split)
        else:
            _JOBS[name](Run(own_setup, data_digest), split)

    if CAN_FORK and workers >= SIDE_BY_SIDE_WORKERS and "WORLD_SIZE" not in os.environ:
        each = workers / sum(recipe.WORKER_SHARES[name] for name in networks)
        with torch_threads(1):
            side_by_side(
                {name: partial(job, name, max(round(each * recipe.WORKER_SHARES[name]), 1)) for name in networks}
            )
    else:
        for name in dict.fromkeys(networks):
            job(name, setup.workers)
