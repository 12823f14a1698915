"""The list of cameras, read afresh each time that it opens."""

from PySide6.QtWidgets import QComboBox

from handcue.app.session import Session
from handcue.app.sources.camera import Camera, list_cameras
from handcue.app.sources.source import DEMO, Source
from handcue.app.ui.widgets import by_tab_only, named


class CameraPicker(QComboBox):
    def __init__(self, session: Session) -> None:
        super().__init__()
        by_tab_only(named(self, "Camera"))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(14)
        self._session, self._first = session, session.source
        self._sources: list[Source] = []
        self._fill([])
        self.activated.connect(self._pick)
        session.changed.connect(self._follow)

    def showPopup(self) -> None:
        self._fill(list_cameras())
        super().showPopup()

    def _fill(self, cameras: list[Camera]) -> None:
        self._sources = list(dict.fromkeys([self._first, self._session.source, *cameras, DEMO]))
        self.clear()
        self.addItems([source.name for source in self._sources])
        self._follow()

    def _follow(self) -> None:
        if self._session.source in self._sources:
            self.setCurrentIndex(self._sources.index(self._session.source))

    def _pick(self, row: int) -> None:
        source = self._sources[row]
        if source != self._session.source:
            self._session.play(source)
        if isinstance(source, Camera) and source.device:
            self._session.change(camera=source.device)
