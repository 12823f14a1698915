"""Opens the window, and closes it on Ctrl+C or SIGTERM."""

import signal
from pathlib import Path

from handcue.app.sources.file import FileSource
from handcue.app.sources.parse import parse_source
from handcue.app.sources.source import DEMO, Source
from handcue.app.support import qt_support
from handcue.inference import HandcueError, Recognizer
from handcue.inference.captures.capture import clean_label
from handcue.inference.models.mask_reader import MaskReader


def _source(given: str | None, demo: bool) -> Source | None:
    if demo and given:
        raise HandcueError("--demo and --source cannot go together")
    if given is None:
        return DEMO if demo else None
    if isinstance(source := parse_source(given), FileSource):
        source.expected_wh()  # a bad file is refused before any window opens
    return source


def launch(
    given_source: str | None, demo: bool, model: Path | None, mask_model: Path | None, capture_label: str | None
) -> None:
    """With a label, in capture mode."""
    source, recognizer, mask_reader = _source(given_source, demo), Recognizer(model), MaskReader(mask_model)
    capture_label = None if capture_label is None else clean_label(capture_label)
    qt_support.check_libraries()
    qt_support.check_display()

    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from handcue.app.session import Session
    from handcue.app.ui.window import Window

    application = QApplication.instance() or QApplication(["handcue"])
    window = Window(Session(recognizer, source, mask_reader), capture_label)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: application.exit())
    heartbeat = QTimer(window, interval=200)  # Python sees a signal only while it runs
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    window.session.start()
    window.show()
    window.activateWindow()  # with no window manager, its keys would be dead
    try:
        application.exec()
    finally:
        window.session.close()
