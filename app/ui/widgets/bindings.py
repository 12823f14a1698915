"""Controls that keep showing the true value, whoever changes it: a key, the tray or another running copy."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QObject, SignalInstance, Slot
from PySide6.QtWidgets import QComboBox

from handcue.app.support.probe import Probe
from handcue.app.ui.widgets.controls import by_tab_only
from handcue.app.ui.widgets.switches import Switch, switch

T = TypeVar("T")


class _Follower(QObject):
    def __init__(self, owner: QObject, refresh: Callable[[], object]) -> None:
        super().__init__(owner)
        self._refresh = refresh

    @Slot()
    def refresh(self) -> None:
        self._refresh()


def follow(owner: QObject, refresh: Callable[[], object], *signals: SignalInstance) -> None:
    """Calls `refresh` now, and at each signal for as long as the owner lives."""
    follower = _Follower(owner, refresh)
    for signal in signals:
        signal.connect(follower.refresh)
    refresh()


def bound_switch(
    text: str, changed: SignalInstance, read: Callable[[], bool], write: Callable[[bool], object], hint: str = ""
) -> Switch:
    made = switch(text, False, write, hint)
    follow(made, lambda: made.setChecked(read()), changed)
    return made


class Choice(QComboBox):
    """One of several values, by title. They are listed afresh each time that it opens, as devices come and go."""

    def __init__(
        self,
        changed: SignalInstance,
        read: Callable[[], T],
        write: Callable[[T], object],
        choices: Callable[[], Mapping[T, str]],
        devices: Probe[Any] | None = None,
    ) -> None:
        """`choices` may use the answer of `devices`."""
        super().__init__(minimumContentsLength=8)
        by_tab_only(self).setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        values: list[T] = []

        def fill() -> None:
            titles = choices()
            values[:] = titles
            self.clear()
            self.addItems(list(titles.values()))
            self.setCurrentIndex(values.index(read()))

        self._fill, self._devices = fill, devices
        if devices:
            devices.setParent(self)
            devices.changed.connect(self._on_devices)
            devices.ask()
        self.activated.connect(lambda row: write(values[row]))
        follow(self, lambda: self.setCurrentIndex(values.index(read())) if read() in values else fill(), changed)

    def showPopup(self) -> None:
        if self._devices:
            self._devices.ask()
        self._fill()
        super().showPopup()

    def _on_devices(self) -> None:
        self._fill()
        if self.view().isVisible():
            super().showPopup()  # at its new size
