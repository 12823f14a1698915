import zipfile

import cv2
import numpy as np
import pytest

from handcue.inference import Box, HandcueError
from handcue.inference.models.segmenter import Segmenter
from handcue.training.data.items import Annotation, LabelledImage
from handcue.training.data.labels import DEFAULT_RULES
from handcue.training.engine.run import Setup
from handcue.training.segmenter.data import read_split, taught_scene
from handcue.training.segmenter.sampler import segmenter_sample
from handcue.training.segmenter.train import train
from handcue.training.synthesis.drawn_hand import draw_hand

PICTURES, ORIGINALS = 120, 60


@pytest.fixture(scope="module")
def masks(tmp_path_factory):
    """White figures in black rooms. The top left pixel tells each picture's original."""
    with zipfile.ZipFile(path := tmp_path_factory.mktemp("data") / "masks.zip", "w") as archive:
        for number in range(PICTURES):
            mask = cv2.ellipse(np.zeros((90, 120), np.uint8), (40 + number // 3, 90), (25, 60), 0, 0, 360, (255,), -1)
            (picture := mask.copy())[0, 0] = number % ORIGINALS
            archive.writestr(f"{number}.bmp", cv2.imencode(".bmp", picture)[1].tobytes())
            archive.writestr(f"{number}.png", cv2.imencode(".png", mask)[1].tobytes())
        archive.writestr(
            "credits.csv", "file,original\n" + "".join(f"{n}.bmp,o{n % ORIGINALS}\n" for n in range(PICTURES))
        )
    return path


def test_copies_of_one_original_stay_on_one_side_and_a_seed_gives_one_sample(masks, tmp_path):
    split, _ = read_split([masks], Setup(tmp_path), tmp_path, pytest.fail, DEFAULT_RULES)
    trained, held_out = ({side.scenes[number].image[0, 0, 0] for number in side.given} for side in split)
    assert held_out and not trained & held_out and len(trained | held_out) == ORIGINALS
    first, again = (segmenter_sample(split[0], np.random.default_rng(3)) for _ in range(2))
    assert all((first[name] == again[name]).all() for name in first) and first["person"].any()


def test_a_hand_that_the_teachers_miss_counts_as_a_person_and_its_arm_is_not_held_against_it():
    hand = draw_hand("hand_raise", np.random.default_rng(0), reach=2)
    picture, joints = hand.image[..., :3] * (hand.image[..., 3:] > 127), hand.annotations[0].points
    scene, _ = taught_scene(LabelledImage(picture, hand.annotations), np.zeros_like(picture))
    columns, rows = joints.astype(int).T
    assert (scene.target[rows, columns, 0] > 127).all() and not scene.target[0, 0, 0]
    assert scene.target[rows[0] + 40, columns[0], 1] == 0


def test_a_picture_is_an_empty_room_only_if_the_teachers_see_no_one():
    picture, hand = np.zeros((50, 50, 3), np.uint8), Annotation.from_box("none", Box(5, 5, 20, 20), 1)
    unsure = np.full_like(picture, (255, 255, 0))
    assert taught_scene(LabelledImage(picture, ()), picture)[1] == "rooms"
    assert taught_scene(LabelledImage(picture, ()), unsure) is None
    assert taught_scene(LabelledImage(picture, (hand,)), picture)[1] == "taught"


def test_a_short_run_writes_a_model_that_the_app_can_load(masks, tmp_path):
    train([masks], Setup(tmp_path, length=0.0002, pretrained=False, workers=0), tmp_path, pytest.fail)
    assert (path := tmp_path / "segmenter.onnx").stat().st_size < 10**6
    assert Segmenter(path).logits(np.zeros((720, 1280, 3), np.uint8)).shape == (80, 128)


def test_with_no_people_it_says_what_it_needs(tmp_path):
    with pytest.raises(HandcueError, match="needs pictures of people"):
        train([], Setup(tmp_path), tmp_path, pytest.fail)
