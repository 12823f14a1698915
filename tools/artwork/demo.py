"""Makes the demo clip and its captions: `python tools/artwork/demo.py`."""

import json
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

import av
import numpy as np
from animation import HEIGHT, WIDTH, frame
from script import SCRIPT

from handcue import assets
from handcue.app.reactions.textures import pixels
from handcue.inference.io.files import replacing, write_atomically

RATE = 30
ENCODER = {"crf": "34", "b": "0", "g": "600", "deadline": "good", "cpu-used": "5"}
STARTS = [round(start, 2) for start in accumulate((step.seconds for step in SCRIPT[:-1]), initial=0)]


def frames(rate: int) -> Iterator[np.ndarray]:
    """In BGRA."""
    for step, start in zip(SCRIPT, STARTS, strict=True):
        for number in range(round(step.seconds * rate)):
            image = frame(step, number / rate, start + number / rate)
            yield pixels(image).copy()


def write_clip(path: Path) -> None:
    with replacing(path) as aside, av.open(str(aside), "w", "webm") as container:
        stream = container.add_stream("libvpx-vp9", RATE, ENCODER, width=WIDTH, height=HEIGHT, pix_fmt="yuv420p")
        for bgra in frames(RATE):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(bgra, "bgra")))
        container.mux(stream.encode())


def write_steps(path: Path) -> None:
    steps = (
        {"start": at, "caption": step.caption, "fires": step.fires} for at, step in zip(STARTS, SCRIPT, strict=True)
    )
    write_atomically(path, ("[\n" + ",\n".join(map(json.dumps, steps)) + "\n]\n").encode())


if __name__ == "__main__":
    write_clip(assets.FOLDER / "demo.webm")
    write_steps(assets.FOLDER / "demo.json")
