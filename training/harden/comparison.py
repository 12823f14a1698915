"""The old model against the new, and the report that says which is better."""

import io
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np
import PIL.Image

from handcue.inference import Recognizer
from handcue.inference.gestures import NONE
from handcue.inference.ring import FRAMES
from handcue.training import report
from handcue.training.data.items import Subject
from handcue.training.data.poses import possible
from handcue.training.gan import seeds
from handcue.training.gan.generate import Generated
from handcue.training.samplers.corpus import Corpus

TOLERANCE = 0.01  # a change for the worse that is smaller counts as chance
EXAMPLES = "False alarms on your examples (trained on)"
POSE = "False alarms on generated pictures of the pose (held back)"
OTHERS = "False alarms on other poses (held back)"
RECALL = "Recall of the gestures (held back)"
SHOWN, COLUMNS, FRAME_MILLISECONDS = 24, 3, 200


class Batch(NamedTuple):
    """What was generated for one label."""

    heading: str
    made: list[Generated]
    is_good: list[bool]


def usual_scenes(
    corpus: Corpus, kept: Collection[str], count: int, rng: np.random.Generator
) -> dict[str, list[Subject]]:
    """Hands that are no gesture, and hands that are."""
    shares = {"crop": 0.7, "frame": 0.2, "drawn": 0.1}
    made = [seeds.in_scene(corpus, corpus.subject(rng, shares), rng) for _ in range(count)]
    return {
        OTHERS: [subject for subject in made if (possible(subject[1].pose) <= possible(NONE)).all()],
        RECALL: [subject for subject in made if subject[1].pose in kept],
    }


def gestures_seen(recognizer: Recognizer, subject: Subject) -> set[str]:
    """On this hand: another one in the picture may well make a gesture."""
    hands = recognizer.look(subject[0].image).hands
    return {hand.gesture for hand in hands if hand.box.overlap(subject[1].box) > 0.3} - {NONE}


def _rate(recognizer: Recognizer, caption: str, subjects: list[Subject]) -> float:
    seen = ((subject[1].pose, gestures_seen(recognizer, subject)) for subject in subjects)
    return float(np.mean([pose in names if caption == RECALL else bool(names) for pose, names in seen]))


def verdict(rates: dict[str, tuple[float, float]]) -> str:
    worse = [
        f"{caption[0].lower()}{caption[1:]} went from {old:.1%} to {new:.1%}"
        for caption, (old, new) in rates.items()
        if (old - new if caption == RECALL else new - old) > TOLERANCE
    ]
    if worse:
        return f"The new model is worse: {'; '.join(worse)}."
    caption = max(rates.keys() & {POSE, EXAMPLES}, key=lambda name: (rates[name][0] > 0, name == POSE), default=None)
    old, new = rates[caption] if caption else (0, 0)
    outcome, pictures = "better" if new < old else "no better", "your examples" if caption == EXAMPLES else "pictures"
    return f"The new model is {outcome}: the pose fires in {new:.1%} of {pictures}, where it fired in {old:.1%}."


def animation(made: list[Generated]) -> bytes:
    """An animated PNG of seeds, skeletons and results, clips first. It plays forwards and back."""
    shown = sorted(made, key=lambda one: -len(one.strips))[:SHOWN]
    sheets = [report.sheet([one.strips[n % len(one.strips)] for one in shown], COLUMNS) for n in range(FRAMES)]
    first, *rest = (PIL.Image.open(io.BytesIO(sheet)) for sheet in sheets + sheets[-2:0:-1])
    first.save(buffer := io.BytesIO(), "PNG", save_all=True, append_images=rest, duration=FRAME_MILLISECONDS)
    return buffer.getvalue()


def write_report(
    path: Path, checks: dict[str, list[Subject]], batches: list[Batch], old: Recognizer, new: Recognizer
) -> str:
    rates = {
        caption: (_rate(old, caption, subjects), _rate(new, caption, subjects))
        for caption, subjects in checks.items()
        if subjects
    }
    rows = [(caption, len(checks[caption]), *pair) for caption, pair in rates.items()]
    summary = f"{verdict(rates)} To use it: handcue --model {new.model}"
    sections = [report.Section("Before and after", summary, report.Table(("", "Pictures", "Before", "After"), rows))]
    for heading, made, is_good in batches:
        text = f"Seed, skeleton, result. MediaPipe found the pose in {np.mean(is_good):.0%} of {len(made)}."
        sections.append(report.Section(heading, f"{text} Only those are trained on.", pictures=[animation(made)]))
    return report.write(path, "Hardening", sections)
