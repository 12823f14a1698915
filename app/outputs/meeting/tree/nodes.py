"""What Handcue needs of an accessibility tree. A window or button may vanish at any time, which is no error."""

from collections.abc import Callable, Hashable
from typing import Protocol

# Chromium leaves a hidden page's tree as it was, until an action is asked of it. It needs this long to answer.
WAKE_SECONDS = 0.2


class Button(Protocol):
    @property
    def key(self) -> Hashable:
        """Stays the same when its name changes."""

    @property
    def name(self) -> str: ...

    @property
    def id(self) -> str:
        """The one that its page gave it, which is the same in every language."""

    @property
    def pressed(self) -> bool | None:
        """None unless it is a toggle button."""

    def reread(self, to_press: bool = False) -> "Button | None":
        """As it is now, or None if it is gone. Around a press, it may scroll the button into view."""

    def press(self) -> None:
        """Raises HandcueError if the program refuses."""


class Window(Protocol):
    @property
    def title(self) -> str: ...

    @property
    def program(self) -> str: ...

    def buttons(self) -> list[Button]: ...

    def reread(self) -> "Window | None": ...


class Tree(Protocol):
    def windows(self, is_wanted: Callable[[str], bool]) -> list[Window]:
        """Of the programs whose names are wanted. Raises HandcueError if the tree cannot be read at all."""

    def switch_on(self) -> None:
        """Asks programs to show their buttons, where the system has a setting for that."""

    def is_switched_off(self) -> bool: ...

    def close(self) -> None: ...
