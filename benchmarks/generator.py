"""How well generators draw: python benchmarks/generator.py TRAIN [WEIGHTS...]

TRAIN holds frames.zip, webcams.zip and clips/. Seeds are its held-back hands, which the generators never saw.
"""

import sys
from pathlib import Path

import cv2
import numpy as np

from handcue.app.support import home
from handcue.inference.gestures import GESTURES
from handcue.inference.ring import FRAMES
from handcue.training import report
from handcue.training.data import skeleton
from handcue.training.data.datasets import read_items
from handcue.training.gan import generate, gesture_gan, goals, seeds
from handcue.training.gan.pairs import UNSEEN_POSE
from handcue.training.labelling.joints import with_mediapipe
from handcue.training.samplers.corpus import is_validation, split_corpus

PICTURES, EXAMPLES = 100, 8


def detail(image, hand):
    """The mean strength of the finest edges inside the hand."""
    inside = skeleton.outline(hand.points, shape=image.shape[:2]) > 127
    return np.abs(cv2.Laplacian(image, cv2.CV_32F))[inside].mean()


def flicker(clip):
    """The mean change of the hand's pixels from frame to frame, in levels of 255, once its movement is taken out."""
    side, crops = clip[-1][1].box.side, []
    for labelled, hand in clip:
        x, y = hand.points[skeleton.PALM].mean(0) - clip[-1][1].points[skeleton.PALM].mean(0) + clip[-1][1].box.centre
        crops.append(cv2.getRectSubPix(labelled.image, (round(side), round(side)), (x, y)).astype(float))
    return np.abs(np.diff(crops, axis=0)).mean()


def measure(generator, real, drawn, examples, clips, find_joints):
    rng, rows = np.random.default_rng(0), {}

    def painted(jobs):
        return list(generate.paint(generator, jobs))

    def built_in(skeletons_of):
        count = PICTURES // len(goals.PAPER_POSES)
        return [
            job for pose in goals.PAPER_POSES for job in generate.in_pose(real, skeletons_of(pose), pose, count, rng)
        ]

    cases = {
        "built-in poses": built_in(gesture_gan.typical_skeletons),
        "built-in poses, drawn skeletons": built_in(goals.drawn_skeletons),
        "unseen pose": generate.in_pose(real, examples, UNSEEN_POSE, PICTURES, rng),
        "unseen pose, drawn seeds": generate.in_pose(drawn, examples, UNSEEN_POSE, PICTURES, rng),
    }
    found = generate.shows_goal(painted([job for jobs in cases.values() for job in jobs]), find_joints)
    for name, share in zip(cases, np.reshape(found, (len(cases), -1)).mean(1).tolist(), strict=True):
        rows[f"MediaPipe finds the goal: {name}"] = share
    jobs = generate.in_own_pose(real, PICTURES // 2, rng)
    details = [
        detail(one.clip[0][0].image, job.goal) / detail(job.seed[0][0].image, job.goal)
        for job, one in zip(jobs, painted(jobs), strict=True)
    ]
    rows["Fine detail, as a share of the real hand's"] = float(np.median(details))
    jobs = generate.in_pose(clips, gesture_gan.typical_skeletons("four"), "four", PICTURES // 10, rng)
    rows["Flicker of the real clips"] = f"{np.mean([flicker(job.seed) for job in jobs]):.1f}"
    rows["Flicker of the generated clips"] = f"{np.mean([flicker(one.clip) for one in painted(jobs)]):.1f}"
    return rows


def steady_clips(train, find_joints):
    frames = read_items([train / "clips" / name for name in ("palm", "ok")], print)
    fours = [frames[start : start + FRAMES] for start in range(0, len(frames), FRAMES)]
    return [clip for clip in seeds.with_joints(fours, find_joints) if len(clip) == FRAMES]


def main(train, *weights):
    find_joints, rng = with_mediapipe(home.cache_folder()), np.random.default_rng(0)
    items = read_items([train / "frames.zip", train / "webcams.zip"], print)
    real = seeds.annotated(filter(is_validation, items), GESTURES)
    drawn = seeds.drawn(split_corpus([])[0], list(GESTURES), PICTURES, rng)
    examples = [clip[0][1].points for clip in seeds.annotated(items, [UNSEEN_POSE])[:EXAMPLES]]
    clips = steady_clips(train, find_joints)
    paths = weights or [gesture_gan.SHIPPED]
    columns = [measure(gesture_gan.load(path), real, drawn, examples, clips, find_joints) for path in paths]
    rows = [(name, *(column[name] for column in columns)) for name in columns[0]]
    print(report.Table(("", *(path.name for path in paths)), rows).formatted())


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
