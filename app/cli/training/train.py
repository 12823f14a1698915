"""`handcue train`."""

import argparse
from pathlib import Path
from typing import Any

from handcue.app.cli.problems import Problems
from handcue.app.cli.training.evaluate import named_model
from handcue.app.cli.training.finetune import add_fine_tuning_options, run_fine_tuning
from handcue.app.cli.training.labels import add_label_options, label_rules
from handcue.app.cli.training.options import joint_finder, run_options, setup_from, with_extra
from handcue.app.support import home
from handcue.inference.errors import HandcueError

RECOGNITION = ("finder", "tracker", "cnn3d", "verifier")
USUAL = (*RECOGNITION, "masks")  # what `--model` loads
ALONE = ("motion", "segmenter")  # each learns from data of its own kind
NETWORKS = (*USUAL, "generator", *ALONE)


def _refuse_overwrites(args: argparse.Namespace, networks: list[str]) -> None:
    from handcue.inference.io.files import refuse_overwrite

    for name in networks:
        result, checkpoint = (
            ("generator.pt", "gesture_gan.pt") if name == "generator" else (f"{name}.onnx", f"{name}.pt")
        )
        refuse_overwrite(args.out / result, args.force or (args.out / checkpoint).exists())


def _train_alone(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.training.motion.train import train_motion
    from handcue.training.segmenter.train import train as train_segmenter

    _refuse_overwrites(args, args.only)
    if "motion" in args.only:
        train_motion(args.data, setup_from(args))
    else:
        train_segmenter(args.data, setup_from(args), home.cache_folder(), problems.add, label_rules(args))


def _train(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.training.data.catalog import read_catalog
    from handcue.training.data.datasets import decoded
    from handcue.training.data.labelled_file import LabelledFile
    from handcue.training.deep.outcome import tested
    from handcue.training.engine.batches import is_first_process, own_shard
    from handcue.training.finetune.remember import remember
    from handcue.training.train import train

    networks, setup = args.only or list(RECOGNITION if args.deep else USUAL), setup_from(args)
    _refuse_overwrites(args, networks)
    takes = [path for path in args.data if path.suffix.lower() == ".npz"]
    sources = [path for path in args.data if path not in takes] if args.only != ["masks"] else []
    files = read_catalog(sources, problems.add, label_rules(args))

    def learn(learned: list[LabelledFile], parent: Path | None = None) -> None:
        pictures = decoded(own_shard(learned), problems.add)
        train(pictures, networks, setup, joint_finder(args), joint_finder(args, "faces"), parent, takes)

    if args.deep:
        print(tested(learn, files, networks, named_model(args.base), setup, problems.add))
        return
    learn(files)
    if set(networks) & set(RECOGNITION) and is_first_process():
        remember(files, args.out, problems.add, args.seed, args.length)


def _run(args: argparse.Namespace, problems: Problems) -> None:
    only = set(args.only or ())
    if args.deep and not (args.base and args.data):
        raise HandcueError("--deep needs DATA, and --from MODEL or --from shipped")
    if args.deep and not only <= set(RECOGNITION):
        raise HandcueError(f"--deep trains only these further: {', '.join(RECOGNITION)}")
    is_quick_fit = args.base and not args.deep
    if is_quick_fit and (only or args.minutes):
        raise HandcueError("--only and --minutes go with --from only if --deep does")
    if args.taught and not is_quick_fit:
        raise HandcueError("--taught needs --from, without --deep")
    if (alone := only & set(ALONE)) and len(only) > 1:
        raise HandcueError(f"--only {min(alone)} goes alone, as its data is of another kind")
    (run_fine_tuning if is_quick_fit else with_extra(_train_alone if alone else _train))(args, problems)


def add_to(commands: Any, model: argparse.ArgumentParser) -> None:
    train = commands.add_parser("train", parents=[run_options("train")], help="make the models from your data")
    train.add_argument("data", nargs="*", type=Path, metavar="DATA", help="folders or zips; with none, drawn hands")
    train.add_argument("--only", action="append", choices=NETWORKS, help="just this network; may be repeated")
    add_label_options(train)
    add_fine_tuning_options(train)
    train.add_argument(
        "--deep", action="store_true", help="with --from: train whole networks further, for about an hour"
    )
    train.set_defaults(run=_run)
