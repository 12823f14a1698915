"""Makes the window only once it is needed. In the tray, the app then starts sooner and takes less memory."""

from collections import deque
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from handcue.app.captures.corrections import Question
from handcue.app.session import Session

if TYPE_CHECKING:
    from handcue.app.ui.window import Window

MAX_KEPT = 20


class LazyWindow(QObject):
    """Warnings and questions that come earlier are kept, so that the user finds them there."""

    def __init__(self, session: Session, capture_label: str | None) -> None:
        super().__init__()
        self._session, self._capture_label = session, capture_label
        self._window: Window | None = None
        self._kept: deque[str | Question] = deque(maxlen=MAX_KEPT)
        self._connections = [
            session.messages.warning.connect(self._keep),
            session.captures.asked.connect(self._keep),
            session.messages.withdrawn.connect(self._drop),
        ]

    def bring_up(self) -> None:
        from handcue.app.ui.window import Window

        if self._window is None:  # from now on, the window listens itself
            self._window = window = Window(self._session, self._capture_label)
            while self._connections:
                QObject.disconnect(self._connections.pop())
            for kept in self._kept:
                window.stage.toasts.warn(kept) if isinstance(kept, str) else window.ask(kept)
        self._window.bring_up()

    def close(self) -> None:
        if self._window:
            self._window.close()

    def _keep(self, message: str | Question) -> None:
        self._drop(message)
        self._kept.append(message)

    def _drop(self, message: str | Question) -> None:
        if message in self._kept:
            self._kept.remove(message)
