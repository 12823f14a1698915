"""Gives real hands their joints and a matte, so that they can be laid on any background."""

from dataclasses import replace

import cv2
import numpy as np

from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import NO_HAND, NONE
from handcue.training.data import skeleton
from handcue.training.data.items import Annotation, Item, LabelledImage
from handcue.training.data.poses import UNKNOWN
from handcue.training.labelling.joints import FindJoints
from handcue.training.parallel import parallel_map

MAX_SIDE = 128  # of a labelled picture that is all hand
CONTEXT = 2.4  # MediaPipe finds 94% of crops in a border this wide, and 84% at 1.6
MIN_HAND_PX = 40  # in a frame
SURELY_HAND, MAYBE_HAND = 0.11, 0.42  # widths of a finger, in palm lengths
AT_ONCE = 2000  # crops, as each takes 160 kB with its border


def _margins(image: Image) -> tuple[int, int, int, int]:
    """Top, bottom, left and right."""
    height, width = image.shape[:2]
    side = round(CONTEXT * max(height, width))
    top, left = (side - height) // 2, (side - width) // 2
    return top, side - height - top, left, side - width - left


def _bordered(image: Image) -> Image:
    return cv2.copyMakeBorder(image, *_margins(image), cv2.BORDER_REPLICATE)


def matte(image: Image, joints: np.ndarray) -> Image:
    """255 on the hand and its wrist. A watershed settles what lies between its bones and the far background."""
    large, joints = cv2.resize(image, None, fx=2, fy=2), 2 * joints
    shape, wrist = large.shape[:2], np.array([joints[0], 1.4 * joints[0] - 0.4 * joints[9]])
    sure, maybe = skeleton.outline(joints, SURELY_HAND, shape=shape), skeleton.outline(joints, MAYBE_HAND, shape=shape)
    skeleton.line(sure, (wrist + wrist[0]) / 2, (255,), 0.25 * skeleton.unit(joints))
    skeleton.line(maybe, wrist, (255,), 0.8 * skeleton.unit(joints))
    markers = np.pad(np.where(sure > 127, 2, maybe == 0).astype(np.int32), 1)  # a watershed spoils the outermost ring
    cv2.watershed(cv2.copyMakeBorder(large, 1, 1, 1, 1, cv2.BORDER_REPLICATE), markers)
    covered = np.array([127, 127, 0, 255], np.uint8)[markers[1:-1, 1:-1] + 1]
    return cv2.resize(cv2.blur(covered, (3, 3)), image.shape[1::-1], interpolation=cv2.INTER_AREA)


def _renamed(annotation: Annotation) -> Annotation:
    """Sources that have no class for a thumb up or an L call them "no gesture", and the networks would learn that."""
    if annotation.pose not in (NONE, UNKNOWN) or not annotation.has_joints:
        return annotation
    joints = annotation.points / annotation.box.side
    thumb, tips, knuckles = joints[4] - joints[2], joints[8::4], joints[5::4]
    fingers, tip_gaps = np.linalg.norm(tips - knuckles, axis=1), np.linalg.norm(np.diff(tips, axis=0), axis=1)

    def is_upright(across: float, down: float) -> bool:
        return abs(across) < -0.65 * down

    if (
        is_upright(*thumb)
        and joints[4, 1] < joints[5:, 1].min() - 0.12
        and tip_gaps.max() < 0.19
        and fingers.max() < 0.4
    ):
        return replace(annotation, pose="thumb_up")
    only_index = is_upright(*(tips[0] - knuckles[0])) and fingers[0] > 0.33 and fingers[1:].max() < 0.22 < tip_gaps[0]
    return (
        replace(annotation, pose="l_shape") if only_index and abs(joints[4, 0] - knuckles[0, 0]) > 0.33 else annotation
    )


def cut_out(image: Image, annotation: Annotation) -> LabelledImage:
    x0, y0, x1, y1 = map(int, annotation.box.square(1.15).intersection(Box(0, 0, *image.shape[1::-1])))
    scale = min(MAX_SIDE / max(x1 - x0, y1 - y0), 1)
    crop = cv2.resize(image[y0:y1, x0:x1], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    annotation = annotation.moved(np.array([[1, 0, -x0], [0, 1, -y0]]) * scale)
    return LabelledImage(crop, (annotation,), matte(crop, annotation.points))


def _of_crop(item: Item, hands: np.ndarray) -> Item:
    """Joints count only if their box is about the picture's."""
    image = item.labelled.image
    top, _, left, _ = _margins(image)
    whole = Box(0, 0, *image.shape[1::-1])
    for annotation in (Annotation(str(item.pose), joints - (left, top)) for joints in hands):
        if annotation.box.overlap(whole) > 0.8 and 0.75 < annotation.box.side / whole.side < 1.25:
            annotation = _renamed(annotation)
            return replace(
                item,
                labelled=LabelledImage(image, (annotation,), matte(image, annotation.points)),
                pose=annotation.pose,
            )
    return item


def _cut_outs_of_frame(item: Item) -> list[Item]:
    """One for each hand that is large and whole enough."""
    image = item.labelled.image
    whole = Box(0, 0, *image.shape[1::-1])
    return [
        replace(item, labelled=cut_out(image, hand), pose=hand.pose)
        for hand in item.labelled.annotations
        if hand.has_joints and hand.box.side >= MIN_HAND_PX and hand.box.overlap(whole) > 0.95
    ]


def with_cut_outs(items: list[Item], find_joints: FindJoints, workers: int = 0) -> list[Item]:
    def is_crop(item: Item) -> bool:
        return item.pose not in (None, NO_HAND) and max(item.labelled.image.shape[:2]) <= MAX_SIDE

    def with_renamed(item: Item) -> Item:
        return replace(
            item, labelled=replace(item.labelled, annotations=tuple(map(_renamed, item.labelled.annotations)))
        )

    # Without the thing that it holds, or by its joints alone, a candid hand may well be a thumb up.
    candid = [item for item in items if item.labelled.may_hide_hands]
    frames = [with_renamed(item) for item in items if not is_crop(item) and not item.labelled.may_hide_hands]
    crops, joints = list(filter(is_crop, items)), list[np.ndarray]()
    for start in range(0, len(crops), AT_ONCE):
        joints += find_joints([_bordered(item.labelled.image) for item in crops[start : start + AT_ONCE]])
    of_frames = [item for some in parallel_map(_cut_outs_of_frame, frames, workers) for item in some]
    of_crops = parallel_map(lambda pair: _of_crop(*pair), list(zip(crops, joints, strict=True)), workers)
    return [*frames, *candid, *of_frames, *of_crops]


def with_faces(items: list[Item], find_faces: FindJoints) -> list[Item]:
    """The faces in whole frames: the finder learns heads from them, and hands are pasted before them."""
    found = iter(find_faces([item.labelled.image for item in items if item.pose in (None, NO_HAND)]))

    def with_its_faces(item: Item) -> Item:
        faces = tuple(Box(*face.ravel().tolist()) for face in next(found))
        may_hide_one = item.pose == NO_HAND or item.labelled.annotations  # in profile, or behind a hand
        return replace(item, labelled=replace(item.labelled, faces=faces or (None if may_hide_one else ())))

    return [with_its_faces(item) if item.pose in (None, NO_HAND) else item for item in items]
