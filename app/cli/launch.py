"""Starts the app, or raises the copy that already runs. Qt is loaded only once it is known that it can be."""

import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from handcue.app.desktop import remote
from handcue.app.sources.file import FileSource
from handcue.app.sources.parse import parse_source
from handcue.app.sources.source import DEMO, Source
from handcue.app.support import heap, qt_support
from handcue.inference import HandcueError, Recognizer
from handcue.inference.captures.capture import clean_label

SWITCH_SECONDS = 0.001  # how long a Python thread may keep the outgoing picture waiting; the default is 0.005
SPARE_HEAP_BYTES = 2**24  # four frames


def _source(given: str | None, demo: bool) -> Source | None:
    if demo and given:
        raise HandcueError("--demo and --source cannot go together")
    if given is None:
        return DEMO if demo else None
    if isinstance(source := parse_source(given), FileSource):
        source.expected_wh()  # a bad file is refused before any window opens
    return source


@contextmanager
def _quitting_on_signals() -> Iterator[None]:
    """Python handles a signal only while it runs, so each one also wakes Qt's loop, through a socket."""
    from PySide6.QtCore import QCoreApplication, QSocketNotifier, QTimer

    with ExitStack() as stack:
        reader, writer = map(stack.enter_context, socket.socketpair())
        writer.setblocking(False)
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: reader.recv(1))
        stack.callback(notifier.setEnabled, False)
        stack.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(writer.fileno()))
        for number in (signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
            if (earlier := signal.getsignal(number)) is not signal.SIG_IGN:  # as under nohup
                stack.callback(signal.signal, number, earlier)
                signal.signal(number, lambda *_: QTimer.singleShot(0, QCoreApplication.exit))
        yield


def launch(
    given_source: str | None,
    demo: bool,
    model: Path | None,
    mask_model: Path | None,
    capture_label: str | None,
    in_background: bool = False,
) -> None:
    """With a label, in capture mode. A launch that asks for anything special runs beside an earlier copy."""
    if in_background and capture_label is not None:
        raise HandcueError("capture mode needs the window, so it cannot go with --background")
    source = _source(given_source, demo)
    capture_label = None if capture_label is None else clean_label(capture_label)
    qt_support.check_libraries()
    qt_support.check_display()
    sys.setswitchinterval(SWITCH_SECONDS)
    heap.keep_freed_memory(SPARE_HEAP_BYTES)

    from PySide6.QtWidgets import QApplication

    from handcue.app.desktop.remote_server import RemoteServer
    from handcue.app.session import Session
    from handcue.app.ui.lazy_window import LazyWindow

    application = QApplication.instance() or QApplication(["handcue"])
    assert isinstance(application, QApplication)
    application.setDesktopFileName("handcue")  # Wayland finds the icon by it
    with ExitStack() as stack:
        server = stack.enter_context(closing(RemoteServer()))
        if server.is_second_copy and not any((source, model, mask_model, capture_label)):
            remote.send("status" if in_background else remote.SHOW)
            print("Handcue is already running.", file=sys.stderr)
            return
        stack.enter_context(_quitting_on_signals())
        session = stack.enter_context(closing(Session(Recognizer(model), source, mask_model)))
        window = stack.enter_context(closing(LazyWindow(session, capture_label)))
        stack.callback(session.stop_picture)  # before the window closes, which may wait for a dialog's work
        session.desktop.show_window.connect(window.bring_up)
        if not in_background:
            window.bring_up()
        session.desktop.start(application, server)
        session.start(in_background)
        application.exec()
