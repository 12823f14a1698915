"""Rows, columns, forms and cards, with the same spacing everywhere."""

from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFormLayout, QFrame, QLayout, QScrollArea, QVBoxLayout, QWidget

from handcue.app.ui.widgets.controls import of_kind

L = TypeVar("L", bound=QBoxLayout)
Part = QWidget | QLayout | None  # None is a stretch

GAP = 12


def filled(layout: L, *parts: Part, spacing: int = -1) -> L:
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout


def panel_layout(panel: QWidget, *parts: Part) -> QVBoxLayout:
    """Lays out a page of the side panel, from the top down."""
    column = filled(QVBoxLayout(panel), *parts, None, spacing=GAP - 2)
    column.setContentsMargins(0, 0, 0, 0)
    return column


def card(*parts: Part) -> QFrame:
    """A rounded box that holds a column."""
    frame = of_kind(QFrame(), "card")
    column = filled(QVBoxLayout(frame), *parts, spacing=8)
    column.setContentsMargins(GAP, GAP, GAP, GAP)
    return frame


def form(*rows: tuple[str, QWidget]) -> QFormLayout:
    """Fields with their captions, which screen readers also get as their names."""
    layout = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for caption, field in rows:
        field.setAccessibleName(field.accessibleName() or caption.replace("&", ""))
        layout.addRow(caption, field)
        layout.labelForField(field).setMinimumHeight(field.fontMetrics().height() + 16)  # level with the field's text
    return layout


def scrolling(page: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(page)
    return area
