import re
from dataclasses import replace

import numpy as np
import pytest
import torch
from scenery import hand, save
from torch.utils.data import default_collate

from handcue.app.cli import main as cli
from handcue.inference.models.mask_reader import GESTURE_OF, MaskReader, centred_hand
from handcue.training import recipe, report
from handcue.training.engine.loop import Trainer
from handcue.training.studies.hack import baselines, damage, networks, study
from handcue.training.studies.hack.silhouettes import Masks


def drawn_masks(per_class):
    images = [centred_hand(hand(pose, seed)[..., 3]) for pose in GESTURE_OF.values() for seed in range(per_class)]
    return Masks(np.stack(images), np.repeat(range(5), per_class))


def save_masks(folder, count):
    for name, gesture in GESTURE_OF.items():
        for number in range(count):
            save(folder / name.upper() / f"{number}.png", np.roll(hand(gesture, 0)[..., 3], number, axis=0))
    return folder


def test_the_study_trains_a_model_that_names_every_class(tmp_path, monkeypatch, capsys):
    for name, value in {"FEW": (5,), "FEW_SEEDS": 1, "EXPORTED": {study.DAMAGED: "masks"}}.items():
        monkeypatch.setattr(study, name, value)
    monkeypatch.setattr(recipe, "HACK_DAMAGED", replace(recipe.HACK_DAMAGED, epoch_samples=600000, batch=24))
    monkeypatch.setattr(Trainer, "_save", lambda *_: None)  # drawing takes longer than this training
    monkeypatch.setattr(report, "png", lambda _: b"")
    monkeypatch.setattr(networks, "vgg_features", lambda masks, _: Masks(np.ones((50, 9, 512), "f"), masks.classes))
    masks, out = save_masks(tmp_path / "masks", 10), tmp_path / "out"
    assert cli.main(["study", "hack", str(masks), "--quick", f"--out={out}"]) == 0
    reader, printed = MaskReader(out / "masks.onnx"), capsys.readouterr().out
    assert [reader.read(hand(pose, 0)[..., 3])[0] for pose in GESTURE_OF.values()] == list(GESTURE_OF)
    assert printed.startswith("Working out") and re.search(r"\(GB-ZM\) +\| 100.0%", printed)
    assert "data:image/png" in (out / "report.html").read_text("utf-8")


def test_too_few_masks_are_refused_before_any_work(tmp_path, capsys):
    assert cli.main(["study", "hack", str(save_masks(tmp_path / "masks", 3)), f"--out={tmp_path / 'out'}"]) == 1
    assert "fist has 3" in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_the_discriminator_teaches_the_generator():
    gan, masks = networks.ConditionalGan(), drawn_masks(1)
    batch = default_collate([networks.noisy_sample(masks, np.random.default_rng(n), False) for n in range(4)])

    def gradient():
        return torch.autograd.grad(gan(batch)[:, 0].mean(), gan.generator[0].weight)[0]

    before = gradient()
    assert torch.equal(gradient(), before)
    gan.discriminator.layers[-1].weight.data.neg_()
    assert not torch.equal(gradient(), before)


def test_blocks_keep_neighbours_together_and_few_masks_are_not_outweighed():
    masks = Masks(np.zeros((20, 64, 64), np.uint8), np.repeat([0, 1], 10))
    assert masks.blocks().tolist() == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4] * 2
    few = masks.few(2, np.random.default_rng(0))
    assert few.classes.tolist() == [0, 0, 1, 1]
    assert np.bincount(few.mixed_with(Masks(masks.images, np.full(20, 2))).classes).tolist() == [10, 10, 20]


@pytest.mark.parametrize("kind", damage.KINDS)
def test_damage_changes_a_mask_and_leaves_a_hand(kind):
    masks = drawn_masks(1)
    harmed = damage.damaged(masks, kind).images
    assert (np.abs(harmed.astype(int) - masks.images).mean((1, 2)) > 1).all() and (harmed.mean((1, 2)) > 15).all()


def test_zernike_and_hu_moments_ignore_a_turn_and_gabor_features_do_not():
    upright = drawn_masks(1)
    turned = Masks(np.rot90(upright.images, axes=(1, 2)).copy(), upright.classes)
    pairs = zip(baselines.features(upright).values(), baselines.features(turned).values(), strict=True)
    assert [np.allclose(*pair, atol=1e-3) for pair in pairs] == [True, True, False, False, False]
