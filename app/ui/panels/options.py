"""The settings that belong to no gesture and no device."""

from importlib.metadata import version
from pathlib import Path
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QFrame, QHBoxLayout, QSlider, QWidget

from handcue.app.settings import MAX_SENSITIVITY
from handcue.app.settings_store import SettingsStore
from handcue.app.ui.widgets import button, by_tab_only, card, filled, form, heading, hint_label, named, panel_layout
from handcue.app.ui.widgets.bindings import Choice, bound_switch, follow

_THEMES: dict[Literal["system", "light", "dark"], str] = {"system": "As the system", "light": "Light", "dark": "Dark"}
_ABOUT = "Nothing leaves this computer, and no picture is stored unless you ask. Emoji by Twemoji, CC-BY 4.0."


def _recognition_card(settings: SettingsStore) -> QFrame:
    slider = QSlider(Qt.Orientation.Horizontal)
    slider.setRange(-MAX_SENSITIVITY, MAX_SENSITIVITY)
    by_tab_only(named(slider, "Sensitivity")).setPageStep(1)
    follow(slider, lambda: slider.setValue(settings.current.sensitivity), settings.changed)
    slider.valueChanged.connect(lambda value: settings.change(sensitivity=value))
    return card(
        heading("Sensitivity"),
        filled(QHBoxLayout(), hint_label("Cautious"), slider, hint_label("Eager")),
        bound_switch(
            "Quiet mode",
            settings.changed,
            lambda: settings.current.quiet,
            lambda on: settings.change(quiet=on),
            "Only a raised hand counts.",
        ),
        bound_switch(
            "Everyone in the room",
            settings.changed,
            lambda: settings.current.everyone,
            lambda on: settings.change(everyone=on),
            "People far behind you react too.",
        ),
    )


def _appearance_card(settings: SettingsStore) -> QFrame:
    changed, change = settings.changed, settings.change
    theme = Choice(changed, lambda: settings.current.theme, lambda theme: change(theme=theme), _THEMES.copy)
    switches = (
        ("Reduce motion", lambda: settings.current.reduce_motion, lambda on: change(reduce_motion=on)),
        ("Speak reactions", lambda: settings.current.speak, lambda on: change(speak=on)),
        ("Boxes around hands", lambda: settings.current.show_boxes, lambda on: change(show_boxes=on)),
        ("Frame rate and CPU", lambda: settings.current.show_meter, lambda on: change(show_meter=on)),
    )
    return card(
        heading("Appearance"),
        form(("Theme", theme)),
        *(bound_switch(text, changed, read, write) for text, read, write in switches),
    )


def _model_card(settings: SettingsStore) -> QFrame:
    titles = {"": "Shipped with Handcue"}  # every model of this run stays, to switch to and fro

    def models() -> dict[str, str]:
        path = settings.current.model
        titles.setdefault(path, f"{Path(path).name} ({Path(path).parent})")
        return titles

    def ask() -> None:
        dialog = QFileDialog(choice, "Pick the folder that handcue train wrote")
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(lambda path: settings.change(model=path))
        dialog.open()

    choice = Choice(settings.changed, lambda: settings.current.model, lambda path: settings.change(model=path), models)
    return card(heading("Model"), named(choice, "Model"), button("Use a model that you trained…", ask))


class OptionsPage(QWidget):
    def __init__(self, settings: SettingsStore, background: QWidget) -> None:
        super().__init__()
        cards = _recognition_card(settings), _appearance_card(settings), background, _model_card(settings)
        panel_layout(self, *cards, hint_label(f"Handcue {version('handcue')}. {_ABOUT}"))
