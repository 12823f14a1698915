"""Makes the docs' pictures from the demo: every view in light and dark, and the contact sheet of the effects.

The real window plays the demo through the real models, with no display and with settings of its own.
"""

import argparse
import json
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Literal

from contact_sheet import contact_sheet
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from handcue.app.session import Session
from handcue.app.sources.source import DEMO
from handcue.app.ui.panels.side_panel import Page
from handcue.app.ui.views import NORMAL_SIZE, View
from handcue.app.ui.window import Window
from handcue.inference import Hand, Reaction, Recognizer

FOLDER = Path(__file__).parents[1] / "docs" / "screenshots"
FONT, POINTS = "Inter", 10  # where it is installed
SCREEN = {"name": "screen", "width": 1366, "height": 768, "logicalDpi": 96, "logicalBaseDpi": 96}
CAPTURES = 4
QUALITY = 80
PATIENCE_SECONDS = 180  # a few rounds of the demo


def wait(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def wait_until(is_so: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_so():
        if time.monotonic() > deadline:
            raise TimeoutError("the demo never showed what this view needs")
        wait(0.02)


def grab(window: Window) -> QImage:
    """The window with its popup, or else its dialog alone."""
    if dialogs := [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()]:
        return dialogs[0].grab().toImage()
    image = window.grab().toImage()
    if popup := QApplication.activePopupWidget():
        corner = window.mapFromGlobal(popup.pos())
        x, y = (
            min(corner.x(), window.width() - popup.width() - 8),
            min(corner.y(), window.height() - popup.height() - 8),
        )
        with QPainter(image) as painter:
            painter.drawPixmap(QPoint(x, y), popup.grab())
    return image


def views(window: Window, with_full_screen: bool) -> Iterator[str]:
    """Brings each view up, and yields its name."""
    sent: list[Reaction] = []
    window.session.reactions.sent.connect(sent.append)

    def after_reaction(seconds: float, gesture: str, hands: int = 1) -> None:
        sent.clear()
        wait_until(lambda: any((one.gesture, one.hands) == (gesture, hands) for one in sent))
        wait(seconds)

    def press(key: Qt.Key) -> None:
        window.activateWindow()
        wait(0.1)
        QTest.keyClick(window, key)

    def hands() -> tuple[Hand, ...]:
        return window.picture.preview.hands if window.picture.preview else ()

    def hand_is_held() -> None:
        wait_until(lambda: any(hand.progress > 0.3 for hand in hands()))

    def take_background() -> None:
        """At the start of the demo, where no hand is in view."""
        window.session.commands.camera_off()
        window.session.commands.camera_on()
        wait_until(lambda: window.picture.preview and 0.6 < window.picture.preview.position_seconds < 1.5)
        window.session.captures.recorder.take_background()

    wait_until(lambda: window.picture.preview)
    window.open_guide()
    assert window.guide
    for step, name in enumerate(("camera", "thumb", "virtual-camera", "as-sent")):
        window.guide.go_to(step)
        if name == "thumb":
            wait_until(lambda: window.guide and window.guide.verdict.text())
            wait(0.9)
        yield f"guide-{name}"
    window.guide.finished.emit()
    after_reaction(1.1, "thumb_up", hands=2)
    yield "window"
    window.gestures.edit("thumb_up")
    assert window.gestures.editor
    wait(0.8)
    yield "gesture"
    window.gestures.editor.emoji.click()
    yield "emoji-picker"
    QApplication.activePopupWidget().close()
    window.gestures.editor.back.click()
    for page in (Page.CAMERA, Page.MEETING, Page.SETTINGS):
        window.open_page(page)
        yield page.name.lower()
    press(Qt.Key.Key_C)
    take_background()
    for _ in range(CAPTURES):
        hand_is_held()
        press(Qt.Key.Key_Space)
        wait(1.5)
    hand_is_held()
    yield "capture"
    window.open_page(Page.GESTURES)
    for key, name in ((Qt.Key.Key_T, "teach"), (Qt.Key.Key_G, "gallery")):
        press(key)
        yield name
        for dialog in window.findChildren(QDialog):
            dialog.reject()
    press(Qt.Key.Key_H)
    take_background()
    window.stage.toasts.show_status("")
    hand_is_held()
    yield "how-it-works"
    press(Qt.Key.Key_H)
    window.resize(480, 760)
    after_reaction(0.9, "ok")
    yield "narrow"
    window.resize(NORMAL_SIZE)
    window.set_view(View.SMALL)
    after_reaction(1.1, "thumb_up", hands=2)
    yield "small"
    window.set_view(View.NORMAL)
    window.session.commands.camera_off()
    window.session.reactions.clear()
    yield "camera-off"
    if with_full_screen:  # which is dark in either theme
        window.session.commands.camera_on()
        window.set_view(View.FULL_SCREEN)
        after_reaction(1.3, "peace", hands=2)
        yield "full-screen"


def start_qt() -> None:
    with tempfile.TemporaryDirectory() as folder:
        (config := Path(folder, "screens.json")).write_text(json.dumps({"screens": [SCREEN]}))
        application = QApplication(["screenshots", "-platform", f"offscreen:configfile={config}"])
    font = application.font()
    font.setFamilies([FONT, font.family()])
    font.setPointSize(POINTS)
    application.setFont(font)


def save_views(theme: Literal["light", "dark"], out: Path) -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["HANDCUE_HOME"] = home
        with closing(Session(Recognizer(), DEMO)) as session:
            session.settings.change(theme=theme)
            window = Window(session)
            window.bring_up()
            session.start()
            for name in views(window, with_full_screen=theme == "dark"):
                wait(0.1)
                grab(window).save(str(path := out / f"{name}-{theme}.webp"), quality=QUALITY)
                print(path)
            window.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=FOLDER, help="the folder for the pictures")
    out = parser.parse_args().out
    out.mkdir(parents=True, exist_ok=True)
    start_qt()
    contact_sheet().save(str(out / "effects.webp"), quality=QUALITY)
    save_views("light", out)
    save_views("dark", out)


if __name__ == "__main__":
    main()
