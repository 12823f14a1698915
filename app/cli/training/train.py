"""`handcue train`."""

import argparse
from pathlib import Path
from typing import Any

from handcue.app.cli.problems import Problems
from handcue.app.cli.training.options import joint_finder, run_options, setup_from, with_extra

NETWORKS = ("finder", "tracker", "cnn3d", "masks", "generator")


def _train(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.training.train import train

    train(
        args.data,
        args.only or NETWORKS,
        setup_from(args),
        joint_finder(args),
        joint_finder(args, "faces"),
        problems.add,
    )


def add_to(commands: Any, model: argparse.ArgumentParser) -> None:
    train = commands.add_parser("train", parents=[run_options("train")], help="make the models from your data")
    train.add_argument("data", nargs="*", type=Path, metavar="DATA", help="folders or zips; with none, drawn hands")
    train.add_argument("--only", action="append", choices=NETWORKS, help="just this network; may be repeated")
    train.set_defaults(run=with_extra(_train))
