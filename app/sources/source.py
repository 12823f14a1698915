"""What a camera, a file and the demo have in common."""

from collections.abc import Generator
from threading import Event
from typing import Protocol

from handcue import assets
from handcue.app.sources.file import FileSource
from handcue.app.sources.frame import Frame


class Source(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def can_freeze(self) -> bool:
        """Whether a repeated frame is a fault. No two frames of a working camera are the same."""

    def expected_wh(self) -> tuple[int, int]:
        """The size that its frames are likely to have, found without switching a camera on."""

    def frames(self, stop: Event) -> Generator[Frame, None, None]:
        """Frames as they happen, until `stop` is set. Raises HandcueError with the cause of a fault."""


DEMO = FileSource(assets.FOLDER / "demo.webm", "Demo")
