"""The captions of the demo clip, which are made with it."""

import json
from functools import cache

from handcue import assets


@cache
def _captions() -> list[tuple[float, str]]:
    return [(step["start"], step["caption"]) for step in json.loads((assets.FOLDER / "demo.json").read_bytes())]


def caption_at(seconds: float) -> str:
    """`seconds` count from the start of the clip."""
    return next((caption for start, caption in reversed(_captions()) if start <= seconds), "")
