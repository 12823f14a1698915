"""Brings a model file of an earlier release up to date as it is opened. No other module knows what those files lack."""

import json
from collections.abc import Callable, Mapping

import numpy as np

Run = Callable[[dict[str, np.ndarray]], list[np.ndarray]]  # from a network's inputs, by name, to its outputs


def _with_no_heads(run: Run) -> Run:
    """A finder of format 1 has a heat map and boxes for hands alone."""

    def upgraded(inputs: dict[str, np.ndarray]) -> list[np.ndarray]:
        heat, boxes = run(inputs)
        return [np.stack([heat, np.zeros_like(heat)], 1), np.concatenate([boxes, np.zeros_like(boxes)], 1)]

    return upgraded


def _with_stills(run: Run) -> Run:
    """A 3D-CNN of format 1 has no input `still`, so it is run again with the frame's own features as its past."""

    def upgraded(inputs: dict[str, np.ndarray]) -> list[np.ndarray]:
        given = {name: values for name, values in inputs.items() if name != "still"}
        outputs = run(given)
        if not inputs["still"].item():
            return outputs
        return run(given | {"past": np.broadcast_to(outputs[2], given["past"].shape).copy()})

    return upgraded


def up_to_date(stored: Mapping[str, str], run: Run) -> tuple[dict[str, str], Run]:
    """The metadata and the network, as today's export would have made them."""
    metadata, kind = dict(stored), stored["handcue_kind"]
    if kind.endswith("3D-CNN") and "hardened" not in stored:
        has_parent = json.loads(stored.get("provenance", "{}")).get("parent")
        metadata["hardened"] = "true" if has_parent and "weight" not in stored else "false"  # a quick fit has a weight
    if stored["format_version"] == "1" and kind == "finder":
        return {"stride": "16"} | metadata, _with_no_heads(run)
    if stored["format_version"] == "1" and kind == "3D-CNN":
        return {"weight": "1"} | metadata, _with_stills(run)  # its user made it the judge, as there was no verifier
    return metadata, run
