"""`handcue study false-alarms`: Tables 1 to 3 of Cheng et al., with our architecture, controls and equal recall."""

import copy
from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from handcue.inference import HandcueError
from handcue.inference.gestures import NO_HAND
from handcue.inference.io.files import write_atomically
from handcue.inference.models.cnn3d import SIX_LAYERS
from handcue.inference.tracking.tracks import Locator
from handcue.training import report
from handcue.training.data.catalog import read_catalog
from handcue.training.data.datasets import decoded
from handcue.training.data.disk_list import DiskList, empty_like
from handcue.training.data.files import Warn
from handcue.training.data.items import Item
from handcue.training.data.labels import DEFAULT_RULES, LabelRules
from handcue.training.engine.run import Run, Setup, digest
from handcue.training.export.graphs import ClassifierGraph
from handcue.training.gan.mixture import Mixture
from handcue.training.samplers.corpus import Corpus
from handcue.training.samplers.samples import READER_SIZE
from handcue.training.studies.cheng2023 import scores
from handcue.training.studies.cheng2023.clips import Case, read_jester, read_test_set
from handcue.training.studies.cheng2023.networks import CLASSES, Contender, Material, MobileNet, Ours, SixLayers
from handcue.training.studies.cheng2023.variants import ORIGINAL, Variant, make_variants

# All that a starting model sees: no goal pose, no finger count, and no label that may hide one.
STARTING_POSES = frozenset({*CLASSES[1:], "mute", "call", "fist", "thumb_down", "thumb_side", NO_HAND})
GESTURE_SHARE = 0.15  # of the real samples, for each gesture, on top of its share in the data
EXPORTED = "ok"  # the six-layer variant that is written as a model: the paper's best
WITHOUT_TIME = "none, last frame four times"


@dataclass(frozen=True)
class Request:
    data: list[Path]
    tests: list[Path]
    jester: Path | None = None
    seeds: int = 3  # of our architecture; the paper's models run once
    rules: LabelRules = DEFAULT_RULES


def _poses(item: Item) -> set[str]:
    return {item.pose} if item.pose else {hand.pose for hand in item.labelled.annotations}


class _Study:
    def __init__(self, items: Sequence[Item], jester: list[Case], tests: dict[str, list[Case]]) -> None:
        starting, seen = array("q"), set[str]()
        by_gesture = {pose: empty_like(items) for pose in CLASSES[1:]}
        for number, item in enumerate(items):
            if _poses(item) <= STARTING_POSES:
                starting.append(number)
                seen |= _poses(item)
                if item.pose in by_gesture:
                    by_gesture[item.pose].append(item)
        if missing := by_gesture.keys() - seen:
            raise HandcueError(f"the data has no {' or '.join(sorted(missing))} to train on")
        self.corpus, self._jester, self._tests = Corpus(items, False, drawn=False, numbers=starting), jester, tests
        self._gestures = [self.corpus.showing(own) for own in by_gesture.values() if own]

    def _material(self, variant: Variant) -> tuple[Material, Material]:
        """Validation draws other samples from the same pictures: it only tells when a training has diverged."""
        added = sum(share for _, share in variant.parts)
        if variant.keeps_real_data:
            parts = (*variant.parts, *((corpus, GESTURE_SHARE * (1 - added)) for corpus in self._gestures))
        else:
            parts = tuple((source, share / added) for source, share in variant.parts)
        material = Material(Mixture(self.corpus, parts), self._jester if variant.keeps_real_data else [])
        return material, material

    def compare(self, kind: type[Contender], runs: list[Run], variants: list[Variant]) -> list[scores.Comparison]:
        """Every variant, the original too, is trained further for equally long."""
        answers: dict[str, dict[str, list[scores.Answers]]] = defaultdict(lambda: defaultdict(list))
        for run in runs:
            start = kind(run.setup.pretrained)
            for plan, sampler in kind.start:
                run.fit(start, plan, sampler, self._material(variants[0]))
            for variant in variants:
                suffix = variant.name.replace(",", "").replace(" ", "_")
                network, material = copy.deepcopy(start), self._material(variant)
                for plan, sampler in kind.further:
                    run.fit(network, replace(plan, name=f"{plan.name}-{suffix}"), sampler, material)
                for test, cases in self._tests.items():
                    answers[test][variant.name].append(scores.answer(network, cases))
                    if kind is SixLayers and variant.name == ORIGINAL:
                        stills = [Case(pose, [hand[[-1] * len(hand)] for hand in hands]) for pose, hands in cases]
                        answers[test][WITHOUT_TIME].append(scores.answer(network, stills))
                if kind is SixLayers and variant.name == EXPORTED:
                    graph = ClassifierGraph(network, SIX_LAYERS, READER_SIZE, CLASSES)
                    run.ship(graph, plan.name, sampler, material)
        goals = {variant.name: variant.goal for variant in variants} | {WITHOUT_TIME: None}
        return [
            scores.Comparison(
                f"{kind.title} on {test}",
                [(name, goal, scores.Answers.pooled(rows[name])) for name, goal in goals.items() if name in rows],
            )
            for test, rows in answers.items()
        ]


def study(request: Request, setup: Setup, warn: Warn) -> str:
    """Returns the report's text."""
    locator = Locator()
    names = [source.absolute().name for source in request.tests]
    tests = {
        name if names.count(name) == 1 else str(source): read_test_set(source, request.rules, locator, warn)
        for name, source in zip(names, request.tests, strict=True)
    }
    jester = [case for case in read_jester(request.jester, "train", locator) if case.hands] if request.jester else []
    items = DiskList(setup.out, decoded(read_catalog(request.data, warn, request.rules), warn))
    work, identity = _Study(items, jester, tests), f"{digest(items)} {len(jester)}"
    print("Generating the negatives", flush=True)
    variants = make_variants(items, work.corpus, setup)
    runs = [
        Run(replace(setup, out=setup.out / f"seed{seed}", seed=seed), identity)
        for seed in range(setup.seed, setup.seed + request.seeds)
    ]
    compared = [
        work.compare(Ours, runs, variants.poses + variants.controls),
        work.compare(SixLayers, runs[:1], variants.poses + variants.causes),
        work.compare(MobileNet, runs[:1], variants.poses),
    ]
    plot = report.png(scores.plot([by_test[0] for by_test in compared], len(variants.poses)))
    write_atomically(setup.out / "finding.png", plot)
    tables = [comparison.section() for by_test in compared for comparison in by_test]
    sections = [report.Section("False alarms against recall", pictures=[plot]), *tables, variants.pictures]
    return report.write(setup.out / "report.html", "False alarms", sections)
