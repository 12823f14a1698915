"""`handcue harden`."""

import argparse
from pathlib import Path
from typing import Any

from handcue.app.cli.problems import Problems
from handcue.app.cli.training.labels import add_label_options, label_rules
from handcue.app.cli.training.options import joint_finder, run_options, setup_from, with_extra
from handcue.app.support import home
from handcue.inference.errors import HandcueError
from handcue.inference.gestures import GESTURES


def _harden(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.inference.captures.store import CaptureStore
    from handcue.training.gan.goals import BUILT_IN
    from handcue.training.harden.harden import Request, harden

    names = [str(example).lower().replace("-", "_") for example in args.examples if not example.exists()]
    poses = tuple(dict.fromkeys(name for name in names if name in BUILT_IN))
    if poses and sum(name in BUILT_IN for name in names) < len(args.examples):
        raise HandcueError(f"give either files or built-in poses, not both. The poses are: {', '.join(BUILT_IN)}")
    own = [folder for folder in [home.captures_folder()] if CaptureStore(folder).entries()]
    data, dropped = tuple(args.data or own), frozenset(args.drop)
    request = Request(args.examples, poses, data, args.model, dropped, label_rules(args), args.force, args.anyway)
    print(harden(request, setup_from(args), joint_finder(args), problems.add))


def add_to(commands: Any, model: argparse.ArgumentParser) -> None:
    harden = commands.add_parser("harden", parents=[model, run_options("harden")], help="remove a false alarm")
    harden.add_argument(
        "examples",
        nargs="+",
        type=Path,
        metavar="EXAMPLE",
        help="pictures, clips or captures of the pose, or built-in poses, such as: three little_finger point",
    )
    harden.add_argument("--data", nargs="+", type=Path, help="labelled pictures for seeds (default: your captures)")
    harden.add_argument("--drop", action="append", default=[], choices=GESTURES, metavar="GESTURE", help="give it up")
    harden.add_argument("--anyway", action="store_true", help="go on if the pose never fires, or looks like a gesture")
    add_label_options(harden)
    harden.set_defaults(run=with_extra(_harden))
