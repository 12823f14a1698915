import json

from handcue import assets
from handcue.app.reactions.demo import caption_at
from handcue.app.reactions.reactions import Reactions
from handcue.inference.io import media

STEPS = json.loads((assets.FOLDER / "demo.json").read_bytes())


def test_each_step_has_its_caption():
    assert [caption_at(step["start"] + 1) for step in STEPS] == [step["caption"] for step in STEPS]


def test_the_demo_plays_out_on_the_real_models(recognizer):
    seconds, fired, badges = 0.0, {step["caption"]: [] for step in STEPS}, {}
    reactions = Reactions(lambda: seconds)
    for frame, seconds in media.read_video(assets.FOLDER / "demo.webm", 0.1):
        reactions.take(result := recognizer.feed(frame, seconds), frame.shape[1::-1], seconds)
        fired[caption_at(seconds)] += [[one.gesture, one.hands] for one in result.reactions]
        badges[caption_at(seconds)] = len(reactions.overlay.badges)
    assert fired == {step["caption"]: step["fires"] for step in STEPS}
    assert list(badges.values())[-6:] == [0, 1, 2, 2, 0, 0]
