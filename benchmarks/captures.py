"""The gallery with 10,000 captures, a large undo, a start with taught gestures, and what blurring leaves of faces."""

import argparse
import contextlib
import itertools
import os
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from handcue import assets
from handcue.app.captures.library import CaptureLibrary
from handcue.app.state import Messages
from handcue.app.ui.captures.gallery import Gallery
from handcue.app.ui.widgets.theme import apply_theme
from handcue.inference import Recognizer
from handcue.inference.captures import capture as captures
from handcue.inference.captures import edits
from handcue.inference.captures.blur import outlines, sure_hands
from handcue.inference.captures.capture import Entry, Files, Moment, Role
from handcue.inference.captures.edits import Edit
from handcue.inference.captures.store import CaptureStore
from handcue.inference.io import media
from handcue.inference.models.embedding import PoseEmbedder
from handcue.inference.personalization.enrolment import enrol
from handcue.training.data.files import entries

GALLERY, TAUGHT, PEOPLE = 10_000, 200, 20
VISIBLE = 0.05  # of a picture of a face: more than this left sharp may show an eye or the mouth


@contextlib.contextmanager
def timed(what: str) -> Iterator[None]:
    """The CPU time of the GUI thread is how long the window does not answer."""
    thread, process = time.thread_time(), time.process_time()
    yield
    print(f"{what}: {time.thread_time() - thread:.3f} s of CPU, {time.process_time() - process:.3f} s in all threads")


def filled(folder: Path, role: Role, count: int, drafts: list[Files]) -> CaptureStore:
    store = CaptureStore(folder / role)
    for number, files in zip(range(count), itertools.cycle(drafts)):
        record = captures.amended(files[captures.RECORD], person=f"p{number * PEOPLE // count}")
        store.add(Entry.new(role, f"label {number % 20}"), files | {captures.RECORD: record}, durably=False)
    return store


def review(store: CaptureStore) -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    _application, library, loop = QApplication([]), CaptureLibrary(store, Messages()), QEventLoop()
    apply_theme("light")
    (window := QWidget()).grab()
    with timed(f"a gallery of {GALLERY:,} opens"):
        (gallery := Gallery(library, window)).show()
        gallery.grab()
    gallery.review.changed.connect(loop.quit)
    with timed("its people, dates and scores are read"):
        loop.exec()
    for box, row in ((gallery.filters.person, 1), (gallery.filters.person, 0), (gallery.filters.order, 4)):
        with timed(f"choosing “{box.itemText(row)}”"):
            box.setCurrentIndex(row)
            box.activated.emit(row)
            gallery.grab()
    with timed("a key relabels one, until the list is current"):
        QTest.keyClick(gallery.grid, Qt.Key.Key_1)
        loop.exec()
        gallery.grab()
    gallery.reject()
    library.close()


def large_undo(store: CaptureStore) -> None:
    edit, started = Edit(store), time.monotonic()
    with timed(f"deleting {GALLERY:,}"):
        edit.do(partial(edits.delete, entry) for entry in store.entries())
    with timed("undoing that"):
        edit.undo()
    print(f"{len(store.entries()):,} are back, after {time.monotonic() - started:.0f} s in all")


def blurring(path: Path) -> None:
    look = Recognizer().look
    pictures = (entry.still() for entry in entries(path, print) if media.is_picture(entry.path))
    shares = np.array([outlines(picture, sure_hands(look, picture)).mean() / 255 for picture in pictures])
    print(f"{path.name}: of {len(shares):,} faces, {np.sum(shares > 0)} keep a sharp part,", end=" ")
    print(f"{np.sum(shares > VISIBLE)} more than {VISIBLE:.0%} of the picture")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faces", type=Path, nargs="+", help="only blur these sets of pictures of faces with no hand")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    if args.faces:
        for path in args.faces:
            blurring(path)
        return
    look, demo = Recognizer().look, media.read_video(assets.FOLDER / "demo.webm", 0.5)
    frames = [cv2.resize(frame, (320, 180)) for frame, _ in itertools.islice(demo, 40)]
    moments = [Moment((frame,) * 4, (hands,) * 4) for frame in frames if (hands := look(frame).hands)]
    drafts = [captures.encode(moment, "benchmark", emoji="🖖") for moment in moments]
    with tempfile.TemporaryDirectory() as folder:
        with filled(Path(folder), Role.TAUGHT, TAUGHT, drafts) as store:
            for start in ("the first start", "a later start"):
                with timed(f"{start} enrols 20 taught gestures"):
                    enrol(store, PoseEmbedder(), print)
        with filled(Path(folder), Role.SAMPLE, GALLERY, drafts) as store:
            review(store)
            large_undo(store)


if __name__ == "__main__":
    main()
