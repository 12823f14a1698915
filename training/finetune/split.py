"""Which files are learned from, and which are held out to test on."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from handcue.training.data.labelled_file import LabelledFile
from handcue.training.data.labels import listed

SHARE, MAX_SHARE = 0.2, 0.5  # of the files: what is wanted, and the most that one person with many may make it
MIN_FOLDERS = 6  # fewer folders are as likely to be kinds of picture as people, and no kind may go unlearned


def _by_person(files: Sequence[LabelledFile]) -> str:
    return listed(f"{person} ({count})" for person, count in sorted(Counter(file.person for file in files).items()))


class Split(NamedTuple):
    learned: list[LabelledFile]
    held_out: list[LabelledFile]

    def __str__(self) -> str:
        learners = {file.person for file in self.learned} | {""}
        strangers = [file for file in self.held_out if file.person not in learners]
        runs = [file for file in self.held_out if file.person in learners]
        folders = Counter(str(file.path.parent.relative_to(file.entry.root.parent)) for file in runs)
        lines = [f"Learned from: {len(self.learned)} files.", f"Held out: {len(self.held_out)} files."]
        if strangers:
            lines.append(f"  All files of these people: {_by_person(strangers)}.")
        if runs:
            lines.append(f"  A run of neighbours from each of: {listed(f'{one} ({n})' for one, n in folders.items())}.")
            lines.append("  The same people may be on both sides, so the test says little about others.")
        return "\n".join(lines)


def _people(files: Sequence[LabelledFile], share: float, rng: np.random.Generator) -> set[str]:
    """Those to hold out. Who taught a gesture is learned from."""
    sizes, teachers = Counter(file.person for file in files), {file.person for file in files if file.taught}
    wanted, most = share * len(files), MAX_SHARE * len(files)
    held: set[str] = set()
    count = 0
    for person in rng.permutation(sorted(sizes.keys() - teachers)).tolist():
        if count < wanted and count + sizes[person] <= most:
            held.add(person)
            count += sizes[person]
    return held


def _runs(files: Sequence[LabelledFile], share: float, rng: np.random.Generator) -> list[LabelledFile]:
    """The first or last of each folder's files, or of each prompt's. Only neighbours are near copies."""
    kinds = defaultdict(list)
    for file in sorted(files, key=lambda one: one.path):
        if not file.taught:
            labels = file.pose, frozenset(hand.pose for hand in file.hands or () if not file.pose)
            kinds[file.path.parent, file.person, file.columns.get("prompt"), labels].append(file)
    return [one for own in kinds.values() for one in own[:: rng.choice((1, -1))][: round(share * len(own))]]


def hold_out(files: Sequence[LabelledFile], seed: int, most: int | None = None) -> Split:
    """By whole people where they are known, or else by runs of files. A fifth, or about `most` if that is less."""
    rng = np.random.default_rng(seed)
    share = min(SHARE, (most or len(files)) / max(sum(file.stands_alone for file in files), 1))
    trusts_folders = len({file.person for file in files if file.is_person_a_guess}) >= MIN_FOLDERS
    named = [file for file in files if file.person and (trusts_folders or not file.is_person_a_guess)]
    people = _people(named, share, rng)
    by_person = {file.path for file in named} if people else set()
    held = {file.path for file in named if file.person in people}
    rest = [file for file in files if file.path not in by_person and file.stands_alone]
    held |= {file.path for file in _runs(rest, share, rng)}
    return Split([file for file in files if file.path not in held], [file for file in files if file.path in held])
