"""Handcue's segmenter and blur beside MediaPipe's, and how much of a reaction survives MediaPipe's mask.

Run: python benchmarks/segmenter.py --masks test.zip --people FOLDER --clips FOLDER...
"""

import argparse
import tempfile
import time
import zipfile
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from PySide6.QtGui import QGuiApplication

from handcue.app.pipeline.rendering import Painter
from handcue.app.reactions.compositing.compositor import Compositor
from handcue.app.reactions.compositing.person_mask import PersonMask
from handcue.app.reactions.compositing.yuv import thumbnail
from handcue.app.reactions.overlay import Overlay
from handcue.app.reactions.reactions import Reactions
from handcue.app.sources.frame import i420_planes
from handcue.app.support import home
from handcue.inference import Box, Reaction, Recognizer, Result
from handcue.inference.io import media
from handcue.inference.models.segmenter import Segmenter
from handcue.training.labelling import mediapipe_env
from handcue.training.labelling.joints import with_mediapipe

RATE, SIZE_WH, CLIPS, CLIP_FRAMES = 30, (1280, 720), 6, 60
TRAIL_PX = 12  # farther than this outside a fresh mask, a sharp pixel is room that trails the person


def mediapipe(wanted: str, pictures: list[np.ndarray]) -> list[np.ndarray]:
    with tempfile.TemporaryDirectory() as folder:
        np.savez(given := Path(folder, "given.npz"), *pictures)
        worker, answer = Path(__file__).with_name("segmenter_mediapipe.py"), Path(folder, "answer.npz")
        mediapipe_env.run_checked(
            "MediaPipe", mediapipe_env.python(home.cache_folder()), "-I", worker, wanted, given, answer
        )
        with np.load(answer) as found:
            return list(found.values())


def even(picture: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(picture[: len(picture) // 2 * 2, : picture.shape[1] // 2 * 2])


def sharp(mask: PersonMask, picture: np.ndarray, seconds: float = 0) -> np.ndarray:
    """The pixels that the blur spares."""
    planes = i420_planes(cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420))
    return mask.of(thumbnail(planes), picture.shape[1::-1], seconds).full > 127


def both_masks(pictures: list[np.ndarray], segmenter: Segmenter) -> dict[str, list[np.ndarray]]:
    ours = [sharp(PersonMask(segmenter), picture) for picture in pictures]
    return {"Handcue": ours, "MediaPipe": mediapipe("masks", pictures)}


def report_iou(masks_zip: Path, segmenter: Segmenter) -> None:
    with zipfile.ZipFile(masks_zip) as archive:
        names = [name for name in archive.namelist() if name.endswith(".webp")]
        pictures, truths = (
            [even(media.decode_picture(archive.read(name.replace(".webp", suffix)), name)) for name in names]
            for suffix in (".webp", ".png")
        )
    for system, masks in both_masks(pictures, segmenter).items():
        pairs = zip(masks, (truth[..., 0] > 127 for truth in truths), strict=True)
        iou = np.array([(mask & truth).sum() / (mask | truth).sum() for mask, truth in pairs])
        print(f"Mean IoU on {len(iou)} pictures, {system}: {iou.mean():.3f} ± {iou.std() / len(iou) ** 0.5:.3f}")


def report_joints(pictures: list[np.ndarray], segmenter: Segmenter) -> None:
    """The joints are MediaPipe's."""
    hands = with_mediapipe(home.cache_folder())(pictures)
    for system, masks in both_masks(pictures, segmenter).items():
        inside = [
            mask[int(y), int(x)]
            for mask, joints in zip(masks, hands, strict=True)
            for x, y in joints.reshape(-1, 2)
            if 0 <= x < mask.shape[1] and 0 <= y < len(mask)
        ]
        print(f"Of {len(inside):,} joints of gesturing hands, inside the mask, {system}: {np.mean(inside):.1%}")


def report_survival(pictures: list[np.ndarray]) -> None:
    """Each is drawn where it comes to rest, and MediaPipe then sees the picture with it, as a meeting would."""
    recognizer, painter = Recognizer(), Painter()
    people = [recognizer.look(picture).people for picture in pictures]

    def painted(picture: np.ndarray, overlay: Overlay) -> np.ndarray:
        return cv2.cvtColor(painter.paint(picture, overlay, 1.8), cv2.COLOR_YUV2BGR_I420)

    for name, gesture, emoji in (("emoji", "thumb_up", "👍"), ("badge", "hand_raise", "✋")):
        shown, drawn = [], []
        for picture, seen in zip(pictures, people, strict=True):
            reaction = Reaction(gesture, emoji, 1, 0, Box(0, 0, 1, 1), person=seen[0].id if seen else None)
            (reactions := Reactions(lambda: 0)).take(Result((), (reaction,), seen), picture.shape[1::-1], 0)
            shown.append(painted(picture, reactions.overlay))
            on_black, on_white = (painted(np.full_like(picture, level), reactions.overlay) for level in (0, 255))
            drawn.append(cv2.absdiff(on_black, on_white).max(2) < 128)
        kept = np.array([mask[own].mean() for mask, own in zip(mediapipe("masks", shown), drawn, strict=True)])
        most = f"half or more in {(kept > 0.5).mean():.1%} of {len(kept)} pictures"
        print(f"Of the {name}, under MediaPipe's mask: {kept.mean():.1%}; {most}")


def report_blur(folder: Path, segmenter: Segmenter) -> None:
    """Clips are cut to 16:9 and enlarged, and each of their frames counts as a thirtieth of a second."""
    paths = [path for path in media.files_in(folder) if media.is_video(path)]
    ours, theirs, trails = [], [], []
    for path in paths[:: max(len(paths) // CLIPS, 1)][:CLIPS]:
        frames = islice(media.read_video(path), CLIP_FRAMES)
        pictures = [cv2.resize(frame[: frame.shape[1] * 9 // 16], SIZE_WH) for frame, _ in frames]
        compositor, mask = Compositor(print), PersonMask(segmenter)
        compositor.load()
        for number, picture in enumerate(pictures):
            planes, started = i420_planes(cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420)), time.process_time()
            compositor.compose(planes, None, True, number / RATE)
            ours.append(1000 * (time.process_time() - started))
        theirs += mediapipe("blur", pictures)
        for number, picture in enumerate(pictures):
            fresh = sharp(PersonMask(segmenter), picture).view(np.uint8)
            near = cv2.dilate(fresh, np.ones((2 * TRAIL_PX + 1,) * 2))
            trails.append(np.mean(sharp(mask, picture, number / RATE) & (near == 0)))
    print(
        f"Blur on {folder.name}: {np.mean(ours):.2f} ms a frame, MediaPipe {np.mean(theirs):.2f} ms, ratio "
        f"{np.mean(ours) / np.mean(theirs):.2f}. Sharp outside a fresh mask: {np.mean(trails):.3%} of a frame, "
        f"{max(trails):.2%} at worst"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--masks", type=Path, help="a zip of .webp pictures, each with a .png mask")
    parser.add_argument("--people", type=Path, help="pictures in folders named for their gesture, or `none`")
    parser.add_argument("--clips", type=Path, nargs="+", default=[], help="folders of videos")
    args, segmenter, _application = parser.parse_args(), Segmenter(), QGuiApplication(["", "-platform", "offscreen"])
    cv2.setNumThreads(1)
    if args.masks:
        report_iou(args.masks, segmenter)
    if args.people:
        paths = [path for path in media.files_in(args.people) if media.is_picture(path) and path.parent.name != "none"]
        report_joints(pictures := [even(media.read_picture(path)) for path in paths], segmenter)
        report_survival(pictures)
    for folder in args.clips:
        report_blur(folder, segmenter)


if __name__ == "__main__":
    main()
