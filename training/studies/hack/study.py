"""`handcue study hack`: classifiers trained on real silhouettes, on generated ones, and on both."""

import copy
import hashlib
from dataclasses import replace

import numpy as np
from torch import nn

from handcue.inference.models.mask_reader import SIZE
from handcue.training import recipe
from handcue.training.engine.batches import Sampler
from handcue.training.engine.plan import Plan
from handcue.training.engine.run import Run, Setup
from handcue.training.export.graphs import ClassifierGraph
from handcue.training.models.networks import Classifier
from handcue.training.studies.hack import baselines, damage, networks
from handcue.training.studies.hack.findings import (
    BOTH,
    DAMAGED,
    GENERATED,
    HOLDOUT,
    OTHERS,
    RANDOM,
    REAL,
    SAME_HAND,
    Findings,
)
from handcue.training.studies.hack.networks import ConditionalGan, PaperCnn, VggAttention
from handcue.training.studies.hack.silhouettes import BLOCKS, CLASSES, Masks, augmented_sample, plain_sample

GENERATED_MASKS = 2500
FEW, FEW_SEEDS = (5, 10, 25, 100), 3  # real masks of each class, and how often each number is drawn
VGG = "VGG16 with self-attention"
EXPORTED = {DAMAGED: "masks", REAL: "real", GENERATED: "generated"}  # the names by which capture mode finds them


def _predict(network: Classifier, masks: Masks) -> np.ndarray:
    return network.probabilities(masks.images[..., None]).argmax(1)


def _accuracy(network: Classifier, masks: Masks) -> float:
    return float((_predict(network, masks) == masks.classes).mean())


class _Study:
    def __init__(self, masks: Masks, others: Masks | None, run: Run) -> None:
        self._masks, self._run, self.findings = masks, run, Findings()
        self._others = {OTHERS: others} if others else {}
        print(f"Working out VGG16's and the classical features of {len(masks):,} masks", flush=True)
        self._vgg, self._classical = networks.vgg_features(masks, run.setup.pretrained), baselines.features(masks)

    def _fit(self, network: nn.Module, name: str, plan: Plan, sampler: Sampler, masks: Masks) -> None:
        """Early stopping watches the training masks: nothing, the GAN included, sees a test mask."""
        plan = replace(plan, name=name)
        progress = self._run.fit(network, plan, sampler, (masks, masks))
        if name.startswith(HOLDOUT):
            self.findings.curves.append((progress, plan))

    def _generate(self, name: str, plan: Plan, real: Masks) -> Masks:
        self._fit(gan := ConditionalGan(), f"{name}-gan", plan, networks.noisy_sample, real)
        return gan.generate(self._run.count(GENERATED_MASKS, 60), self._run.setup.seed)

    def compare_models(self, split: str, is_test: np.ndarray) -> None:
        """Tables 3 and 4."""
        real, test = self._masks[~is_test], self._masks[is_test]
        generated = self._generate(split, recipe.HACK_GAN, real)
        cnns = {REAL: PaperCnn(), GENERATED: PaperCnn()}
        self._fit(cnns[REAL], f"{split}-real", recipe.HACK_CNN, augmented_sample, real)
        self._fit(cnns[GENERATED], f"{split}-generated", recipe.HACK_CNN, augmented_sample, generated)
        cnns[BOTH], both = copy.deepcopy(cnns[REAL]), real.mixed_with(generated)
        self._fit(cnns[BOTH], f"{split}-both", recipe.HACK_FINE_TUNING, augmented_sample, both)
        self._fit(vgg := VggAttention(), f"{split}-vgg", recipe.HACK_CNN, plain_sample, self._vgg[~is_test])
        self.findings.truths[split] = test.classes
        self.findings.answers[split] = {
            **{model: _predict(cnn, test) for model, cnn in cnns.items()},
            VGG: _predict(vgg, self._vgg[is_test]),
            **{name: baselines.classify(rows, self._masks.classes, is_test) for name, rows in self._classical.items()},
        }
        if split == HOLDOUT:
            self.findings.look_for_copies(generated, real, test)
            cnns[DAMAGED] = copy.deepcopy(cnns[BOTH])
            self._fit(cnns[DAMAGED], f"{split}-damaged", recipe.HACK_DAMAGED, damage.damaged_sample, both)
            self._test_robustness(cnns, test)
            for model, name in EXPORTED.items():
                self._run.ship(
                    ClassifierGraph(cnns[model], "mask", SIZE, CLASSES), name, augmented_sample, (real, test)
                )

    def _test_robustness(self, cnns: dict[str, PaperCnn], test: Masks) -> None:
        """Table 2."""
        tests = {kind: damage.damaged(test, kind) for kind in damage.KINDS} | self._others
        for model, cnn in cnns.items():
            self.findings.robustness[model] = {kind: _accuracy(cnn, masks) for kind, masks in tests.items()}

    def compare_with_few(self, per_class: int, seed: int, is_test: np.ndarray) -> None:
        """Whether generated masks add anything to plain augmentation when real ones are scarce."""
        name, real = f"few{per_class}-seed{seed}", self._masks[~is_test].few(per_class, np.random.default_rng(seed))
        tests = {SAME_HAND: self._masks[is_test], **self._others}
        methods = {
            "as they are": (plain_sample, real),
            "augmented": (augmented_sample, real),
            "augmented and generated": (
                augmented_sample,
                real.mixed_with(self._generate(name, recipe.HACK_FEW_GAN, real)),
            ),
        }
        for method, (sampler, masks) in methods.items():
            self._fit(cnn := PaperCnn(), f"{name}-{method.replace(' ', '_')}", recipe.HACK_FEW_CNN, sampler, masks)
            for test, tested in tests.items():
                self.findings.few[test][method][per_class].append(_accuracy(cnn, tested))


def study(masks: Masks, others: Masks | None, setup: Setup, cross_validate: bool) -> str:
    """`others` are other people's hands, for testing alone. Returns the report's text."""
    run = Run(setup, hashlib.sha256(masks.images.tobytes() + masks.classes.tobytes()).hexdigest())
    work, blocks = _Study(masks, others, run), masks.blocks()
    work.compare_models(HOLDOUT, is_test := blocks == BLOCKS - 1)
    available = np.bincount(masks.classes[~is_test]).min()
    for per_class in (count for count in FEW if count <= available):
        for seed in range(setup.seed, setup.seed + FEW_SEEDS):
            work.compare_with_few(per_class, seed, is_test)
    if cross_validate:
        for block in range(BLOCKS - 1):
            work.compare_models(f"block{block + 1}", blocks == block)
        order = np.random.default_rng(setup.seed).permutation(len(masks))
        work.compare_models(RANDOM, masks[order].blocks()[np.argsort(order)] == 0)
    return work.findings.write(setup.out)
