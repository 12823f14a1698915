import json

import numpy as np
import pytest

from handcue import assets
from handcue.app.reactions.demo import caption_at
from handcue.app.reactions.reactions import Reactions
from handcue.inference import Recognizer
from handcue.inference.io import media
from handcue.inference.models.runtime import Model

STEPS = json.loads((assets.FOLDER / "demo.json").read_bytes())
JOINING = [step["caption"] for step in STEPS].index("A colleague joins")


def test_each_step_has_its_caption():
    assert [caption_at(step["start"] + 1) for step in STEPS] == [step["caption"] for step in STEPS]


@pytest.fixture(scope="module")
def played():
    """For each step, the result of each look and the number of badges then."""
    recognizer, seconds, looks = Recognizer(), 0.0, {step["caption"]: [] for step in STEPS}
    reactions = Reactions(lambda: seconds)
    for frame, seconds in media.read_video(assets.FOLDER / "demo.webm", 0.1):
        reactions.take(result := recognizer.feed(frame, seconds), frame.shape[1::-1], seconds)
        looks[caption_at(seconds)].append((result, len(reactions.overlay.badges)))
    return looks


def assert_fires_as_scripted(played, steps):
    for step in steps:
        fired = [[one.gesture, one.hands] for result, _ in played[step["caption"]] for one in result.reactions]
        assert fired == step["fires"], step["caption"]


def test_one_person_plays_out_on_the_real_models(played):
    assert_fires_as_scripted(played, STEPS[:JOINING])


def test_two_people_play_out_on_the_real_models(played):
    _, boxes = Model(assets.FOLDER / "finder.onnx", "finder").run(image=np.zeros((1, 64, 64, 3), np.uint8))
    if boxes.shape[1] == 4:
        pytest.xfail("the shipped finder has no output for heads, so it cannot tell two people apart")
    assert_fires_as_scripted(played, STEPS[JOINING:])
    assert [played[step["caption"]][-1][1] for step in STEPS[JOINING:]] == [0, 0, 1, 2, 2, 0, 0]
