"""The real window on a 720p source at 30 frames a second: dropped frames, CPU, the gallery, start-up and memory.

It needs a display; `xvfb-run -s "-screen 0 1400x800x24"` gives one.
"""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from threading import Event

import cv2
import numpy as np
import psutil
from peers import SIZE_WH, at_720p, mediapipe_milliseconds
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from handcue.app.session import Session
from handcue.app.support import home
from handcue.app.ui.captures.gallery import Gallery
from handcue.app.ui.window import Window
from handcue.inference import Recognizer
from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Entry, Moment, Role
from handcue.inference.io import media
from handcue.inference.models.mask_reader import MaskReader

RATE, SECONDS, GALLERY = 30, 20, 10_000
# The command as users run it, which also says when it has painted its first frame.
TIMED_COMMAND = """
import sys
from handcue.app.cli import main as cli
from handcue.app.ui.picture import Picture
paint = Picture.paintEvent
def paint_and_tell(self, event):
    paint(self, event)
    if self.preview:
        print(flush=True)
        Picture.paintEvent = lambda self, event: paint(self, event)
Picture.paintEvent = paint_and_tell
cli.main(sys.argv[1:])
"""


class Decoded:
    """Frames from memory, so that decoding is left out."""

    name, can_freeze = "Benchmark", False

    def __init__(self, frames: list[np.ndarray], rate: int = RATE) -> None:
        self._frames, self._rate, self.sent = frames, rate, 0

    def frames(self, stop: Event):
        started = time.monotonic()
        for number, frame in enumerate(itertools.cycle(self._frames)):
            if stop.wait(started + number / self._rate - time.monotonic()):
                return
            self.sent += 1
            yield frame


def wait(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def watch(window: Window, source: Decoded, caption: str) -> float:
    """Returns the CPU milliseconds a frame."""

    def prediction() -> np.ndarray:
        painted = window.picture.frames_painted
        while window.picture.frames_painted == painted:  # so that no frame is on its way
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        return np.array([source.sent, window.picture.frames_painted, time.process_time()])

    wait(1)
    before = prediction()
    wait(SECONDS)
    sent, painted, cpu = prediction() - before
    print(f"{caption}: {painted:.0f} of {sent:.0f} frames painted, {cpu / sent * 1000:.2f} ms of CPU a frame")
    return cpu / sent * 1000


def open_gallery(window: Window, frame: np.ndarray) -> None:
    files = captures.encode(Moment((cv2.resize(frame, (64, 36)),) * 4, ((),) * 4), "benchmark")
    for number in range(GALLERY):
        folder = home.captures_folder() / Entry.new(Role.SAMPLE, f"label {number % 20}").path
        folder.mkdir(parents=True)
        for name in (captures.RECORD, captures.HAND):  # all that the gallery reads
            (folder / name).write_bytes(files[name])

    started = time.monotonic()
    (gallery := Gallery(window.session.library, window)).show()
    gallery.grab()
    print(f"a gallery of {GALLERY:,} opens in {time.monotonic() - started:.2f} s")


def in_process(frames: list[np.ndarray], mediapipe: float) -> None:
    _application, source, reactions = QApplication([]), Decoded(frames), []
    window = Window(Session(Recognizer(), source, MaskReader()))
    window.session.reactions.sent.connect(reactions.append)
    window.show()
    ours = watch(window, source, "reacting")
    print(f"  {len(reactions)} reactions played; {ours / mediapipe:.0%} of MediaPipe's {mediapipe:.1f} ms")
    window.session.play(large := Decoded([cv2.resize(frame, (3840, 2160)) for frame in frames[:60]], 60))
    watch(window, large, "4K at 60 frames a second")
    window.session.play(source)
    wait(1)
    window.tabs.setCurrentIndex(2)
    window.capture.take_background()
    watch(window, source, "capture mode with a silhouette")
    open_gallery(window, frames[0])
    window.close()


def as_a_command(frames: list[np.ndarray], video_path: Path, minutes: float) -> None:
    video = cv2.VideoWriter(str(video_path), cv2.VideoWriter.fourcc(*"MJPG"), RATE, SIZE_WH)
    for frame in frames:
        video.write(frame)
    video.release()
    command, started = [sys.executable, "-c", TIMED_COMMAND, "--source", video_path], time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        print(f"first frame: {time.monotonic() - started:.2f} s after the command", flush=True)
        for step in range(1, 7):
            time.sleep(minutes * 10)
            print(
                f"  {minutes * step / 6:.1f} min: {psutil.Process(process.pid).memory_info().rss / 1e6:.0f} MB",
                flush=True,
            )
        process.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="+", type=Path, help="of held gestures, played one after another")
    parser.add_argument("--peers", type=Path, help="the peers' weights; without them, only start-up and memory")
    parser.add_argument("--minutes", type=float, default=0.2, help="how long to watch the memory")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    frames = []
    for clip in args.clips:  # at 30 frames a second, whatever the clip's own rate
        own, times = zip(*media.read_video(clip), strict=True)
        frames += [at_720p(own[n]) for n in np.searchsorted(times, np.arange(0, times[-1], 1 / RATE))]
    mediapipe = mediapipe_milliseconds(args.peers, np.stack(frames), RATE) if args.peers else None
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HANDCUE_HOME"] = folder
        as_a_command(frames, Path(folder, "clip.avi"), args.minutes)
        if mediapipe:
            in_process(frames, mediapipe)


if __name__ == "__main__":
    main()
