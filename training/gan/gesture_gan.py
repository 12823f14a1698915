"""Trains, saves and loads the generator. Its file also holds the typical skeletons of each pose."""

from pathlib import Path
from typing import Any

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
from handcue.training.gan.inpainter import Inpainter

SHIPPED = assets.FOLDER / "generator.pt"
SKELETON_DRAWS = 20000  # hands that the typical skeletons are averaged from


def train(run: Run, split: Split) -> None:
    """Also trains it without the adversarial loss, to show what that adds."""
    skeletons = pairs.typical_skeletons(split[0], run.count(SKELETON_DRAWS, 20), np.random.default_rng(run.setup.seed))
    for plan, weight in ((recipe.GENERATOR, losses.ADVERSARIAL), (recipe.GENERATOR_ABLATION, 0)):
        run.fit(gan := losses.GestureGan(run.setup.pretrained, weight), plan, pairs.pair_sample, split)
        saved = {
            "weights": gan.generator.half().state_dict(),
            "skeletons": {pose: torch.from_numpy(views) for pose, views in skeletons.items()},
        }
        name = SHIPPED.name if weight else "generator_ablation.pt"
        with replacing(run.setup.out / name) as aside, aside.open("wb") as file:
            torch.save(saved, file)


def load(path: Path = SHIPPED) -> Generator:
    saved = load_checkpoint(path)
    generator: Any = Generator() if "weights" in saved else Inpainter()
    generator.load_state_dict(saved.get("weights", saved))
    return generator.eval()


def real_skeletons(pose: str) -> list[np.ndarray]:
    """Typical views of a pose in the shipped generator's training data."""
    if "skeletons" not in (saved := load_checkpoint(SHIPPED)):
        return goals.drawn_skeletons(pose)
    return list(saved["skeletons"][pose].double().numpy())
