import json

import numpy as np
import pytest
from scenery import save

from handcue.inference import Box
from handcue.training.data import skeleton
from handcue.training.data.datasets import read_items
from handcue.training.data.items import Annotation, Item, LabelledImage
from handcue.training.data.poses import PICTURE, POSES, TOUCHING
from handcue.training.samplers import corpus, scenes
from handcue.training.samplers.finder import finder_sample
from handcue.training.samplers.samples import reader_sample, tracker_sample
from handcue.training.samplers.sequences import sequence_sample
from handcue.training.samplers.verifier import verifier_sample
from handcue.training.synthesis.drawn_hand import SHAPES, draw_hand


@pytest.fixture
def drawn(monkeypatch):
    monkeypatch.setattr(corpus, "DRAWN_HANDS", 30)
    return corpus.split_corpus([])[0]


def samples(sampler, source, count):
    return [sampler(source, np.random.default_rng(seed), False) for seed in range(count)]


@pytest.mark.parametrize("sampler", [finder_sample, tracker_sample, reader_sample, sequence_sample, verifier_sample])
def test_a_sample_depends_on_its_seed_alone(sampler, drawn):
    (one, other), (same,) = samples(sampler, drawn, 2), samples(sampler, drawn, 1)
    assert np.array_equal(one["image"], same["image"]) and not np.array_equal(one["image"], other["image"])


def test_the_verifier_is_shown_pictures_on_walls_and_hands_that_touch(drawn):
    shown = {POSES[sample["possible"].argmax()] for sample in samples(verifier_sample, drawn, 150)}
    assert {PICTURE, TOUCHING, "thumb_up", "no_hand"} <= shown


@pytest.mark.parametrize("faces", [(Box(60, 60, 140, 140),), None])
def test_a_face_is_a_head_to_the_finder_and_an_unknown_one_is_no_negative(faces):
    room = Item(LabelledImage(np.zeros((200, 200, 3), np.uint8), (), faces=faces), None, "")
    made = samples(finder_sample, corpus.Corpus([room], validation=False), 12)
    assert any((sample["heat"][1] == 1).any() for sample in made) == bool(faces)
    assert any(sample["counted"][1][sample["heat"][0] <= 0.3].any() for sample in made) == bool(faces)
    assert all(sample["counted"][1][sample["heat"][0] == 1].all() for sample in made if not faces)  # a fist is no head


def test_a_folder_whose_boxes_name_no_pose_gives_no_background_and_no_false_hand(tmp_path):
    class Gullible:
        def false_hands(self, labelled):
            return [Annotation.from_box("no_hand", Box(0, 0, 9, 9), 0)]

    for shade, folder in enumerate(("phones", "posed")):
        for name in ("boxed.png", "empty.png"):
            save(tmp_path / folder / name, np.full((200, 200, 3), shade, np.uint8))
    names = [f"{folder}/{name}.png" for folder in ("phones", "posed") for name in ("boxed", "empty")]
    coco = {
        "images": [{"id": number, "file_name": name} for number, name in enumerate(names)],
        "annotations": [{"image_id": number, "category_id": number, "bbox": [50, 50, 60, 60]} for number in (0, 2)],
        "categories": [{"id": 0, "name": "no_gesture"}, {"id": 2, "name": "peace"}],
    }
    (tmp_path / "annotations.json").write_text(json.dumps(coco))
    source, rng = corpus.Corpus(read_items([tmp_path], print), False, Gullible()), np.random.default_rng(0)
    assert {source.subject(rng, corpus.MISTAKES)[0].image.max() for _ in range(40)} == {1}
    assert all(source.background(rng).image.any() for _ in range(40))
    assert source.subject(rng, {"candid": 1})[0].image.max() == 0


def test_a_palm_that_lies_level_has_its_thumb_on_top_and_is_no_gesture():
    hand = draw_hand("hand_raise", np.random.default_rng(0), shape=SHAPES["hand_raise"][1]).annotations[0]
    turned = [scenes.orient(hand, np.random.default_rng(seed)) for seed in range(200)]
    level = [(hand.points @ linear.T, pose) for linear, pose in turned]
    level = [(joints, pose) for joints, pose in level if abs(skeleton.direction(joints)[1]) < 0.3]
    assert {pose for _, pose in level} == {"idle"}
    assert np.mean([joints[4, 1] < joints[17, 1] for joints, _ in level]) > 0.75


def test_the_3d_cnn_is_moved_along_real_paths(drawn):
    drawn.paths = {"waving": np.array([[(x, 0, 0, 0) for x in (-0.9, 0.9, -0.9, 0.9)]])}
    waves = [sample["motion"][0] for sample in samples(sequence_sample, drawn, 80) if sample["movement"] == 2]
    assert any(abs(offsets[0]) == abs(offsets[2]) == 1 for offsets in waves)
