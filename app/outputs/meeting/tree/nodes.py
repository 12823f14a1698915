"""What Handcue needs of an accessibility tree. A window or button may vanish at any time, which is no error."""

from collections.abc import Callable, Hashable
from typing import Protocol

MAX_BUTTONS = 1000  # of one window
ANSWER_SECONDS = 3
WAKE_SECONDS = 0.2  # Chromium leaves a hidden page's tree as it was, until an action is asked of it. It needs this long
NO_ANSWER, MINIMISED = "its program does not answer", "its window is minimised"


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
        """None unless it shows that it is a toggle button."""

    def reread(self) -> "Button | None":
        """The same element as it is now, or None if it is gone. Never the one that has taken its place."""

    def press(self) -> None:
        """Raises HandcueError if the program refuses."""


class Window(Protocol):
    """Its methods, and its buttons', raise HandcueError while it is there but cannot be read."""

    @property
    def key(self) -> Hashable: ...

    @property
    def title(self) -> str: ...

    @property
    def program(self) -> str: ...

    def buttons(self) -> list[Button]: ...

    def tabs(self) -> list[str]:
        """Their titles."""

    def reread(self) -> "Window | None": ...

    def hover(self) -> bool:
        """Tells it that the mouse has moved over it, with no move of the real one. False if that cannot be done."""

    def dismiss(self) -> None:
        """Sends it Escape, to close an open menu, where the system allows that."""


class Tree(Protocol):
    def windows(self, is_wanted: Callable[[str], bool]) -> list[Window]:
        """Of the programs whose names are wanted. Raises HandcueError if the tree cannot be read at all."""

    def switch_on(self) -> None:
        """Asks programs to show their buttons, where the system has a setting for that."""

    def is_switched_off(self) -> bool: ...

    def close(self) -> None: ...
