"""The options by which a user says what a data set's labels mean."""

import argparse
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from handcue.training.data.labels import LabelRules


def add_label_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--map",
        action="append",
        default=[],
        metavar="LABEL=GESTURE",
        help="what a label means: a gesture, none, no_hand, or skip to leave its files out; may be repeated",
    )
    parser.add_argument("--rest-none", action="store_true", help="all labels that are still unknown are negatives")


def label_rules(args: argparse.Namespace) -> "LabelRules":
    from handcue.training.data.labels import LabelRules

    return LabelRules.parse(args.map, args.rest_none)
