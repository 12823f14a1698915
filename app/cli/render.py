"""`handcue render`: a video as a meeting would see it."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from handcue.app.cli.problems import Problems
from handcue.inference.errors import HandcueError

if TYPE_CHECKING:
    import numpy as np

    from handcue.app.pipeline.rendering import Rendered


def _with_marks(frame: "Rendered") -> "np.ndarray":
    import cv2

    from handcue.app.ui.stage.marks import paint_result

    if not (frame.result.hands or frame.result.people):
        return frame.i420
    paint_result(bgra := cv2.cvtColor(frame.i420, cv2.COLOR_YUV2BGRA_I420), frame.result)
    return cv2.cvtColor(bgra, cv2.COLOR_BGRA2YUV_I420)


def _check(source: Path, out: Path, force: bool) -> None:
    from handcue.inference.io import media
    from handcue.inference.io.files import refuse_overwrite

    if media.is_still(source):
        raise HandcueError(f"{source}: a picture, where a video is needed")
    if out.is_dir():
        raise HandcueError(f"{out}: a folder. Name the file to write, such as {out / 'reactions.mp4'}")
    if out.exists() and out.samefile(source):
        raise HandcueError(f"{out}: is the source itself. Choose another name")
    refuse_overwrite(out, force)


def _run(args: argparse.Namespace, problems: Problems) -> None:
    from PySide6.QtGui import QGuiApplication
    from tqdm import tqdm

    from handcue.app.cli.detect import recognizer_factory
    from handcue.app.outputs.video_file import writing
    from handcue.app.pipeline.rendering import rendered
    from handcue.app.settings import SettingsFile
    from handcue.app.support import home
    from handcue.inference.io import media
    from handcue.inference.io.pictures import read_header

    _check(args.video, args.out, args.force)
    settings = SettingsFile(home.settings_path(), problems.tell).current
    model = args.model or (Path(settings.model) if settings.model else None)
    # Text needs an application. On Linux there may be no display; elsewhere only the system's platform has fonts.
    _application = QGuiApplication.instance() or QGuiApplication(
        ["handcue", *(["-platform", "offscreen"] if sys.platform == "linux" else [])]
    )
    with args.video.open("rb") as file:
        is_animation = read_header(file, args.video) is not None
    with writing(args.out, None if is_animation else args.video) as writer:
        recognizer = recognizer_factory(settings.options, model, problems)()
        frames = rendered(media.read_frames(args.video), recognizer, settings, args.blur)
        for frame in tqdm(frames, "rendering", unit=" frames", leave=False, disable=None):
            writer.write(_with_marks(frame) if args.marks else frame.i420, frame.size_wh, frame.seconds, frame.duration)
    print(args.out)


def add_to(commands: Any, model: argparse.ArgumentParser) -> None:
    parser = commands.add_parser("render", parents=[model], help="write a video as a meeting would see it")
    parser.add_argument("video", type=Path, metavar="SOURCE", help="a video or an animation")
    parser.add_argument("out", type=Path, metavar="OUT", help="an .mp4, .mov, .mkv or .webm file")
    parser.add_argument("--blur", action="store_true", help="blur the room")
    parser.add_argument("--marks", action="store_true", help="draw the boxes, joints and scores")
    parser.add_argument("--force", action="store_true", help="replace OUT if it exists")
    parser.set_defaults(run=_run)
