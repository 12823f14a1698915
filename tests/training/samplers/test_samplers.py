import numpy as np
import pytest

from handcue.inference import Box
from handcue.training.data.items import Item, LabelledImage
from handcue.training.data.poses import PICTURE, POSES, TOUCHING
from handcue.training.samplers import corpus
from handcue.training.samplers.finder import finder_sample
from handcue.training.samplers.samples import reader_sample, tracker_sample
from handcue.training.samplers.sequences import sequence_sample
from handcue.training.samplers.verifier import verifier_sample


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
    assert any(sample["counted"][1].any() for sample in made) == bool(faces)
