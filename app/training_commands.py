"""The subcommands of the `train` extra. Nothing of it is imported until one of them runs."""

import argparse
import importlib.util
from collections.abc import Callable
from pathlib import Path
from typing import Any

from handcue.app.extras import install_hint
from handcue.app.problems import Problems
from handcue.inference import HandcueError

NETWORKS = ("finder", "tracker", "cnn3d")
_PACKAGES = ("torch", "timm", "accelerate", "onnx", "onnxscript", "sklearn", "matplotlib", "tqdm")

Run = Callable[[argparse.Namespace, Problems], None]


def _with_extra(run: Run) -> Run:
    def checked(args: argparse.Namespace, problems: Problems) -> None:
        if not all(map(importlib.util.find_spec, _PACKAGES)):
            raise HandcueError(f"`{args.command}` needs the train extra: {install_hint('train')}")
        run(args, problems)

    return checked


def _train(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.training.train import Request, train

    only = args.only or list(NETWORKS)
    train(Request(args.data, args.out, only, args.seed, args.length, args.pretrained, args.workers), problems.add)


def _evaluate(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.training.evaluate import evaluate

    print(evaluate(args.folder, args.model, args.plot, problems.add))


def _positive(text: str) -> float:
    if not 0 < float(text) <= 100:
        raise argparse.ArgumentTypeError("must be above 0 and at most 100")
    return float(text)


def _count(text: str) -> int:
    if int(text) < 0:
        raise argparse.ArgumentTypeError("must be 0 or more")
    return int(text)


def _run_options(out: str) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(add_help=False)
    options.add_argument("--out", type=Path, default=Path("runs", out), help="results and checkpoints (%(default)s)")
    options.add_argument("--seed", type=_count, default=0)
    options.add_argument("--length", type=_positive, default=1.0, help="share of the usual training, such as 0.01")
    return options


def add_to(commands: Any, model: argparse.ArgumentParser) -> None:
    train = commands.add_parser("train", parents=[_run_options("train")], help="make the models from your data")
    train.add_argument("data", nargs="*", type=Path, metavar="DATA", help="folders or zips; with none, drawn hands")
    train.add_argument("--only", action="append", choices=NETWORKS, help="just this network; may be repeated")
    train.add_argument("--from-scratch", dest="pretrained", action="store_false", help="download no ImageNet weights")
    train.add_argument("--workers", type=_count, default=0, help="processes that make samples")
    train.set_defaults(run=_with_extra(_train))

    evaluate = commands.add_parser("evaluate", parents=[model], help="score a model on labelled pictures and clips")
    evaluate.add_argument("folder", type=Path, metavar="FOLDER", help="a folder or zip by label, or captures")
    evaluate.add_argument("--plot", type=Path, default=Path("confusion.png"), help="where to draw (%(default)s)")
    evaluate.set_defaults(run=_with_extra(_evaluate))
