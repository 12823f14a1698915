"""Folders by label, at any depth: `like/`, `thumb_up/anna/`, `anna/01_thumb_up/` or `train/like/images/`."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath

from handcue.inference.gestures import NO_HAND, WAVE
from handcue.training.data.files import Entry
from handcue.training.data.labels import SKIP, LabelReader, canonical
from handcue.training.data.poses import UNKNOWN, gesture_of

# Names that say neither what a picture shows nor who is in it.
_GENERIC = re.compile(
    r"(train(ing)?|val(id(ation)?)?|test(ing)?|images?|imgs?|jpegimages|pictures|videos|default|data|[\s_-]|\d{4}$)+"
)


@dataclass(frozen=True)
class Folder:
    """What the path of a folder says about the files in it."""

    label: str = ""  # one of the names on the path
    person: str = ""
    rival: str = ""  # another name on the path, which is another gesture's


def _names(folder: PurePosixPath, root: PurePosixPath) -> list[str]:
    return [re.sub(r"(?i)\.zip$", "", name) for name in folder.relative_to(root).parts]


def is_generic(name: str) -> bool:
    return bool(_GENERIC.fullmatch(name.casefold()))


def _label(names: list[str], labels: LabelReader) -> Folder | None:
    """The innermost name that the user mapped, or else that is known."""
    if mapped := [name for name in names if labels.mapped(name)]:
        return Folder(next((name for name in mapped if labels.mapped(name) == SKIP), mapped[-1]))
    poses = {name: pose for name in reversed(names) if (pose := canonical(name))}
    meanings = {name: pose if pose == WAVE else gesture_of(pose) for name, pose in poses.items() if pose != UNKNOWN}
    if not meanings:  # `hands/` is a label only at the end of a path: above others, it is the data set's name
        last = next((name for name in reversed(names) if not is_generic(name)), None)
        return Folder(last) if last in poses else None
    label = next((name for name in meanings if poses[name] == NO_HAND), next(iter(meanings)))
    return Folder(label, rival=next((name for name in meanings if meanings[name] != meanings[label]), ""))


def _people(others: dict[PurePosixPath, list[str]]) -> dict[PurePosixPath, str]:
    """Of the names that are no label, the outermost that differs between folders is taken for the person's."""
    for depth in range(max(map(len, others.values()), default=0)):
        names = {folder: names[depth] for folder, names in others.items() if depth < len(names)}
        if len(set(names.values())) > 1:
            return names
    return {}


def read(
    root: PurePosixPath, found: list[Entry], annotated: set[PurePosixPath], labels: LabelReader
) -> dict[PurePosixPath, Folder]:
    """For the files under one root. Its own name counts only if no folder inside it has a known label."""
    paths = {folder: _names(folder, root) for folder in dict.fromkeys(entry.path.parent for entry in found)}
    known = {folder: _label(names, labels) for folder, names in paths.items()}
    own = _names(root, root.parent) if root.name else []
    if not any(known.values()):
        known = {folder: _label([*own, *names], labels) for folder, names in paths.items()}

    # A zip is a data set of its own: the names of several are no people.
    others: dict[tuple[str, ...], dict[PurePosixPath, list[str]]] = defaultdict(dict)
    heights: Counter[int] = Counter()
    for folder, names in paths.items():
        if one := known[folder]:
            zips = tuple(name for name in folder.parts if name.lower().endswith(".zip"))
            others[zips][folder] = [name for name in names if name != one.label and not is_generic(name)]
            heights.update([len(names) - names.index(one.label)] if one.label in names else [])
    people = {folder: person for part in others.values() for folder, person in _people(part).items()}

    understood = annotated | {folder for folder, one in known.items() if one}
    above = {parent for folder in understood for parent in folder.parents}

    def described(folder: PurePosixPath, names: list[str]) -> Folder:
        if one := known[folder]:
            return Folder(one.label, people.get(folder, ""), one.rival)
        if folder in annotated or folder in above:  # a stray picture, or one that the annotations do not list
            return Folder()
        # An unknown label is likeliest to stand where the known ones do.
        names = names[-1 - sum(parent not in above for parent in folder.parents) :]
        usual = [names[-height] for height, _ in heights.most_common(1) if height <= len(names)]
        guesses = [name for name in (*usual, *reversed(names)) if not is_generic(name)]
        return Folder(next(iter(guesses if understood else [*guesses, *reversed(names), *own]), ""))

    return {folder: described(folder, names) for folder, names in paths.items()}
