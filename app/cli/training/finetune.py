"""`handcue train --from`."""

import argparse
from pathlib import Path

from handcue.app.cli.problems import Problems
from handcue.app.cli.training.evaluate import importing, named_model
from handcue.app.cli.training.labels import label_rules
from handcue.inference.errors import HandcueError


def add_fine_tuning_options(train: argparse.ArgumentParser) -> None:
    train.add_argument("--from", dest="base", type=Path, metavar="MODEL", help="fine-tune this model, or `shipped`")
    train.add_argument("--taught", action="store_true", help="with --from: make taught gestures classes of the model")


def run_fine_tuning(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.inference.io.files import refuse_overwrite

    with importing("train", args.command):
        from handcue.training.data.catalog import read_catalog
        from handcue.training.finetune.finetune import Request, fine_tune

    if not args.data:
        raise HandcueError("--from needs DATA: captures, or other labelled pictures")
    refuse_overwrite(args.out, args.force)
    files = read_catalog(args.data, problems.add, label_rules(args))
    labels = [*(word for pair in args.map for word in ("--map", pair)), *["--rest-none"] * args.rest_none]
    request = Request(named_model(args.base), args.out, args.seed, args.length, args.taught, args.data, labels)
    print(fine_tune(files, request, problems.add))
