import numpy as np

from handcue.training.evaluation.head import Head
from handcue.training.finetune.fit import Examples, refit

LABELS = ("no_hand", "peace", "none")
HEAD = Head(4 * np.eye(3, 4, dtype=np.float32), np.zeros(3, np.float32), np.eye(3), LABELS)
PEACE, IDLE, LOOK_ALIKE = (0, 1, 0, 0), (0, 0, 1, 0), (0, 1, 0, 1)  # the head is blind to the last feature


def examples(centre, label, count, seed=0):
    points = np.random.default_rng(seed).normal(centre, 0.12, (count, 4)).astype(np.float32)
    return Examples(points, np.full(count, label))


def refitted(new, directions=4):
    remembered = examples(PEACE, "peace", 600, 1) + examples(IDLE, "none", 600, 2)
    return refit(HEAD, new, remembered, np.eye(directions, 4))


def share(head, centre, label):
    tried = examples(centre, label, 500, 3)
    return np.mean(head.probability(tried.embeddings, tried.labels) > 0.5)


def test_a_look_alike_is_unlearned_and_the_gesture_is_kept():
    head = refitted(examples(LOOK_ALIKE, "none", 50))
    assert share(HEAD, LOOK_ALIKE, "peace") == 1 and share(head, LOOK_ALIKE, "peace") < 0.02
    assert share(head, PEACE, "peace") > 0.99


def test_a_missed_gesture_is_learned_and_negatives_stay_negative():
    head = refitted(examples((0, 0, 1, 1), "peace", 50))
    assert share(head, (0, 0, 1, 1), "peace") > 0.98 and share(head, IDLE, "none") > 0.98


def test_nothing_changes_in_a_direction_that_the_memory_lacks():
    assert not refitted(examples(LOOK_ALIKE, "none", 50), directions=3).weight[:, 3].any()
