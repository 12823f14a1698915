"""Finds the picture that an annotation means. Tools write names bare, relative, or as paths of another machine."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile
from operator import eq
from pathlib import PurePosixPath

from handcue.inference.errors import HandcueError
from handcue.inference.io import media
from handcue.training.data.files import Entry
from handcue.training.data.formats.statement import Statement


def _key(path: str | PurePosixPath) -> str:
    """Without letter case, the encoding of accents, or the suffix of a picture or clip."""
    text = unicodedata.normalize("NFKC", str(path)).casefold()
    stem, suffix = posixpath.splitext(text)
    return stem if suffix in media.PICTURE_SUFFIXES or suffix in media.VIDEO_SUFFIXES else text


def is_file_name(text: str) -> bool:
    """Of a picture or a clip."""
    return media.is_picture(PurePosixPath(text)) or media.is_video(PurePosixPath(text))


def _shared(first: Sequence[str], second: Sequence[str]) -> int:
    """How many parts two paths have in common, from their start."""
    return len(list(takewhile(bool, map(eq, first, second))))


def _words(parts: tuple[str, ...]) -> set[str]:
    return set(re.findall(r"[^\W_]+", " ".join(parts).casefold()))


def _nearness(picture: Entry, source: Entry) -> tuple[int, int]:
    """The folders that they share, then the words: `annotations/instances_val.json` means `images/val/`."""
    shared = _shared(picture.path.parts[:-1], source.path.parts[:-1])
    return shared, len(_words(picture.path.parts[shared:-1]) & _words(source.path.parts[shared:]))


class Pictures:
    def __init__(self, found: list[Entry]) -> None:
        self._by_path = {str(entry.path): entry for entry in found}

    @cached_property
    def _by_key(self) -> dict[str, list[Entry]]:
        by_key = defaultdict(list)
        for path, entry in self._by_path.items():
            by_key[_key(path)].append(entry)
        return by_key

    @cached_property
    def _by_name(self) -> dict[str, list[Entry]]:
        by_name: dict[str, list[Entry]] = defaultdict(list)
        for key, found in self._by_key.items():
            by_name[posixpath.basename(key)] += found
        return by_name

    def at(self, path: str | PurePosixPath) -> list[Entry]:
        exact = self._by_path.get(str(path))
        return [exact] if exact else self._by_key.get(_key(path), [])

    def has_name(self, path: str) -> bool:
        """Whether a file in any folder has that path's name, with whatever suffix."""
        return posixpath.basename(_key(path.replace("\\", "/"))) in self._by_name

    def _elsewhere(self, name: str, source: Entry) -> list[Entry]:
        """Of the files with that name, those whose path ends most like it, and of these the nearest."""
        parts = _key(name).split("/")[::-1]
        ranks = {
            entry: (_shared(parts, _key(entry.path).split("/")[::-1]), *_nearness(entry, source))
            for entry in self._by_name.get(parts[0], [])
        }
        best = max(ranks.values(), default=None)
        return [entry for entry, rank in ranks.items() if rank == best]

    def locate(self, statements: list[Statement]) -> list[Entry | None]:
        """For statements that were saved together. If any name is a true path, none is looked for elsewhere."""
        names = [statement.name.strip().replace("\\", "/") for statement in statements]
        matches = [
            self.at(posixpath.normpath(posixpath.join(statement.source.path.parent, name)))
            for statement, name in zip(statements, names, strict=True)
        ]
        is_exact = any(matches)
        located: list[Entry | None] = []
        for statement, name, exact in zip(statements, names, matches, strict=True):
            found = exact if is_exact else self._elsewhere(name, statement.source)
            if len(found) > 1:
                raise HandcueError(
                    f"{statement.source.path}: {statement.name!r} could be {found[0].path} or {found[1].path}. "
                    "Give its path there, or rename one"
                )
            located.append(next(iter(found), None))
        return located
