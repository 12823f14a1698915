"""`handcue train`."""

import argparse
from pathlib import Path
from typing import Any

from handcue.app.cli.problems import Problems
from handcue.app.cli.training.finetune import add_fine_tuning_options, run_fine_tuning
from handcue.app.cli.training.labels import add_label_options, label_rules
from handcue.app.cli.training.options import joint_finder, run_options, setup_from, with_extra
from handcue.inference.errors import HandcueError

USUAL = ("finder", "tracker", "cnn3d", "verifier", "masks")  # what `--model` loads
NETWORKS = (*USUAL, "generator")


def _train(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.inference.io.files import refuse_overwrite
    from handcue.training.data.catalog import read_catalog
    from handcue.training.data.datasets import decoded
    from handcue.training.engine.batches import own_shard
    from handcue.training.train import train

    for name in args.only or USUAL:
        result, checkpoint = (
            ("generator.pt", "gesture_gan.pt") if name == "generator" else (f"{name}.onnx", f"{name}.pt")
        )
        refuse_overwrite(args.out / result, args.force or (args.out / checkpoint).exists())
    sources = args.data if args.only != ["masks"] else []
    pictures = decoded(own_shard(read_catalog(sources, problems.add, label_rules(args))), problems.add)
    train(pictures, args.only or USUAL, setup_from(args), joint_finder(args), joint_finder(args, "faces"))


def _run(args: argparse.Namespace, problems: Problems) -> None:
    if args.base and (args.only or args.minutes):
        raise HandcueError("--only and --minutes do not go with --from")
    if args.taught and not args.base:
        raise HandcueError("--taught needs --from")
    (run_fine_tuning if args.base else with_extra(_train))(args, problems)


def add_to(commands: Any, model: argparse.ArgumentParser) -> None:
    train = commands.add_parser("train", parents=[run_options("train")], help="make the models from your data")
    train.add_argument("data", nargs="*", type=Path, metavar="DATA", help="folders or zips; with none, drawn hands")
    train.add_argument("--only", action="append", choices=NETWORKS, help="just this network; may be repeated")
    add_label_options(train)
    add_fine_tuning_options(train)
    train.set_defaults(run=_run)
