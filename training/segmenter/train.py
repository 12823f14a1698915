"""`handcue train DATA --only segmenter`."""

from pathlib import Path

from handcue.training.data.files import Warn
from handcue.training.data.labels import DEFAULT_RULES, LabelRules
from handcue.training.engine.plan import Plan
from handcue.training.engine.run import Run, Setup
from handcue.training.segmenter.data import read_split
from handcue.training.segmenter.network import Segmenter, SegmenterGraph
from handcue.training.segmenter.sampler import segmenter_sample

PLAN = Plan(
    "segmenter", epochs=20, epoch_samples=6400, batch=16, learning_rate=1.5e-3, mines=False, keeps_last=True,
    sampling_share=0.2, metrics=("1 - IoU",),
)  # fmt: skip


def train(sources: list[Path], setup: Setup, cache_folder: Path, warn: Warn, rules: LabelRules = DEFAULT_RULES) -> None:
    """A source in which each picture has a .png of its name is a set of masks. MediaPipe masks the other frames."""
    split, digest = read_split(sources, setup, cache_folder, warn, rules)
    people, rooms, hands = len(split[0].given + split[0].taught), len(split[0].rooms), len(split[0].hands)
    print(f"The data is ready: {people:,} pictures of people, {rooms:,} of rooms and {hands:,} of hands.", flush=True)
    run = Run(setup, digest)
    run.fit(network := Segmenter(setup.pretrained), PLAN, segmenter_sample, split)
    run.ship(SegmenterGraph(network), "segmenter", segmenter_sample, split)
