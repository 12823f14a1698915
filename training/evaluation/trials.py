"""Runs a model on labelled files, as a user with default settings would."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from handcue.inference import HandcueError, Options, Reaction, Recognizer
from handcue.inference.geometry import Image
from handcue.inference.gestures import EMOJI, NONE, OFF_BY_DEFAULT, WAVE
from handcue.inference.io import media
from handcue.inference.parallel import map_in_order
from handcue.inference.personalization.enrolment import load_personalization
from handcue.inference.personalization.personalization import Personalization
from handcue.inference.recordings import play
from handcue.training.data.files import Entry, Warn
from handcue.training.data.labelled_file import LabelledFile
from handcue.training.data.poses import UNKNOWN

Fired = tuple[str, ...]


@dataclass(frozen=True)
class Trial:
    """One model's answer to one file."""

    file: LabelledFile
    label: str  # the gesture that should fire, or `none`
    reactions: tuple[Reaction, ...]
    seconds: float = 0  # of a clip
    by_threshold: dict[float, Fired] = field(default_factory=dict)

    @property
    def fired(self) -> Fired:
        return tuple(reaction.gesture for reaction in self.reactions)

    @property
    def is_positive(self) -> bool:
        """Whether it counts towards recall: its gesture is on by default."""
        return self.label != NONE and self.label not in OFF_BY_DEFAULT

    @property
    def is_hit(self) -> bool:
        return self.label in self.fired

    @property
    def false(self) -> list[Reaction]:
        return [reaction for reaction in self.reactions if reaction.gesture != self.label]

    @property
    def is_wrong(self) -> bool:
        return bool(self.false) or (self.is_positive and not self.is_hit)

    @property
    def predicted(self) -> str:
        return self.label if self.is_hit else next(iter(self.fired), NONE)


def expected_gesture(file: LabelledFile, taught: Collection[str] = ()) -> str | None:
    """None if no single answer is right: a hand of unknown pose, two different gestures, or a still of a wave."""
    if file.taught in taught:
        return file.taught
    poses = {file.pose} if file.pose else {hand.pose for hand in file.hands or ()}
    gestures = poses & EMOJI.keys()
    is_still_wave = WAVE in poses and media.is_picture(file.entry.path)
    return None if UNKNOWN in poses or len(gestures) > 1 or is_still_wave else next(iter(gestures), NONE)


def _run(
    recognizer: Recognizer, entry: Entry, picture: Image | None, options: Options
) -> tuple[tuple[Reaction, ...], float]:
    """The reactions, and the length of a clip."""
    recognizer.options = options
    if picture is not None:
        return recognizer.look(picture).reactions, 0
    with entry.as_file() as path:
        played = [(result.reactions, seconds) for result, seconds in play(recognizer, path)]
    return tuple(reaction for reactions, _ in played for reaction in reactions), played[-1][1]


def sweep(fired_at: Callable[[float], Fired], thresholds: Sequence[float]) -> dict[float, Fired]:
    """What fires at each threshold. Between two that give the same answer, none is tried."""
    answers = {threshold: fired_at(threshold) for threshold in {*thresholds[:1], *thresholds[-1:]}}

    def fill(span: Sequence[float]) -> None:
        if len(span) < 3:
            return
        if answers[span[0]] == answers[span[-1]]:
            answers.update(dict.fromkeys(span, answers[span[0]]))
            return
        middle = len(span) // 2
        answers[span[middle]] = fired_at(span[middle])
        fill(span[: middle + 1])
        fill(span[middle:])

    fill(thresholds)
    return answers


def _trial(
    run: Callable[[Options], tuple[tuple[Reaction, ...], float]],
    file: LabelledFile,
    label: str,
    options: Options,
    thresholds: Sequence[float],
) -> Trial:
    reactions, seconds = run(options)
    if label in options.disabled:  # scored as if the user had switched it on
        switched_on = run(replace(options, disabled=options.disabled - {label}))[0]
        reactions += tuple(reaction for reaction in switched_on if reaction.gesture == label)

    def fired_at(threshold: float) -> Fired:
        again = reactions if threshold == options.threshold else run(replace(options, threshold=threshold))[0]
        return tuple(reaction.gesture for reaction in again if reaction.gesture not in options.disabled)

    return Trial(file, label, reactions, seconds, sweep(fired_at, thresholds))


def run_trials(
    files: Sequence[LabelledFile],
    models: Sequence[Path | None],
    options: Options,
    warn: Warn,
    thresholds: Sequence[float] = (),
    captures: Path | None = None,
) -> list[list[Trial]]:
    """For each model, its trials of the same files in the same order. A file that cannot be read is reported."""
    own = [load_personalization(captures, model, warn) if captures else Personalization() for model in models]

    def new_recognizers() -> list[Recognizer]:
        recognizers = [Recognizer(model) for model in models]
        for recognizer, personalization in zip(recognizers, own, strict=True):
            recognizer.personalization = personalization
        return recognizers

    def tried(recognizers: list[Recognizer], labelled: tuple[LabelledFile, str]) -> list[Trial] | HandcueError:
        file, label = labelled
        try:
            picture = file.entry.still()
            runs = (partial(_run, recognizer, file.entry, picture) for recognizer in recognizers)
            return [_trial(run, file, label, options, thresholds) for run in runs]
        except HandcueError as error:
            return error

    taught = {name for recognizer in new_recognizers() for name in (*recognizer.taught, *own[0].emoji)}
    labelled = [(file, label) for file in files if (label := expected_gesture(file, taught))]
    trials: list[list[Trial]] = [[] for _ in models]
    for outcome in map_in_order(tried, labelled, new_recognizers):
        if isinstance(outcome, HandcueError):
            warn(str(outcome))
            continue
        for so_far, trial in zip(trials, outcome, strict=True):
            so_far.append(trial)
    return trials
