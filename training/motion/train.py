"""`handcue train DATA --only motion`: fits the motion model, sets its threshold on held-back people, and exports it."""

import hashlib
import json
import logging
import math
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.utils.data import default_collate

from handcue.inference.errors import HandcueError
from handcue.inference.gestures import WAVE
from handcue.inference.io.files import read_file, replacing
from handcue.inference.models import runtime
from handcue.inference.models.motion import JOINTS, MOTIONS, STEPS
from handcue.inference.results import DEFAULT_THRESHOLD
from handcue.inference.ring import GAP_SECONDS
from handcue.training.engine.plan import Plan
from handcue.training.engine.run import Run, Setup
from handcue.training.motion.animation import TIMES
from handcue.training.motion.network import MotionNetwork
from handcue.training.motion.sampler import Corpus, as_inputs, motion_sample, recorded
from handcue.training.motion.takes import Take, read_takes
from handcue.training.provenance import provenance

PLAN = Plan("motion", epochs=10, epoch_samples=25600, batch=128, learning_rate=5e-3, weight_decay=0.05)
HELD_BACK = 3  # one person in so many
RECALL = 0.96  # of the held-back people's waves: the threshold finds at least so many
LICENCE = "Trained on MIT and Apache-2.0 recordings of joints: see Handcue's model card"


def split_by_person(takes: Sequence[Take]) -> tuple[list[Take], list[Take]]:
    """For training, and held back. Each part gets people who wave, and people who do not."""
    wavers = {take.person for take in takes if take.kind == WAVE}
    groups = sorted(wavers), sorted({take.person for take in takes} - wavers)
    held_back = {person for group in groups for person in group[HELD_BACK - 1 :: HELD_BACK]}
    return [one for one in takes if one.person not in held_back], [one for one in takes if one.person in held_back]


@torch.no_grad()
def wave_level(network: MotionNetwork, take: Take) -> float:
    """The highest log odds of a wave that a hand keeps for two steps in a row, as the trigger asks."""
    levels = [-math.inf]
    for hand in take.hands:
        trails = (recorded(take, hand, end + TIMES) for end in np.arange(0, take.seconds + 0.01, GAP_SECONDS))
        inputs = [as_inputs(joints[:, JOINTS], depth) for joints, depth in trails if np.isfinite(joints[-1, 0])]
        if len(inputs) > 1:
            logits = network.logits(**default_collate(inputs))
            odds = logits[:, -1] - logits[:, :-1].logsumexp(1)
            levels.append(torch.minimum(odds[1:], odds[:-1]).max().item())
    return max(levels)


def _set_threshold(network: MotionNetwork, held_back: Sequence[Take]) -> str:
    """Shifts the odds of a wave, so that the chosen level scores the default threshold. Returns what it finds there."""
    levels = np.array([wave_level(network, take) for take in held_back])
    is_wave = np.array([take.kind == WAVE for take in held_back])
    highest = float(np.quantile(levels[is_wave], 1 - RECALL, method="lower"))
    level = max(min(highest, (highest + levels[~is_wave].max()) / 2), 0)  # midway to the most wave-like other take
    network.last.bias.data[-1] += math.log(DEFAULT_THRESHOLD / (1 - DEFAULT_THRESHOLD)) - level
    found, false = ((levels[part] >= level).sum() for part in (is_wave, ~is_wave))
    return f"from log odds of {level:.1f}: in {found} of {is_wave.sum()} held-back waves, and {false} other takes"


class _Graph(nn.Module):
    def __init__(self, network: MotionNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, joints: Tensor, seen: Tensor, below: Tensor) -> Tensor:
        return self.network.logits(joints, seen, below).softmax(1)


def _export(network: MotionNetwork, path: Path, corpus: Corpus, made_by: dict[str, object]) -> None:
    """In float32, as it is small. The file is written only if it answers as torch does."""
    graph, rng = _Graph(network).eval(), np.random.default_rng(0)
    samples = (motion_sample(corpus, rng, False) for _ in range(100))
    checks = [{name: sample[name][None] for name in ("joints", "seen", "below")} for sample in samples]
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        example = tuple(map(torch.from_numpy, checks[0].values()))
        program = torch.onnx.export(graph, example, input_names=list(checks[0]), opset_version=18, verbose=False)
    assert program is not None
    model = program.model_proto
    for part in (model.graph, *model.graph.node, *model.graph.value_info, *model.graph.initializer):
        del part.metadata_props[:]  # stack traces, with the paths of the machine that trained it
    metadata = {"handcue_kind": "motion", "format_version": str(runtime.FORMAT_VERSION), "labels": " ".join(MOTIONS)}
    onnx.helper.set_model_props(
        model, metadata | {"size": str(STEPS), "licence": LICENCE, "provenance": json.dumps(made_by)}
    )
    with replacing(path) as aside, torch.no_grad():
        onnx.save(model, aside)
        exported = runtime.Model(aside, "motion")
        for inputs in checks:
            if not np.allclose(exported.run(**inputs)[0], graph(*map(torch.from_numpy, inputs.values())), atol=1e-3):
                raise HandcueError(f"{path}: not written, as it does not answer as the trained network does")


def train_motion(data: Sequence[Path], setup: Setup) -> Path:
    """Trains on the `.npz` files among `data`, and writes `motion.onnx` in the run's folder."""
    if not (paths := [path for path in data if path.suffix.lower() == ".npz"]):
        raise HandcueError("the motion model is trained on joints over time: give an .npz file of them as DATA")
    training, held_back = split_by_person(read_takes(paths))
    split = Corpus(training), Corpus(held_back)
    digest = hashlib.sha256(b"".join(map(read_file, paths))).hexdigest()
    run = Run(setup, digest)
    run.fit(network := MotionNetwork(), PLAN, motion_sample, split)
    found = _set_threshold(network, held_back)
    _export(network, path := setup.out / "motion.onnx", split[1], provenance(setup.seed, digest, None))
    print(f"{path}: fires {found}")
    return path
