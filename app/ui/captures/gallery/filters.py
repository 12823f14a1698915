"""The row of filters. Each choice says how many captures it has."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from typing import Any

from PySide6.QtWidgets import QComboBox, QHBoxLayout, QPushButton, QWidget

from handcue.app.captures.review import Review
from handcue.app.ui.widgets import by_tab_only, filled, named
from handcue.inference.captures.capture import Role
from handcue.inference.captures.catalogue import ORDERS, Filter

ROLES = {Role.SAMPLE: "Samples", Role.CORRECTION: "Corrections", Role.TAUGHT: "Taught"}


class _Choice(QComboBox):
    def __init__(self, name: str, everything: str) -> None:
        super().__init__(maxVisibleItems=20, minimumContentsLength=9)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        named(self, name).addItem(everything)
        self._everything = everything
        self._values: list[Any] = [None]

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()]

    def offer(self, values: Iterable[Any], newest_first: bool = False) -> None:
        """The chosen value stays, even with no capture left, so that no others appear in their place."""
        chosen, counts = self.value, Counter(values)
        self._values = [None, *sorted({*counts, chosen} - {None}, reverse=newest_first)]
        self.clear()
        self.addItems([self._everything, *(f"{_name(one)} ({counts[one]:,})" for one in self._values[1:])])
        self.setCurrentIndex(self._values.index(chosen))


def _name(value: Role | str | date) -> str:
    return ROLES[value] if isinstance(value, Role) else str(value) or "not named"


class Filters(QWidget):
    def __init__(self, review: Review) -> None:
        super().__init__()
        self._review = review
        self.label, self.role = _Choice("Label", "All labels"), _Choice("Kind", "All kinds")
        self.person, self.sitting = _Choice("Person", "Everyone"), _Choice("Sitting", "All sittings")
        self.day, self.order = _Choice("Date", "All dates"), named(QComboBox(), "Order")
        self.order.addItems(list(ORDERS))
        self.disagrees = by_tab_only(QPushButton("≠ The model disagrees", autoDefault=False))
        self.disagrees.setCheckable(True)
        self._choices = (self.label, self.role, self.person, self.sitting, self.day)
        self.boxes = (*self._choices, self.order)
        filled(QHBoxLayout(self), *self._choices, self.disagrees, self.order).setContentsMargins(0, 0, 0, 0)
        for box in self.boxes:
            box.activated.connect(self._choose)
        self.disagrees.clicked.connect(self._choose)
        review.loaded.connect(self._count)

    def _choose(self) -> None:
        label, role, person, sitting, day = (box.value for box in self._choices)
        chosen = Filter(label, role, person, sitting, since=day, until=day, disagrees=self.disagrees.isChecked())
        self._review.choose(chosen, self.order.currentText())

    def _count(self) -> None:
        everything = self._review.everything
        self.label.offer(one.entry.label for one in everything)
        self.role.offer(one.entry.role for one in everything)
        self.person.offer(one.person for one in everything)
        self.sitting.offer(one.sitting for one in everything)
        self.day.offer((one.day for one in everything), newest_first=True)
