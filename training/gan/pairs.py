"""What the generator learns from: real hands with their skeletons."""

from collections import defaultdict

import cv2
import numpy as np

from handcue.training.data import skeleton
from handcue.training.data.items import Subject
from handcue.training.gan import canvas, goals
from handcue.training.samplers import scenes
from handcue.training.samplers.corpus import Corpus
from handcue.training.samplers.samples import Sample
from handcue.training.synthesis import pasting
from handcue.training.synthesis.webcam_faults import relight

UNSEEN_POSE = "crossed"  # never trained on, so that it shows how well a user's own pose will come out
VIEWS = 24  # typical skeletons kept of each pose


def _hand_with_joints(corpus: Corpus, rng: np.random.Generator, min_px: float = 0) -> Subject:
    shares = {"frame": 0.45, "crop": 0.55, "drawn": 0.0005}
    while True:
        _, hand = subject = corpus.subject(rng, shares)
        if hand.has_joints and hand.box.side >= min_px and hand.pose != UNSEEN_POSE:
            return subject
        shares["drawn"] *= 1.3  # the search must end even if the data has no large hand with joints
        min_px *= 0.98


def pair_sample(corpus: Corpus, rng: np.random.Generator, negative: bool) -> Sample:
    """A hand, flipped and tilted, and another hand's skeleton aligned to it."""
    labelled, hand = subject = _hand_with_joints(corpus, rng, rng.uniform(44, 90))
    image = labelled.image
    if image.shape[2] == 4:  # a drawn hand needs a background
        image, hand = scenes.Stage(corpus, subject, 2 * canvas.SIZE, rng).film(np.full(2, canvas.SIZE), 80)
    turn = scenes.orient(hand, rng)[0]
    own = hand.points @ turn.T
    goal = goals.aligned(_hand_with_joints(corpus, rng)[1].points, own, max_degrees=180)
    to_canvas = canvas.centring(own, goal)
    to_canvas[:, 2] += rng.normal(0, 1.5, 2)
    affine = np.column_stack([to_canvas[:, :2] @ turn, to_canvas[:, 2]])
    image = pasting.warp(image, affine, canvas.SIZE, cv2.BORDER_REPLICATE)
    image = relight(image, rng) if rng.random() < 0.3 else image
    return canvas.inputs(image, skeleton.moved(own, to_canvas), skeleton.moved(goal, to_canvas))


def typical_skeletons(corpus: Corpus, draws: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """For each pose that the data has enough of: the means of VIEWS clusters of its skeletons, VIEWS x 21 x 2."""
    reference, by_pose = goals.drawn_skeletons("hand_raise")[0], defaultdict(list)
    for _ in range(draws):
        hand = _hand_with_joints(corpus, rng)[1]
        by_pose[hand.pose].append(skeleton.fitted_to(hand.points, reference).ravel())

    def cluster_means(hands: list[np.ndarray]) -> np.ndarray:
        cv2.setRNGSeed(0)
        unset, stop = np.zeros(len(hands), np.int32), (cv2.TERM_CRITERIA_MAX_ITER, 20, 0.0)
        _, labels, means = cv2.kmeans(np.array(hands, np.float32), 2 * VIEWS, unset, stop, 1, cv2.KMEANS_PP_CENTERS)
        largest = np.argsort(-np.bincount(labels.ravel()))[:VIEWS]  # the small ones are MediaPipe's mistakes
        return means[largest].reshape(VIEWS, -1, 2)

    return {pose: cluster_means(hands) for pose, hands in by_pose.items() if len(hands) >= 8 * VIEWS}
