"""What the app is doing now, and what it has to tell the user."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from handcue.inference.gestures import EMOJI

T = TypeVar("T")


class Mode(IntEnum):
    """Where several apply, the later one wins."""

    REACTING = 0
    PAUSED = 1
    CAPTURING = 2
    TEACHING = 3


class _Observed(Generic[T]):
    """An attribute of `State` that emits `changed` when it gets another value."""

    def __init__(self, default: T) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = f"_{name}_value"

    def __get__(self, state: "State", owner: type) -> T:
        return getattr(state, self._name, self._default)

    def __set__(self, state: "State", value: T) -> None:
        if value != self.__get__(state, State):
            setattr(state, self._name, value)
            state.changed.emit()


class State(QObject):
    """GUI thread. Widgets read it, and change it through `Commands`, `enter` and `leave`."""

    changed = Signal()

    camera_on = _Observed(True)  # the user's switch
    camera_open = _Observed(False)  # False while it is off, or waits for a meeting to read the virtual camera
    fault = _Observed("")  # why there is no picture or no recognition
    hand_raised = _Observed(False)
    is_explaining = _Observed(False)  # the window shows how it works
    is_demo = _Observed(False)
    meeting = _Observed("")  # the app whose own buttons are in reach, while it is in a call
    virtual_camera = _Observed("")  # the device's name, while it is open
    virtual_camera_fault = _Observed("")
    gestures = _Observed[Mapping[str, str]](EMOJI)  # each one's emoji, with those that the user taught
    _modes = _Observed(frozenset({Mode.REACTING}))

    @property
    def mode(self) -> Mode:
        return max(self._modes)

    @property
    def paused(self) -> bool:
        """Also while capturing or teaching, if the pause resumes after them."""
        return Mode.PAUSED in self._modes

    def enter(self, mode: Mode) -> None:
        self._modes |= {mode}

    def leave(self, mode: Mode) -> None:
        """Returns to the mode that it interrupted."""
        self._modes -= {mode} - {Mode.REACTING}


class Messages(QObject):
    """Any thread may emit them."""

    warning = Signal(str)  # something that the user should read
    withdrawn = Signal(str)  # a warning that is no longer true
    notification = Signal(str)  # for the desktop to show, while the user is not looking at the window
    status = Signal(str)  # what just happened; it may be missed
