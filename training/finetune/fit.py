"""Fits a last layer to new examples, while it rehearses what it knew on drawn hands."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from handcue.inference.gestures import GESTURES, NONE
from handcue.training.finetune.head import Head

# Each label's new examples weigh as much as the whole rehearsal: at 8 times that, negatives cost 3 points of recall.
TAUGHT_WEIGHT = 0.1  # but a taught gesture misfires if it weighs more than this
PULL = 0.05  # towards the weights that it started from
ITERATIONS = 30
SURE = 0.9  # a network's probability
# The most that it may lose of the drawn gestures that it was sure of: of all, and of any one gesture.
# Honest negatives take some too, as drawn hands lie nearer to them than real gestures do.
MAX_LOSS, MAX_GESTURE_LOSS = 0.05, 0.5
STRENGTHS = (1, 0.8, 0.6, 0.4, 0.2, 0)


@dataclass(frozen=True)
class Examples:
    """Hands as one network sees them."""

    embeddings: np.ndarray
    labels: np.ndarray  # a gesture, or `none`

    def __getitem__(self, chosen: np.ndarray | slice) -> "Examples":
        return Examples(self.embeddings[chosen], self.labels[chosen])

    def __add__(self, other: "Examples") -> "Examples":
        return Examples(np.vstack([self.embeddings, other.embeddings]), np.concatenate([self.labels, other.labels]))

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def gestures(self) -> "Examples":
        return self[np.isin(self.labels, GESTURES)]


def _weights(labels: np.ndarray) -> np.ndarray:
    """Each label's weight, shared among its examples."""
    names, index, counts = np.unique(labels, return_inverse=True, return_counts=True)
    totals = np.array([1 if name in (*GESTURES, NONE) else TAUGHT_WEIGHT for name in names])
    return (totals / counts)[index]


def _fitted(head: Head, new: Examples, rehearsed: Examples) -> Head:
    """Minimises the cross-entropy of the poses that each label allows. The change is pulled towards zero."""
    every = new + rehearsed
    weights = np.concatenate([_weights(new.labels), np.full(len(rehearsed), 1 / len(rehearsed))])
    mean = every.embeddings.mean(0)
    scale = (every.embeddings - mean).std()
    inputs = np.pad((every.embeddings - mean) / scale, ((0, 0), (0, 1)), constant_values=1)
    before, barred = head.logits(every.embeddings), np.where(head.allowed(every.labels), 0, -1e4).astype(np.float32)
    # Among the poses that a label allows, a rehearsed hand keeps the old answer, and a new one may take any.
    kept = softmax((before + barred)[len(new) :], axis=1)

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        change = flat.reshape(inputs.shape[1], -1).astype(np.float32)
        log_p = log_softmax(before + inputs @ change, axis=1)
        log_chosen = log_softmax((log_p + barred)[: len(new)], axis=1)
        targets = np.vstack([np.exp(log_chosen), kept])
        losses = -(targets * log_p).sum(1)
        losses[: len(new)] += (targets[: len(new)] * log_chosen).sum(1)
        gradient = inputs.T @ ((np.exp(log_p) - targets) * weights[:, None]).astype(np.float32) + PULL * change
        return float(weights @ losses + PULL / 2 * (change**2).sum()), gradient.ravel().astype(float)

    start = np.zeros(inputs.shape[1] * len(head.bias))
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options={"maxiter": ITERATIONS})
    change = best.x.reshape(inputs.shape[1], -1)
    weight = change[:-1].T / scale
    return replace(head, weight=head.weight + weight, bias=head.bias + change[-1] - weight @ mean)


def _forgets(old: Head, new: Head, checks: Examples) -> bool:
    checks = checks[old.probability(checks.embeddings, checks.labels) >= SURE]
    lost = new.probability(checks.embeddings, checks.labels) < 0.5
    by_gesture = (lost[checks.labels == gesture] for gesture in set(checks.labels))
    return lost.sum() > max(MAX_LOSS * len(lost), 1) or any(
        own.sum() > max(MAX_GESTURE_LOSS * len(own), 1) for own in by_gesture
    )


def refit(head: Head, new: Examples, drawn: Examples) -> tuple[Head, float]:
    """The new layer, and the share of the change that was kept: less than 1 if more would lose gestures."""
    rehearsed, checks = drawn[: len(drawn) * 2 // 3], drawn[len(drawn) * 2 // 3 :].gestures
    fitted = _fitted(head, new, rehearsed)
    strength = next(share for share in STRENGTHS if not _forgets(head, head.towards(fitted, share), checks))
    return head.towards(fitted, strength), strength
