"""What the training commands share."""

import argparse
import importlib.util
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from handcue.app.cli.problems import Problems
from handcue.app.support import heap, home
from handcue.app.support.extras import install_hint
from handcue.inference.errors import HandcueError

if TYPE_CHECKING:
    from handcue.training.engine.run import Setup
    from handcue.training.labelling.joints import FindJoints

QUICK = 0.002
SPARE_HEAP_BYTES = 2**30  # the tensors of one step
_PACKAGES = ("torch", "timm", "accelerate", "onnx", "onnxscript", "sklearn", "matplotlib", "tqdm", "tabulate")

Run = Callable[[argparse.Namespace, Problems], None]


def with_extra(run: Run) -> Run:
    def checked(args: argparse.Namespace, problems: Problems) -> None:
        if not all(map(importlib.util.find_spec, _PACKAGES)):
            raise HandcueError(f"`{args.command}` needs the train extra: {install_hint('train')}")
        heap.keep_freed_memory(SPARE_HEAP_BYTES)
        run(args, problems)

    return checked


def setup_from(args: argparse.Namespace) -> "Setup":
    from handcue.training.engine.run import Setup

    return Setup(args.out, args.seed, args.length, args.pretrained, args.workers, args.minutes)


def joint_finder(args: argparse.Namespace, wanted: str = "hands") -> "FindJoints":
    from handcue.training.labelling.joints import with_mediapipe

    return with_mediapipe(home.cache_folder(), wanted)


def _positive(text: str) -> float:
    if not 0 < float(text) <= 100:
        raise argparse.ArgumentTypeError("must be above 0 and at most 100")
    return float(text)


def _count(text: str) -> int:
    if int(text) < 0:
        raise argparse.ArgumentTypeError("must be 0 or more")
    return int(text)


def run_options(out: str) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(add_help=False)
    options.add_argument("--out", type=Path, default=Path("runs", out), help="results and checkpoints (%(default)s)")
    options.add_argument("--force", action="store_true", help="replace the models of another run in that folder")
    options.add_argument("--seed", type=_count, default=0)
    options.add_argument("--length", type=_positive, default=1.0, help="share of the usual training, such as 0.01")
    options.add_argument("--quick", dest="length", action="store_const", const=QUICK, help=f"--length {QUICK}")
    options.add_argument("--minutes", type=_positive, help="train each network for this long, in place of a length")
    options.add_argument("--from-scratch", dest="pretrained", action="store_false", help="download no ImageNet weights")
    options.add_argument("--workers", type=_count, help="processes that make samples (by default, up to 4)")
    return options
