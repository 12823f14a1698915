"""YOLO: one text file for each picture, and the classes' names in a file of their own."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Box
from handcue.training.data.files import Entry, Warn
from handcue.training.data.formats.pictures import Pictures
from handcue.training.data.formats.statement import DAMAGE, RELATIVE, StatedHand, Statement, numbers

NAME_LISTS = ("classes.txt", "labels.txt", "_classes.txt")  # and *.names, *.labels
SLACK = 0.25  # how far a box may reach past the picture, as a share of it

Classes = tuple[dict[str, str], bool]  # the name of each number, and whether keypoints follow a box


def _classes(entry: Entry) -> Classes | None:
    if entry.path.name.lower() in NAME_LISTS or entry.suffix in (".names", ".labels"):
        if (text := entry.text().strip()).startswith("{"):  # Edge Impulse's JSON
            return None
        return {str(number): name.strip() for number, name in enumerate(text.splitlines())}, False
    if entry.suffix not in (".yaml", ".yml") or "names" not in (text := entry.text()):
        return None
    import yaml

    try:
        content = yaml.load(text, yaml.BaseLoader)  # only text, so that the classes "yes" and "no" stay names
    except (yaml.YAMLError, RecursionError) as error:
        raise HandcueError(f"{entry.path}: not valid YAML ({' '.join(str(error).split())})") from error
    names = content.get("names") if isinstance(content, dict) else None
    if not isinstance(names, list | dict):
        return None
    numbered = names.items() if isinstance(names, dict) else enumerate(names)
    return {str(number): name for number, name in numbered if isinstance(name, str)}, "kpt_shape" in content


def _classes_by_folder(found: list[Entry], warn: Warn) -> dict[PurePosixPath, Classes]:
    by_folder: dict[PurePosixPath, Classes] = {}
    for entry in found:
        try:
            classes = _classes(entry)
        except HandcueError as error:
            warn(str(error))
            continue
        if classes and by_folder.setdefault(entry.path.parent, classes)[0] != classes[0]:
            raise HandcueError(f"{entry.path}: another file in its folder names the classes differently. Remove one")
    return by_folder


def _hand(line: str, names: dict[str, str], has_keypoints: bool) -> StatedHand:
    """A box, with a confidence or keypoints after it, or else an outline."""
    number, *values = numbers(line.split())
    if len(values) in (4, 5) or len(values) % 2 or has_keypoints:
        box = Box.around(*values[:4])
    else:
        box = Box(min(values[::2]), min(values[1::2]), max(values[::2]), max(values[1::2]))
    if number != int(number) or len(values) < 4 or not all(-SLACK <= edge <= 1 + SLACK for edge in box):
        raise ValueError(line)
    return StatedHand(names.get(str(int(number)), str(int(number))), box)


def _picture_name(path: PurePosixPath, pictures: Pictures) -> str | None:
    """Beside the text file, or with `images` in place of `labels`."""
    swapped = ["images" if part.lower() == "labels" else part for part in path.parts[:-1]]
    last = max((number for number, part in enumerate(path.parts[:-1]) if part.lower() == "labels"), default=0)
    folders = (path.parent, PurePosixPath(*path.parts[:last], *swapped[last:]))
    return next((str(folder / path.stem) for folder in folders if pictures.at(folder / path.stem)), None)


def read(found: list[Entry], pictures: Pictures, warn: Warn) -> Iterator[Statement]:
    texts = [entry for entry in found if entry.suffix == ".txt" and entry.path.name.lower() not in NAME_LISTS]
    by_folder = _classes_by_folder(found, warn) if texts else {}
    for entry in texts:
        classes = next((by_folder[folder] for folder in entry.path.parents if folder in by_folder), None)
        is_in_labels = "labels" in map(str.lower, entry.path.parts[-3:-1])
        name = _picture_name(entry.path, pictures) or (entry.path.stem if is_in_labels else None)
        if name is None:
            continue
        try:
            lines = filter(str.strip, entry.text().splitlines())
            hands = tuple(_hand(line, *(classes or ({}, False))) for line in lines)
        except (HandcueError, *DAMAGE):
            if classes or is_in_labels:  # or else it is a note about the picture
                yield Statement(entry, name, fault="is not lines of YOLO: a class and a box in shares of the picture")
            continue
        if hands or classes or is_in_labels:
            yield Statement(entry, name, hands=hands, size=RELATIVE)
