"""Fits a last layer to new examples, while it rehearses the real hands in its memory."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from handcue.inference.gestures import GESTURES, NONE
from handcue.training.evaluation.head import Head

# Weights in the loss. The new examples of each label weigh 1 together.
REHEARSAL_WEIGHT = 4
TAUGHT_WEIGHT = 0.3  # a taught gesture has few examples, all of one hand
PULL = 0.002  # towards the weights that it started from
ITERATIONS = 80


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


def _weights(labels: np.ndarray) -> np.ndarray:
    """Each label's weight, shared among its examples."""
    names, index, counts = np.unique(labels, return_inverse=True, return_counts=True)
    totals = np.array([1 if name in (*GESTURES, NONE) else TAUGHT_WEIGHT for name in names])
    return (totals / counts)[index]


def refit(head: Head, new: Examples, rehearsed: Examples, basis: np.ndarray) -> Head:
    """Minimises the cross-entropy of the poses that each label allows. The change is pulled towards zero.

    It lies along `basis`, the directions that the memory keeps, so that the memory shows all of its effect.
    """
    every, basis = new + rehearsed, basis.astype(np.float32)
    weights = np.concatenate([_weights(new.labels), np.full(len(rehearsed), REHEARSAL_WEIGHT / len(rehearsed))])
    mean = rehearsed.embeddings.mean(0)
    projected = (every.embeddings - mean) @ basis.T
    scale = projected[len(new) :].std()
    inputs = np.pad(projected / scale, ((0, 0), (0, 1)), constant_values=1)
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
    weight = change[:-1].T / scale @ basis
    return replace(head, weight=head.weight + weight, bias=head.bias + change[-1] - weight @ mean)
