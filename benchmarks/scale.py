"""Time and memory of each command, and of the Python interface, on a small and a large input."""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import psutil

from handcue import assets
from handcue.inference import Recognizer
from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Entry, Moment, Role
from handcue.inference.captures.store import CaptureStore
from handcue.inference.io import media
from handcue.inference.models.embedding import PoseEmbedder
from handcue.inference.personalization.enrolment import enrol

CAPTURES_A_GESTURE = 10
DEMO_FRAMES = 200


def command(what: str, home: Path, *arguments: object) -> str:
    line, started, before, peak = (
        [sys.executable, "-m", "handcue.app", *map(str, arguments)],
        time.monotonic(),
        os.times(),
        0,
    )
    process = psutil.Popen(line, stdout=subprocess.DEVNULL, env=os.environ | {"HANDCUE_HOME": str(home)})
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        sys.exit(f"{what} failed")
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return f"{what}: {time.monotonic() - started:.2f} s, {cpu:.2f} s of CPU, {peak / 1e6:.0f} MB"


def starting(folder: Path, demo: list[np.ndarray]) -> Iterator[str]:
    for option in ("--help", "--version"):
        yield command(option, folder, option)


def at_rate(frames: list[np.ndarray], rate: int, seconds: int) -> Iterator[np.ndarray]:
    """`frames` are a tenth of a second apart."""
    return (frames[number * 10 // rate % len(frames)] for number in range(rate * seconds))


def videos(folder: Path, demo: list[np.ndarray]) -> Iterator[str]:
    for size_wh, rate, seconds in (((640, 360), 15, 360), ((640, 360), 15, 3600), ((3840, 2160), 60, 6)):
        frames = [cv2.resize(frame, size_wh) for frame in demo[: seconds * 10]]
        video = cv2.VideoWriter(str(path := folder / "clip.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), rate, size_wh)
        for frame in at_rate(frames, rate, seconds):
            video.write(frame)
        video.release()
        yield command(f"detect: {seconds} s of {size_wh[1]}p at {rate} a second", folder, "detect", path)


def feeding(what: str, recognizer: Recognizer, demo: list[np.ndarray], size_wh: tuple[int, int], rate: int) -> str:
    frames, started = [cv2.resize(frame, size_wh) for frame in demo[:60]], time.process_time()
    for number, frame in enumerate(at_rate(frames, rate, 60)):
        recognizer.feed(frame, number / rate)
    return f"feed: 60 s of {size_wh[1]}p at {rate} a second{what}: {time.process_time() - started:.2f} s of CPU"


def python(folder: Path, demo: list[np.ndarray]) -> Iterator[str]:
    for size_wh, rate in (((1280, 720), 30), ((3840, 2160), 60)):
        yield feeding("", Recognizer(), demo, size_wh, rate)


def pictures(folder: Path, demo: list[np.ndarray]) -> Iterator[str]:
    files = [media.encode_picture(cv2.resize(frame, (1280, 720)), ".jpg") for frame in demo]
    for count in (1, 1000, 10_000):
        (many := folder / f"{count} pictures").mkdir()
        for number, data in zip(range(count), itertools.cycle(files)):
            (many / f"{number}.jpg").write_bytes(data)
        yield command(f"detect: {count:,} of 720p pictures", folder, "detect", many)


def stored(home: Path, entries: list[Entry], drafts: list[captures.Files]) -> CaptureStore:
    store = CaptureStore(home / "captures")
    for entry, files in zip(entries, itertools.cycle(drafts)):
        store.path(entry).mkdir(parents=True)
        for name, data in files.items():
            (store.path(entry) / name).write_bytes(data)
    return store


def collections(folder: Path, demo: list[np.ndarray]) -> Iterator[str]:
    small, look = [cv2.resize(frame, (320, 180)) for frame in demo[::5]], Recognizer().look
    moments = [Moment((frame,) * 4, (hands,) * 4) for frame in small if (hands := look(frame).hands)]
    drafts = [captures.encode(moment, "benchmark", emoji="🖖") for moment in moments]
    for count in (1000, 10_000):
        home, archive = folder / f"{count} captures", folder / f"{count}.zip"
        stored(home, [Entry.new(Role.SAMPLE, f"label {number % 20}") for number in range(count)], drafts)
        yield command(f"export: {count:,} captures", home, "export", archive)
        yield command(f"import: {count:,} captures", home / "other", "import", archive)
    (picture := folder / "picture.jpg").write_bytes(media.encode_picture(demo[0], ".jpg"))
    for count in (2, 20):
        entries = [Entry.new(Role.TAUGHT, f"own {number % count}") for number in range(count * CAPTURES_A_GESTURE)]
        store, recognizer = stored(home := folder / f"{count} gestures", entries, drafts), Recognizer()
        yield command(f"detect: one picture, {count} taught gestures", home, "detect", picture)
        recognizer.personalization = enrol(store, PoseEmbedder(), sys.exit)
        yield feeding(f", {count} taught gestures", recognizer, demo, (1280, 720), 30)


PARTS = {part.__name__: part for part in (starting, python, pictures, videos, collections)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="just this part; may be repeated")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    demo = [frame for frame, _ in itertools.islice(media.read_video(assets.FOLDER / "demo.webm", 0.1), DEMO_FRAMES)]
    for name in args.only or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            for row in PARTS[name](Path(folder), demo):
                print(row, flush=True)


if __name__ == "__main__":
    main()
