"""The subcommands of the `train` extra. Nothing of it is imported until one of them runs."""

import argparse
import importlib.util
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from handcue.app.cli.problems import Problems
from handcue.app.support import home
from handcue.app.support.extras import install_hint
from handcue.inference import HandcueError
from handcue.inference.captures.store import CaptureStore
from handcue.inference.gestures import GESTURES

if TYPE_CHECKING:
    from handcue.training.engine.run import Setup
    from handcue.training.labelling.joints import FindJoints

NETWORKS = ("finder", "tracker", "cnn3d", "masks", "generator")
QUICK = 0.002
_PACKAGES = ("torch", "timm", "accelerate", "onnx", "onnxscript", "sklearn", "matplotlib", "tqdm", "tabulate", "uv")

Run = Callable[[argparse.Namespace, Problems], None]


def _with_extra(run: Run) -> Run:
    def checked(args: argparse.Namespace, problems: Problems) -> None:
        if not all(map(importlib.util.find_spec, _PACKAGES)):
            raise HandcueError(f"`{args.command}` needs the train extra: {install_hint('train')}")
        run(args, problems)

    return checked


def _setup(args: argparse.Namespace) -> "Setup":
    from handcue.training.engine.run import Setup

    return Setup(args.out, args.seed, args.length, args.pretrained, args.workers)


def _find_joints(args: argparse.Namespace, wanted: str = "hands") -> "FindJoints":
    from handcue.training.labelling.joints import with_mediapipe

    return with_mediapipe(home.cache_folder(), wanted)


def _train(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.training.train import train

    train(args.data, args.only or NETWORKS, _setup(args), _find_joints(args), _find_joints(args, "faces"), problems.add)


def _harden(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.training.gan.goals import BUILT_IN
    from handcue.training.harden.harden import Request, harden

    name = str(args.examples[0]).lower()
    pose = name if len(args.examples) == 1 and name in BUILT_IN and not args.examples[0].exists() else None
    own = [folder for folder in [home.captures_folder()] if CaptureStore(folder).entries()]
    request = Request(args.examples, pose, tuple(args.data or own), args.model, frozenset(args.drop))
    print(harden(request, _setup(args), _find_joints(args), problems.add))


def _study_false_alarms(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.training.studies.cheng2023.false_alarms import Request, study

    print(study(Request(args.data, args.test, args.jester, args.seeds), _setup(args), _find_joints(args), problems.add))


def _study_hack(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.training.studies.hack.hack import study

    print(study(args.data or home.captures_folder(), _setup(args), problems.add))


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
    options.add_argument("--quick", dest="length", action="store_const", const=QUICK, help=f"--length {QUICK}")
    options.add_argument("--from-scratch", dest="pretrained", action="store_false", help="download no ImageNet weights")
    options.add_argument("--workers", type=_count, default=0, help="processes that make samples")
    return options


def _add_studies(commands: Any) -> None:
    studies = commands.add_parser("study", help="reproduce a paper").add_subparsers(required=True, metavar="PAPER")
    cheng = studies.add_parser("false-alarms", parents=[_run_options("false-alarms")], help="Cheng et al., 2023")
    cheng.add_argument(
        "data", nargs="+", type=Path, metavar="DATA", help="hand crops by label, or frames with COCO boxes"
    )
    cheng.add_argument("--test", nargs="+", type=Path, required=True, help="pictures by label, NTU, Senz3D or Jester")
    cheng.add_argument("--jester", type=Path, help="train the paper's models on Jester too")
    cheng.add_argument("--seeds", type=int, choices=range(1, 11), default=3, metavar="N", help="of our architecture")
    cheng.set_defaults(run=_with_extra(_study_false_alarms))

    hack = studies.add_parser("hack", parents=[_run_options("hack")], help="HaCk: a GAN and silhouette classifiers")
    hack.add_argument("data", nargs="?", type=Path, metavar="DATA", help="masks by label (default: your captures)")
    hack.set_defaults(run=_with_extra(_study_hack))


def add_to(commands: Any, model: argparse.ArgumentParser) -> None:
    train = commands.add_parser("train", parents=[_run_options("train")], help="make the models from your data")
    train.add_argument("data", nargs="*", type=Path, metavar="DATA", help="folders or zips; with none, drawn hands")
    train.add_argument("--only", action="append", choices=NETWORKS, help="just this network; may be repeated")
    train.set_defaults(run=_with_extra(_train))

    harden = commands.add_parser("harden", parents=[model, _run_options("harden")], help="remove a false alarm")
    harden.add_argument(
        "examples",
        nargs="+",
        type=Path,
        metavar="EXAMPLE",
        help="pictures or captures of the pose, or: peace, ok, four, rock",
    )
    harden.add_argument("--data", nargs="+", type=Path, help="labelled pictures for seeds (default: your captures)")
    harden.add_argument("--drop", action="append", default=[], choices=GESTURES, metavar="GESTURE", help="give it up")
    harden.set_defaults(run=_with_extra(_harden))
    _add_studies(commands)

    evaluate = commands.add_parser("evaluate", parents=[model], help="score a model on labelled pictures and clips")
    evaluate.add_argument("folder", type=Path, metavar="FOLDER", help="a folder or zip by label, or captures")
    evaluate.add_argument("--plot", type=Path, default=Path("confusion.png"), help="where to draw (%(default)s)")
    evaluate.set_defaults(run=_with_extra(_evaluate))
