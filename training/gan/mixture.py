"""Mixes generated pictures and clips into the usual training data."""

from dataclasses import dataclass

import numpy as np

from handcue.inference.geometry import Box, letterbox, motion, shrink
from handcue.inference.models.cnn3d import MOVEMENTS
from handcue.inference.ring import FRAMES
from handcue.training.data.items import Item, LabelledImage, Subject
from handcue.training.data.poses import possible
from handcue.training.gan.seeds import Clip
from handcue.training.samplers import scenes
from handcue.training.samplers.corpus import CROP_MAX_SIDE, Corpus
from handcue.training.samplers.samples import HAND_PX, READER_SIZE, Sample, as_tracked, filmed
from handcue.training.samplers.sequences import sequence_sample
from handcue.training.synthesis import pasting

CLIP_SHARE = 0.6  # of the samples from a four-frame clip; the others animate its last frame, on other backgrounds too

Part = tuple[Corpus | list[Clip], float]  # a source of samples, and its share of them


@dataclass(frozen=True)
class Mixture:
    usual: Corpus  # has the share that the others leave
    added: tuple[Part, ...] = ()

    def draw(self, rng: np.random.Generator) -> Corpus | list[Clip]:
        ends = np.cumsum([share for _, share in self.added])
        return [*(source for source, _ in self.added), self.usual][np.searchsorted(ends, rng.random())]


def _cropped(subject: Subject) -> Item:
    labelled, hand = subject
    x0, y0, x1, y1 = map(int, hand.box.intersection(Box(0, 0, *labelled.image.shape[1::-1])))
    scale = min(CROP_MAX_SIDE / max(x1 - x0, y1 - y0), 1)
    crop = shrink(labelled.image[y0:y1, x0:x1], (max(int((x1 - x0) * scale), 1), max(int((y1 - y0) * scale), 1)))
    return Item(LabelledImage(crop, ()), hand.pose, "")


def parts(clips: list[Clip], share: float, backgrounds: Corpus) -> tuple[Part, ...]:
    """The clips that have four frames, and every last frame: whole, and cropped as most real hands come."""
    if not clips:
        return ()
    filmed_clips = [clip for clip in clips if len(clip) == FRAMES]
    stills = backgrounds.showing([item for *_, last in clips for item in (Item(last[0], None, ""), _cropped(last))])
    as_clips = share * CLIP_SHARE * len(filmed_clips) / len(clips)
    return ((stills, share - as_clips), (filmed_clips, as_clips)) if filmed_clips else ((stills, share),)


def clip_sample(clip: Clip, rng: np.random.Generator) -> Sample:
    """A clip's own four frames and movement, with one flip, tilt, distance and light for all."""
    last, hand_px = clip[-1][1], pasting.log_uniform(rng, *HAND_PX)
    (linear, pose), size = scenes.orient(last, rng), round(2.5 * hand_px)
    affine, (look, bias) = scenes.placement(last, linear, np.full(2, size / 2), hand_px), rng.integers(2**62, size=2)
    boxes = [as_tracked(hand.moved(affine).box, np.random.default_rng(bias)) for _, hand in clip]
    frames = (filmed(pasting.warp(frame.image, affine, size), np.random.default_rng(look)) for frame, _ in clip)
    return {
        "image": np.stack([letterbox(frame, box, READER_SIZE) for frame, box in zip(frames, boxes, strict=True)]),
        "motion": motion(boxes),
        "possible": possible(pose),
        "movement": np.array(MOVEMENTS.index("held")),
    }


def mixed_sample(mixture: Mixture, rng: np.random.Generator, negative: bool) -> Sample:
    source = mixture.draw(rng)
    if isinstance(source, list):
        return {**clip_sample(source[rng.integers(len(source))], rng), "is_new": np.array(True)}
    return {**sequence_sample(source, rng, negative), "is_new": np.array(source is not mixture.usual)}
