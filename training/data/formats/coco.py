"""COCO's JSON, as the standard, Roboflow, CVAT and Label Studio write it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from handcue.training.data.files import Entry
from handcue.training.data.formats.statement import DAMAGE, StatedHand, Statement, sized_box, stated_size
from handcue.training.data.items import JOINTS


def is_coco(content: dict[str, Any]) -> bool:
    return all(isinstance(content.get(key), list) for key in ("images", "annotations", "categories"))


def _hand(stated: dict[str, Any], labels: dict[str, str]) -> StatedHand:
    label = labels.get(str(stated.get("category_id")), "")
    joints = np.array(stated.get("keypoints") or [], float).reshape(-1, 3)
    has_joints = len(joints) == JOINTS and joints[:, 2].all() and np.isfinite(joints).all()
    return StatedHand(label, sized_box(stated["bbox"]), joints[:, :2] if has_joints else None)


def read(entry: Entry, content: dict[str, Any]) -> Iterator[Statement]:
    labels = {str(category["id"]): str(category.get("name") or "") for category in content["categories"]}
    by_image = defaultdict(list)
    for stated in content["annotations"]:
        by_image[str(stated["image_id"])].append(stated)
    for image in content["images"]:
        name = str(image["file_name"])
        try:
            hands = tuple(_hand(stated, labels) for stated in by_image[str(image["id"])])
            size = stated_size(image.get("width"), image.get("height"))
            yield Statement(entry, name, hands=hands, size=size, person=str(image.get("person") or ""))
        except DAMAGE:
            yield Statement(entry, name, fault="has an annotation without a valid bbox")
