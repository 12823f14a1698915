"""`handcue train`."""

import argparse
from pathlib import Path
from typing import Any

from handcue.app.cli.problems import Problems
from handcue.app.cli.training.labels import add_label_options, label_rules
from handcue.app.cli.training.options import joint_finder, run_options, setup_from, with_extra

NETWORKS = ("finder", "tracker", "cnn3d", "verifier", "masks", "generator")


def _train(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.training.data.datasets import read_items
    from handcue.training.train import train

    items = read_items(args.data, problems.add, label_rules(args)) if args.only != ["masks"] else []
    train(items, args.only or NETWORKS, setup_from(args), joint_finder(args), joint_finder(args, "faces"))


def add_to(commands: Any, model: argparse.ArgumentParser) -> None:
    train = commands.add_parser("train", parents=[run_options("train")], help="make the models from your data")
    train.add_argument("data", nargs="*", type=Path, metavar="DATA", help="folders or zips; with none, drawn hands")
    train.add_argument("--only", action="append", choices=NETWORKS, help="just this network; may be repeated")
    add_label_options(train)
    train.set_defaults(run=with_extra(_train))
