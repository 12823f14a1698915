"""The options of `handcue detect`. They are apart from it, so that other commands do not load what it needs."""

import argparse
from typing import Any

from handcue.app.cli.problems import Problems


def threshold(text: str) -> float:
    if not 0 < float(text) < 1:
        raise argparse.ArgumentTypeError("must lie between 0 and 1")
    return float(text)


def _detect(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.app.cli.detect import detect

    detect(args, problems)


def add_to(commands: Any, parents: list[argparse.ArgumentParser]) -> None:
    detect = commands.add_parser("detect", parents=parents, help="print the reactions in files or a camera")
    detect.add_argument("paths", nargs="*", metavar="PATH", help="a picture, a video, a folder or a camera's number")
    form = detect.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="one JSON object a line")
    form.add_argument("--csv", action="store_true", help="a header, and then one row a reaction")
    detect.add_argument("--threshold", type=threshold, metavar="T", help="in place of the one in the settings")
    detect.add_argument("--all-gestures", action="store_true", help="include those that are switched off")
    detect.set_defaults(run=_detect)
