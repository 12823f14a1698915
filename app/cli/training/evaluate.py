"""`handcue evaluate`."""

import argparse
from pathlib import Path
from typing import Any

from handcue.app.cli.problems import Problems
from handcue.app.cli.training.options import with_extra


def _evaluate(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.training.evaluate import evaluate

    print(evaluate(args.folder, args.model, args.plot, problems.add))


def add_to(commands: Any, model: argparse.ArgumentParser) -> None:
    evaluate = commands.add_parser("evaluate", parents=[model], help="score a model on labelled pictures and clips")
    evaluate.add_argument("folder", type=Path, metavar="FOLDER", help="a folder or zip by label, or captures")
    evaluate.add_argument("--plot", type=Path, default=Path("confusion.png"), help="where to draw (%(default)s)")
    evaluate.set_defaults(run=with_extra(_evaluate))
