from dataclasses import replace

import numpy as np
import torch
from torch.utils.data import default_collate

from handcue.training import recipe
from handcue.training.engine.loop import Trainer
from handcue.training.engine.run import Run, Setup
from handcue.training.gan import generator, gesture_gan, losses, pairs
from handcue.training.samplers.corpus import split_corpus


def test_training_lowers_the_loss_and_the_adversarial_term_changes_the_generator(tmp_path, monkeypatch):
    """The two trainings start alike and see the same samples, so only that term can part them."""
    split, plan = split_corpus([]), replace(recipe.GENERATOR, epochs=2, epoch_samples=4, batch=2, repeats=2)
    sample = pairs.pair_sample(split[0], np.random.default_rng(0), False)
    monkeypatch.setattr(pairs, "pair_sample", lambda *_: sample)
    monkeypatch.setattr(generator, "WIDTHS", (8, 8, 8, 8))
    monkeypatch.setattr(losses, "DISCRIMINATOR_WIDTHS", (8, 8, 8, 8))
    monkeypatch.setattr(gesture_gan, "SKELETON_DRAWS", 0)
    for name in ("GENERATOR", "GENERATOR_ABLATION"):
        monkeypatch.setattr(recipe, name, replace(plan, learning_rate=3e-3))
    saved = []
    monkeypatch.setattr(Trainer, "_save", lambda *arguments: saved.append(arguments[-1]))
    gesture_gan.train(Run(Setup(tmp_path, pretrained=False), ""), split)
    (first, _), (second, _) = saved[0].losses
    assert second < first
    full, ablated = (gesture_gan.load(tmp_path / name) for name in ("generator_adversarial.pt", "generator.pt"))
    assert not torch.equal(full.to_pixels[-1].weight, ablated.to_pixels[-1].weight)


def test_the_generator_sees_nothing_of_the_old_hand_but_its_appearance():
    sample = pairs.pair_sample(split_corpus([])[0], np.random.default_rng(0), False)
    image, own, goal, hole = generator.as_planes(default_collate([sample]))
    network = generator.Generator().eval()
    appearance = network.appearance(image, own)
    painted = network(image, hole, goal, appearance)
    assert torch.equal(painted, network(image * (1 - hole), hole, goal, appearance))
    assert torch.equal(painted * (1 - hole), image * (1 - hole))
