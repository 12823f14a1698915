"""`handcue study`."""

import argparse
from pathlib import Path
from typing import Any

from handcue.app.cli.problems import Problems
from handcue.app.cli.training.labels import add_label_options, label_rules
from handcue.app.cli.training.options import joint_finder, run_options, setup_from, with_extra
from handcue.app.support import home


def _check_out(args: argparse.Namespace, checkpoint: str, *results: str) -> None:
    """A run that is resumed may replace its own results."""
    from handcue.inference.io.files import refuse_overwrite

    for result in (*results, "report.html", "finding.png"):
        refuse_overwrite(args.out / result, args.force or (args.out / checkpoint).exists())


def _study_false_alarms(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.training.studies.cheng2023.study import Request, study

    _check_out(args, f"seed{args.seed}/six_layers.pt", f"seed{args.seed}/six_layers.onnx")
    request = Request(args.data, args.test, args.jester, args.seeds, label_rules(args))
    print(study(request, setup_from(args), problems.add))


def _study_hack(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.training.data.datasets import read_items
    from handcue.training.studies.hack.silhouettes import cut_masks, read_masks
    from handcue.training.studies.hack.study import study

    _check_out(args, "holdout-gan.pt", "masks.onnx", "real.onnx", "generated.onnx")
    masks, others = read_masks(args.data or home.captures_folder(), problems.add), None
    if args.others:
        others = cut_masks(read_items(args.others, problems.add, label_rules(args)), joint_finder(args))
    print(study(masks, others, setup_from(args), args.cross_validate))


def add_to(commands: Any, model: argparse.ArgumentParser) -> None:
    studies = commands.add_parser("study", help="reproduce a paper").add_subparsers(required=True, metavar="PAPER")
    cheng = studies.add_parser("false-alarms", parents=[run_options("false-alarms")], help="Cheng et al., 2023")
    cheng.add_argument(
        "data", nargs="+", type=Path, metavar="DATA", help="hand crops by label, or frames with COCO boxes"
    )
    cheng.add_argument("--test", nargs="+", type=Path, required=True, help="files by label, NTU, Senz3D or Jester")
    cheng.add_argument("--jester", type=Path, help="train the paper's models on Jester too")
    cheng.add_argument("--seeds", type=int, choices=range(1, 11), default=3, metavar="N", help="of our architecture")
    add_label_options(cheng)
    cheng.set_defaults(run=with_extra(_study_false_alarms))

    hack = studies.add_parser("hack", parents=[run_options("hack")], help="HaCk: a GAN and silhouette classifiers")
    hack.add_argument("data", nargs="?", type=Path, metavar="DATA", help="masks by label (default: your captures)")
    hack.add_argument("--others", nargs="+", type=Path, help="other people's photographs, to cut test masks from")
    hack.add_argument("--cross-validate", action="store_true", help="also leave each block out, and split at random")
    add_label_options(hack)
    hack.set_defaults(run=with_extra(_study_hack))
