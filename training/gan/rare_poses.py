"""Real people in real rooms, with the hand redrawn in the poses and views that the data has few of."""

from collections.abc import Iterator, Sequence

import numpy as np

from handcue.inference.gestures import NONE
from handcue.training.data.items import Item, LabelledImage
from handcue.training.data.poses import POSES, UNKNOWN
from handcue.training.gan import generate, goals, seeds
from handcue.training.gan.generator import Generator
from handcue.training.labelling.cut_outs import cut_out
from handcue.training.parallel import parallel_map
from handcue.training.samplers.corpus import DRAWN_POSES

VIEWS = 300  # drawn skeletons of each pose
MAX_SEEDS = 4000


def redrawn_hands(
    generator: Generator, items: Sequence[Item], count: int, rng: np.random.Generator, workers: int = 0
) -> Iterator[Item]:
    """None if no picture came with joints. Half stay in their rooms, and half are cut out."""
    # A hand at the lips is no seed: the generator cannot draw a face.
    starts = seeds.sampled(items, {*POSES, NONE, UNKNOWN} - {"mute"}, min(count, MAX_SEEDS), rng)

    def redraw(task: tuple[str, np.random.Generator]) -> list[LabelledImage]:
        pose, own_rng = task
        jobs = generate.in_pose(starts, goals.drawn_skeletons(pose, VIEWS), pose, count // len(DRAWN_POSES), own_rng)
        painted = [one.clip[-1][0] for one in generate.paint(generator, jobs)]
        return painted[::2] + [cut_out(labelled.image, labelled.annotations[0]) for labelled in painted[1::2]]

    tasks = list(zip(DRAWN_POSES, rng.spawn(len(DRAWN_POSES)), strict=True)) if starts else []
    return (Item(hand, None, "") for hands in parallel_map(redraw, tasks, workers) for hand in hands)
