"""Makes the window only once it is needed. In the tray, the app then starts sooner and takes less memory."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from handcue.app.captures.corrections import Question
from handcue.app.session import Session

if TYPE_CHECKING:
    from handcue.app.ui.window import Window


class LazyWindow(QObject):
    """A warning or a question makes it too, though unseen, so that the user finds it there."""

    def __init__(self, session: Session, capture_label: str | None) -> None:
        super().__init__()
        self._session, self._capture_label = session, capture_label
        self._window: Window | None = None
        session.messages.warning.connect(self._warn)
        session.captures.asked.connect(self._ask)

    def bring_up(self) -> None:
        self._made().bring_up()

    def close(self) -> None:
        if self._window:
            self._window.close()

    def _made(self) -> "Window":
        from handcue.app.ui.window import Window

        if self._window is None:  # from now on, the window listens itself
            self._session.messages.warning.disconnect(self._warn)
            self._session.captures.asked.disconnect(self._ask)
            self._window = Window(self._session, self._capture_label)
        return self._window

    def _warn(self, text: str) -> None:
        self._made().stage.toasts.warn(text)

    def _ask(self, question: Question) -> None:
        self._made().ask(question)
