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

Row = tuple[str, float, float | None]  # what, seconds, peak megabytes
CAPTURES_A_GESTURE = 10


def command(what: str, home: Path, *arguments: object) -> Row:
    line, started, peak = [sys.executable, "-m", "handcue.app", *map(str, arguments)], time.monotonic(), 0
    process = psutil.Popen(line, stdout=subprocess.DEVNULL, env=os.environ | {"HANDCUE_HOME": str(home)})
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        sys.exit(f"{what} failed")
    return what, time.monotonic() - started, peak / 1e6


def at_rate(frames: list[np.ndarray], rate: int, seconds: int) -> Iterator[np.ndarray]:
    """`frames` are a tenth of a second apart."""
    return (frames[number * 10 // rate % len(frames)] for number in range(rate * seconds))


def videos(folder: Path, demo: list[np.ndarray]) -> Iterator[Row]:
    for size_wh, rate, seconds in (((640, 360), 15, 360), ((640, 360), 15, 3600), ((3840, 2160), 60, 6)):
        frames = [cv2.resize(frame, size_wh) for frame in demo[: seconds * 10]]
        video = cv2.VideoWriter(str(path := folder / "clip.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), rate, size_wh)
        for frame in at_rate(frames, rate, seconds):
            video.write(frame)
        video.release()
        yield command(f"detect: {seconds} s of {size_wh[1]}p at {rate} a second", folder, "detect", path)


def feeding(what: str, recognizer: Recognizer, demo: list[np.ndarray], size_wh: tuple[int, int], rate: int) -> Row:
    frames, started = [cv2.resize(frame, size_wh) for frame in demo[:60]], time.monotonic()
    for number, frame in enumerate(at_rate(frames, rate, 60)):
        recognizer.feed(frame, number / rate)
    return f"feed: 60 s of {size_wh[1]}p at {rate} a second{what}", time.monotonic() - started, None


def pictures(folder: Path, demo: list[np.ndarray]) -> Iterator[Row]:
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


def collections(folder: Path, demo: list[np.ndarray]) -> Iterator[Row]:
    small, look = [cv2.resize(frame, (320, 180)) for frame in demo[::5]], Recognizer().look
    moments = [Moment((frame,) * 4, (hands,) * 4) for frame in small if (hands := look(frame).hands)]
    drafts = [captures.encode(moment, "benchmark", emoji="🖖") for moment in moments]
    for count in (1000, 10_000):
        home, archive = folder / f"{count} captures", folder / f"{count}.zip"
        stored(home, [Entry.new(Role.SAMPLE, f"label {number % 20}") for number in range(count)], drafts)
        yield command(f"export: {count:,} captures", home, "export", archive)
        yield command(f"import: {count:,} captures", home / "other", "import", archive)
    for count in (2, 20):
        entries = [Entry.new(Role.TAUGHT, f"own {number % count}") for number in range(count * CAPTURES_A_GESTURE)]
        store, recognizer = stored(home := folder / f"{count} gestures", entries, drafts), Recognizer()
        yield command(f"detect: one picture, {count} taught gestures", home, "detect", folder / "1 pictures")
        recognizer.personalization = enrol(store, PoseEmbedder(), sys.exit)
        yield feeding(f", {count} taught gestures", recognizer, demo, (1280, 720), 30)


def training_rates() -> None:
    """Making each sample and learning from it, on drawn hands that are drawn beforehand."""
    import torch

    from handcue.training import recipe
    from handcue.training.models import cnn3d, networks
    from handcue.training.samplers import corpus

    torch.set_num_threads(1)
    drawn, reader = corpus.split_corpus([])[0], networks.Reader(pretrained=True)
    plans = {
        recipe.FINDER: networks.Finder(pretrained=True),
        recipe.TRACKER: networks.Tracker(pretrained=True),
        recipe.READER: reader,
        recipe.CNN3D: cnn3d.Cnn3d(networks.Reader(pretrained=True)),
    }
    for plan, network in plans.items():
        for _ in range(2):
            started = time.monotonic()
            for step in range(10):
                seeds = range(step * plan.batch, (step + 1) * plan.batch)
                samples = [plan.sampler(drawn, np.random.default_rng(seed), False) for seed in seeds]
                network(torch.utils.data.default_collate(samples)).mean().backward()
        print(f"train: {plan.name}, {10 * plan.batch / (time.monotonic() - started):.0f} samples a second")


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    cv2.setNumThreads(1)
    demo = [frame for frame, _ in media.read_video(assets.FOLDER / "demo.webm", 0.1)]
    with tempfile.TemporaryDirectory() as name:
        fed = (feeding("", Recognizer(), demo, *case) for case in (((1280, 720), 30), ((3840, 2160), 60)))
        for what, seconds, peak in itertools.chain(
            fed, *(part(Path(name), demo) for part in (pictures, videos, collections))
        ):
            print(f"{what}: {seconds:.2f} s" + (f", {peak:.0f} MB" if peak else ""), flush=True)
    training_rates()


if __name__ == "__main__":
    main()
