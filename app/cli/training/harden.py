"""`handcue harden`."""

import argparse
from pathlib import Path
from typing import Any

from handcue.app.cli.problems import Problems
from handcue.app.cli.training.labels import add_label_options, label_rules
from handcue.app.cli.training.options import joint_finder, run_options, setup_from, with_extra
from handcue.app.support import home
from handcue.inference.gestures import GESTURES


def _harden(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.inference.captures.store import CaptureStore
    from handcue.training.gan.goals import BUILT_IN
    from handcue.training.harden.harden import Request, harden

    name = str(args.examples[0]).lower()
    pose = name if len(args.examples) == 1 and name in BUILT_IN and not args.examples[0].exists() else None
    own = [folder for folder in [home.captures_folder()] if CaptureStore(folder).entries()]
    data, dropped = tuple(args.data or own), frozenset(args.drop)
    request = Request(args.examples, pose, data, args.model, dropped, label_rules(args), args.force, args.anyway)
    print(harden(request, setup_from(args), joint_finder(args), problems.add))


def add_to(commands: Any, model: argparse.ArgumentParser) -> None:
    harden = commands.add_parser("harden", parents=[model, run_options("harden")], help="remove a false alarm")
    harden.add_argument(
        "examples",
        nargs="+",
        type=Path,
        metavar="EXAMPLE",
        help="pictures, clips or captures of the pose, or: peace, ok, four, rock",
    )
    harden.add_argument("--data", nargs="+", type=Path, help="labelled pictures for seeds (default: your captures)")
    harden.add_argument("--drop", action="append", default=[], choices=GESTURES, metavar="GESTURE", help="give it up")
    harden.add_argument("--anyway", action="store_true", help="go on if the pose never fires, or looks like a gesture")
    add_label_options(harden)
    harden.set_defaults(run=with_extra(_harden))
