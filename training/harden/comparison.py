"""The old model against the new, and the report that says which is better."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np

from handcue.inference import Recognizer
from handcue.inference.gestures import NONE
from handcue.training import report
from handcue.training.data.items import Item
from handcue.training.data.labels import possible
from handcue.training.gan import seeds
from handcue.training.gan.generate import Redrawn
from handcue.training.samplers.corpus import Corpus

TOLERANCE = 0.01


class Checks(NamedTuple):
    examples: list[Item]
    generated: list[Item]
    others: list[Item]
    gestures: list[Item]


_CAPTIONS = (
    "False alarms on your examples (trained on)",
    "False alarms on generated pictures of the pose (held back)",
    "False alarms on other poses (held back)",
    "Recall of the gestures (held back)",
)


def usual_scenes(
    corpus: Corpus, kept: Collection[str], count: int, rng: np.random.Generator
) -> tuple[list[Item], list[Item]]:
    """Hands that are no gesture, and hands that are."""
    made = [
        seeds.scene(corpus, corpus.subject(rng, {"crop": 0.7, "frame": 0.2, "drawn": 0.1}), rng) for _ in range(count)
    ]
    others = [
        Item(labelled, None, "") for labelled, annotation in made if (possible(annotation.pose) <= possible(NONE)).all()
    ]
    return others, [Item(labelled, None, "") for labelled, annotation in made if annotation.pose in kept]


def _rate(recognizer: Recognizer, items: list[Item], recall: bool) -> float:
    seen = [{hand.gesture for hand in recognizer.look(item.labelled.image).hands} - {NONE} for item in items]
    return float(
        np.mean(
            [
                item.labelled.annotations[0].pose in names if recall else bool(names)
                for item, names in zip(items, seen, strict=True)
            ]
        )
    )


def verdict(rates: dict[str, tuple[float, float]]) -> str:
    worse = [
        f"{caption[0].lower()}{caption[1:]} went from {old:.1%} to {new:.1%}"
        for caption, (old, new) in rates.items()
        if (old - new if caption == _CAPTIONS[-1] else new - old) > TOLERANCE
    ]
    if worse:
        return f"The new model is worse: {'; '.join(worse)}."
    old, new = rates.get(_CAPTIONS[1]) or next(iter(rates.values()))
    outcome = "better" if new < old else "no better"
    return f"The new model is {outcome}: the pose fires in {new:.1%} of pictures, where it fired in {old:.1%}."


def write_report(
    path: Path, model: Path, checks: Checks, made: list[list[Redrawn]], models: tuple[Recognizer, Recognizer]
) -> str:
    sets = {caption: items for caption, items in zip(_CAPTIONS, checks, strict=True) if items}
    rates = {
        caption: (_rate(models[0], items, items is checks.gestures), _rate(models[1], items, items is checks.gestures))
        for caption, items in sets.items()
    }
    rows = [(caption, len(sets[caption]), *rates[caption]) for caption in sets]
    summary = f"{verdict(rates)} To use it: handcue --model {model}"
    sections = [report.Section("Before and after", summary, report.Table(("", "Pictures", "Before", "After"), rows))]
    for heading, batch in zip(("The pose", "Gestures, through the same generator"), made, strict=True):
        good = np.mean([one.is_good for one in batch])
        text = f"Seed, skeleton, result. MediaPipe found the pose in {good:.0%} of {len(batch)}. Only those count."
        sections.append(report.Section(heading, text, pictures=[report.sheet([one.strip for one in batch[:40]], 5)]))
    return report.write(path, "Hardening", sections)
