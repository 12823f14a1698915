"""The camera that Handcue reads, and the virtual camera that it sends to."""

from typing import get_args

from PySide6.QtWidgets import QFrame, QWidget

from handcue.app.commands import Commands
from handcue.app.outputs.virtual_camera import list_devices
from handcue.app.pipeline.player import Player
from handcue.app.settings import Resolution, Rotation
from handcue.app.settings_store import SettingsStore
from handcue.app.sources.camera import Camera, list_cameras
from handcue.app.sources.source import DEMO, Source
from handcue.app.state import State
from handcue.app.support.probe import Probe
from handcue.app.ui.panels.check_list import CheckList
from handcue.app.ui.widgets import card, form, heading, panel_layout, text_label
from handcue.app.ui.widgets.bindings import Choice, bound_switch, follow
from handcue.app.ui.widgets.controls import of_kind

_RESOLUTIONS = {lines: f"{lines}p" for lines in get_args(Resolution)}
_ROTATIONS = dict(zip(get_args(Rotation), ("Upright", "Turn right", "Upside down", "Turn left"), strict=True))


def camera_card(player: Player, settings: SettingsStore) -> QFrame:
    """The source, and how its picture is turned."""
    files = [DEMO] if isinstance(player.source, Camera) else [player.source, DEMO]  # one from --source stays listed

    cameras = Probe(None, list_cameras, list[Camera]())

    def sources() -> dict[Source, str]:
        now, found = player.source, cameras.answer
        others = [camera for camera in found if now in found or camera.name != now.name]
        return {source: "Automatic" if source == Camera() else source.name for source in (now, *others, *files)}

    changed = settings.changed
    source = Choice(player.changed, lambda: player.source, player.play, sources, cameras)
    resolution = Choice(
        changed, lambda: settings.current.resolution, lambda new: settings.change(resolution=new), _RESOLUTIONS.copy
    )
    rotation = Choice(
        changed, lambda: settings.current.rotation, lambda new: settings.change(rotation=new), _ROTATIONS.copy
    )
    flip = bound_switch(
        "Flip left and right",
        changed,
        lambda: settings.current.flip,
        lambda on: settings.change(flip=on),
        "For a camera that mirrors its own picture.",
    )
    return card(form(("Camera", source), ("Resolution", resolution), ("Rotation", rotation)), flip)


def virtual_camera_card(state: State, settings: SettingsStore) -> QFrame:
    loopbacks = Probe(None, list_devices, list[str]())

    def devices() -> dict[str, str]:
        return {"": "Automatic"} | {name: name for name in [*loopbacks.answer, settings.current.output_device] if name}

    def refresh() -> None:
        status.setText(f"In the meeting app, pick this camera: {state.virtual_camera}")
        status.setVisible(bool(state.virtual_camera))

    changed, status = settings.changed, of_kind(text_label(), "good")
    on = bound_switch(
        "Virtual camera",
        changed,
        lambda: settings.current.virtual_camera,
        lambda on: settings.change(virtual_camera=on),
        "Others see your reactions in your video.",
    )
    device = Choice(
        changed,
        lambda: settings.current.output_device,
        lambda name: settings.change(output_device=name),
        devices,
        loopbacks,
    )
    blur = bound_switch(
        "Blur my room",
        changed,
        lambda: settings.current.blur,
        lambda on: settings.change(blur=on),
        "Turn the meeting's own blur off: it erases effects.",
    )
    made = card(on, status, CheckList(state, "output", with_passed=False), form(("Output device", device)), blur)
    follow(status, refresh, state.changed)
    return made


class CameraPage(QWidget):
    def __init__(self, player: Player, state: State, settings: SettingsStore, commands: Commands) -> None:
        super().__init__()
        on = bound_switch(
            "Camera on",
            state.changed,
            lambda: state.camera_on,
            lambda on: commands.camera_on() if on else commands.camera_off(),
            "Off releases it, and its light goes out.",
        )
        panel_layout(
            self,
            heading("What Handcue sees"),
            card(on, CheckList(state, "camera", with_passed=False)),
            camera_card(player, settings),
            heading("What the meeting sees"),
            virtual_camera_card(state, settings),
        )
