"""Trains, saves and loads the generator. Its file also holds the typical skeletons of each pose."""

from pathlib import Path

import numpy as np
import torch

from handcue import assets
from handcue.inference.io.files import replacing
from handcue.training import recipe
from handcue.training.engine.batches import Split
from handcue.training.engine.loop import load_checkpoint
from handcue.training.engine.run import Run
from handcue.training.gan import goals, losses, pairs
from handcue.training.gan.generator import Generator

SHIPPED = assets.FOLDER / "generator.pt"
SKELETON_DRAWS = 20000  # hands that the typical skeletons are averaged from


def train(run: Run, split: Split) -> None:
    """Trains it with the adversarial loss and without. The second is shipped: its poses are read more often."""
    skeletons = pairs.typical_skeletons(split[0], run.count(SKELETON_DRAWS, 20), np.random.default_rng(run.setup.seed))
    for plan, weight in ((recipe.GENERATOR, losses.ADVERSARIAL), (recipe.GENERATOR_ABLATION, 0)):
        run.fit(gan := losses.GestureGan(run.setup.pretrained, weight), plan, pairs.pair_sample, split)
        saved = {
            "weights": gan.generator.half().state_dict(),
            "skeletons": {pose: torch.from_numpy(views) for pose, views in skeletons.items()},
        }
        name = "generator_adversarial.pt" if weight else SHIPPED.name
        with replacing(run.setup.out / name) as aside, aside.open("wb") as file:
            torch.save(saved, file)


def load(path: Path = SHIPPED) -> Generator:
    generator = Generator()
    generator.load_state_dict(load_checkpoint(path)["weights"])
    return generator.eval()


def typical_skeletons(pose: str) -> list[np.ndarray]:
    """Views of a pose: from the shipped generator's training data, or drawn if that had too few."""
    real = load_checkpoint(SHIPPED)["skeletons"]
    return list(real[pose].double().numpy()) if pose in real else goals.drawn_skeletons(pose)
