"""Redraws the hand of a seed clip in a goal pose, as in sections 3.2 and 3.3 of Cheng et al."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np
from tqdm import tqdm

from handcue.inference.geometry import Box, Image, cut
from handcue.training.data import skeleton
from handcue.training.data.items import Annotation, LabelledImage
from handcue.training.gan import canvas, goals
from handcue.training.gan.generator import Generator
from handcue.training.gan.seeds import Clip, close_up
from handcue.training.labelling.joints import FindJoints
from handcue.training.synthesis import pasting

BATCH = 16  # clips
TRIES = 4  # goal skeletons, of which the one whose palm points most like the seed's is used
MAX_TURN = 20  # degrees; a pose that is turned further may mean something else
CHECK_SIZE, CHECK_CONTEXT = 224, 2.6  # the window in which MediaPipe looks: its pixels, and its side in hand sizes

Skeletons = Sequence[np.ndarray]


@dataclass(frozen=True)
class Job:
    seed: Clip
    goal: Annotation  # in the pixels of the seed's last frame


@dataclass(frozen=True)
class Generated:
    clip: Clip
    strips: list[Image]  # for each frame: seed, skeleton and result, side by side


def job(seed: Clip, skeletons: Skeletons, pose: str, rng: np.random.Generator, aligned: bool = True) -> Job:
    """Unaligned, the skeleton stands in the middle of the picture, wherever the hand is."""
    views = [goals.another_view(skeletons[number], rng) for number in rng.integers(len(skeletons), size=TRIES)]
    if not aligned:
        height, width = seed[-1][0].image.shape[:2]
        middle = Box.around(width / 2, height / 2, height / 3, height / 3)
        return Job(seed, Annotation(pose, views[0]).moved(skeleton.alignment(skeleton.bounds(views[0]), middle)))
    joints = (seed := close_up(seed))[-1][1].points
    fits = [goals.aligned(view, joints, MAX_TURN) for view in views]
    return Job(seed, Annotation(pose, max(fits, key=lambda fit: skeleton.direction(fit) @ skeleton.direction(joints))))


def in_pose(
    seeds: list[Clip], skeletons: Skeletons, pose: str, count: int, rng: np.random.Generator, aligned: bool = True
) -> list[Job]:
    """From the seeds whose palm points roughly as the goal's does, so that the new hand sits on the old wrist."""
    rise = np.mean([skeleton.direction(goal)[1] for goal in skeletons])
    fitting = [seed for seed in seeds if abs(skeleton.direction(seed[-1][1].points)[1] - rise) < 0.25] or seeds
    return [job(fitting[number], skeletons, pose, rng, aligned) for number in rng.integers(len(fitting), size=count)]


def in_own_pose(seeds: list[Clip], count: int, rng: np.random.Generator) -> list[Job]:
    """Each gesture redrawn as itself, so that the generator's artefacts are no clue to the label."""
    poses = sorted({seed[-1][1].pose for seed in seeds})
    by_pose = [[seed for seed in seeds if seed[-1][1].pose == pose] for pose in poses]
    chosen = [(group := by_pose[number % len(poses)])[rng.integers(len(group))] for number in range(count)]
    return [Job(seed, seed[-1][1]) for seed in map(close_up, chosen)]


class _AlignedClip:
    """A clip on a canvas that follows the palm. The goal and the hole are the same in every frame, against flicker."""

    def __init__(self, job: Job) -> None:
        self._job, palms = job, [hand.points[skeleton.PALM].mean(0) for _, hand in job.seed]
        self._shifts = [palm - palms[-1] for palm in palms]
        hands = [hand.points - shift for (_, hand), shift in zip(job.seed, self._shifts, strict=True)]
        last = canvas.centring(job.goal.points, *hands)
        self._to_canvas = [last - np.outer(last[:, :2] @ shift, (0, 0, 1)) for shift in self._shifts]
        frames = [
            canvas.inputs(
                pasting.warp(labelled.image, affine, canvas.SIZE, cv2.BORDER_REPLICATE),
                hand.moved(affine).points,
                job.goal.moved(last).points,
            )
            for (labelled, hand), affine in zip(job.seed, self._to_canvas, strict=True)
        ]
        self._hole = np.maximum.reduce([frame["hole"] for frame in frames])
        self.inputs = [{**frame, "hole": self._hole} for frame in frames]

    def _pasted_back(self, image: Image, painted: Image, to_canvas: np.ndarray) -> Image:
        size_wh, flags = image.shape[1::-1], cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        affine = pasting.from_pixel_centres(to_canvas)
        painted = cv2.warpAffine(painted, affine, size_wh, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        soft = cv2.blur(cv2.dilate(self._hole, np.ones((3, 3), np.uint8)), (3, 3))
        return pasting.blend(image, painted, cv2.warpAffine(soft, affine, size_wh, flags=flags) / np.float32(255))

    def result(self, painted: list[Image]) -> Generated:
        clip, goal = [], self._job.goal
        for (seed, _), frame, affine, shift in zip(self._job.seed, painted, self._to_canvas, self._shifts, strict=True):
            hand = Annotation(goal.pose, goal.points + shift)
            clip.append((LabelledImage(self._pasted_back(seed.image, frame, affine), (hand,)), hand))
        bones = canvas.pose_picture(self.inputs[0]["goal_pose"])
        strips = [np.hstack([given["image"], bones, frame]) for given, frame in zip(self.inputs, painted, strict=True)]
        return Generated(tuple(clip), strips)


def paint(generator: Generator, jobs: list[Job]) -> Iterator[Generated]:
    for start in tqdm(range(0, len(jobs), BATCH), "generating", leave=False, disable=None):
        clips = list(map(_AlignedClip, jobs[start : start + BATCH]))
        frames = iter(generator.redraw([clip.inputs for clip in clips]))
        yield from (clip.result(list(islice(frames, len(clip.inputs)))) for clip in clips)


def shows_goal(made: list[Generated], find_joints: FindJoints) -> list[bool]:
    """For each clip, whether MediaPipe's joints in its last frame lie on the goal skeleton."""
    last = [one.clip[-1] for one in made]
    windows = [hand.box.square(CHECK_CONTEXT) for _, hand in last]
    found = find_joints(
        [cut(still.image, window, CHECK_SIZE) for (still, _), window in zip(last, windows, strict=True)]
    )
    return [
        any(skeleton.same_pose(joints * window.side / CHECK_SIZE + window[:2], goal.points) for joints in hands)
        for (_, goal), window, hands in zip(last, windows, found, strict=True)
    ]
