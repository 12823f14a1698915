"""`handcue study hack`: classifiers trained on real silhouettes, on generated ones, and on both."""

import copy
import hashlib
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import pairwise_distances_argmin_min, precision_recall_fscore_support
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from handcue.inference.models.mask_reader import SIZE
from handcue.training import report
from handcue.training.data.datasets import Warn
from handcue.training.engine.loop import ADAM_FOR_GANS, Plan, learning_curves
from handcue.training.engine.run import Run, Setup
from handcue.training.export.graphs import ClassifierGraph
from handcue.training.models.networks import Classifier
from handcue.training.studies.hack import hack_networks, silhouettes
from handcue.training.studies.hack.hack_networks import ConditionalGan, PaperCnn, VggAttention
from handcue.training.studies.hack.silhouettes import BLOCKS, CLASSES, Masks

GAN = Plan(
    "gan", hack_networks.draw_with_noise, epochs=7, epoch_samples=12800, batch=32, learning_rate=1.2e-3,
    optimizer=ADAM_FOR_GANS, weight_decay=0, mines=False, adversarial=True, metrics=("critic", "generator"),
)  # fmt: skip
CNN = Plan(
    "cnn",
    silhouettes.draw,
    epochs=6,
    epoch_samples=6800,
    batch=68,
    learning_rate=2e-3,
    mines=False,
    metrics=("MSE", "MAE"),
)
GENERATED = 5000
HOLDOUT, RANDOM = f"block{BLOCKS}", "random"
REAL, ALONE, BOTH = "CNN, trained on real", "CNN, trained on generated alone", "CNN, real then both"
VGG, HU = "VGG16 with self-attention, real", "Hu moments, linear"


@dataclass
class _Findings:
    answers: dict[str, dict[str, np.ndarray]] = field(default_factory=lambda: defaultdict(dict))  # by model and split
    truths: dict[str, np.ndarray] = field(default_factory=dict)
    curves: list[bytes] = field(default_factory=list)
    generated: list[report.Section] = field(default_factory=list)

    def accuracy(self, model: str, *splits: str) -> float:
        return float(np.concatenate([self.answers[model][split] == self.truths[split] for split in splits]).mean())


def _hu_moments(masks: Masks) -> np.ndarray:
    return np.log(np.abs([cv2.HuMoments(cv2.moments(image / 255))[:, 0] for image in masks.images]) + 1e-30)


def _generated_sections(generated: Masks, training: Masks, test: Masks) -> list[report.Section]:
    def nearest(masks: Masks) -> tuple[np.ndarray, np.ndarray]:
        rows = (part.images.reshape(len(part), -1).astype(np.float32) / 255 for part in (masks, training))
        return pairwise_distances_argmin_min(*rows)

    shown = generated[np.argsort(generated.classes[: 12 * len(CLASSES)], kind="stable")]
    twins, _ = nearest(shown)
    own, unseen = (
        np.median(nearest(masks[np.arange(0, len(masks), len(masks) // 300 + 1)])[1]) for masks in (generated, test)
    )
    text = (
        "Each generated mask, and to its right the nearest that the GAN was trained on. The median distance to the "
        f"nearest is {own:.1f} for generated masks and {unseen:.1f} for real ones that it never saw. A copy has 0."
    )
    pairs = [np.hstack(pair) for pair in zip(shown.images, training.images[twins], strict=True)]
    return [
        report.Section(
            "Generated hands", f"A row each: {', '.join(CLASSES)}.", pictures=[report.sheet(list(shown.images), 12)]
        ),
        report.Section("Does the GAN copy?", text, pictures=[report.sheet(pairs, 6)]),
    ]


def _study_split(
    run: Run, name: str, masks: Masks, vgg: tuple[Masks, Masks], is_test: np.ndarray, findings: _Findings
) -> None:
    """Nothing, the GAN included, sees the test part. Early stopping watches the training masks as they are."""
    plain, test, training = masks[~is_test], masks[is_test], masks[~is_test].grown()
    findings.truths[name] = test.classes

    def fit(network: Classifier, model: str, plan: Plan, split: tuple[Masks, Masks], tested: Masks = test) -> None:
        progress = run.fit(network, replace(plan, name=f"{name}-{plan.name}"), split)
        findings.answers[model][name] = network.probabilities(tested.images[..., None]).argmax(1)
        if name == HOLDOUT:
            findings.curves.append(report.png(learning_curves(progress, replace(plan, name=model))))

    progress = run.fit(gan := ConditionalGan(), replace(GAN, name=f"{name}-gan"), (training, plain))
    generated = gan.generate(run.count(GENERATED, 100), run.setup.seed)
    fit(on_real := PaperCnn(), REAL, replace(CNN, name="real"), (training, plain))
    fit(PaperCnn(), ALONE, replace(CNN, name="generated"), (generated.grown(4), generated))
    fit(
        on_both := copy.deepcopy(on_real),
        BOTH,
        replace(CNN, name="both", epochs=3, learning_rate=5e-4),
        (training + generated, plain),
    )
    seen = vgg[0][~is_test]
    fit(VggAttention(), VGG, replace(CNN, name="vgg", epochs=3), (seen + vgg[1][~is_test], seen), vgg[0][is_test])
    linear = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)).fit(_hu_moments(plain), plain.classes)
    findings.answers[HU][name] = linear.predict(_hu_moments(test))
    if name == HOLDOUT:
        findings.curves.append(report.png(learning_curves(progress, GAN)))
        findings.generated = _generated_sections(generated, training, test)
        run.ship(ClassifierGraph(on_both, "mask", SIZE, CLASSES), replace(CNN, name="masks"), (training, test))


def _sections(findings: _Findings) -> list[report.Section]:
    blocks = [name for name in findings.truths if name != RANDOM]
    rows = [
        (model, findings.accuracy(model, HOLDOUT), findings.accuracy(model, *blocks), findings.accuracy(model, RANDOM))
        for model in findings.answers
    ]
    text = "Holdout tests on the last fifth of each class. The random split, the paper's, tests on near copies."
    true, scores, matrices = np.concatenate([findings.truths[name] for name in blocks]), [], []
    names = np.array(CLASSES)
    for model, answers in findings.answers.items():
        predicted = np.concatenate([answers[name] for name in blocks])
        scores.append(
            (model, *precision_recall_fscore_support(true, predicted, average="weighted", zero_division=0)[:3])
        )
        matrices.append(report.png(report.confusion(names[true].tolist(), names[predicted].tolist(), model)))
    return [
        report.Section(
            "Accuracy", text, report.Table(("Model", "Holdout", "Leave one block out", "Random split"), rows)
        ),
        report.Section(
            "Leave one block out", "", report.Table(("Model", "Precision", "Recall", "F1"), scores), matrices
        ),
        *findings.generated,
        report.Section("Losses", "Of the holdout split.", pictures=findings.curves),
    ]


def study(source: Path, setup: Setup, warn: Warn) -> str:
    masks = silhouettes.read_masks(source, warn)
    run, findings = (
        Run(setup, hashlib.sha256(masks.images.tobytes() + masks.classes.tobytes()).hexdigest()),
        _Findings(),
    )
    flipped = Masks(masks.images[:, :, ::-1].copy(), masks.classes)
    features = hack_networks.vgg_features(masks + flipped, setup.pretrained)
    vgg = features[np.arange(len(masks))], features[np.arange(len(masks)) + len(masks)]
    blocks, order = masks.blocks(), np.random.default_rng(setup.seed).permutation(len(masks))
    splits = {f"block{block + 1}": blocks == block for block in reversed(range(BLOCKS))}
    for name, is_test in (splits | {RANDOM: masks[order].blocks()[np.argsort(order)] == 0}).items():
        _study_split(run, name, masks, vgg, is_test, findings)
    return report.write(setup.out / "report.html", "HaCk", _sections(findings))
