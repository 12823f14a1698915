"""`handcue evaluate`."""

import argparse
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from handcue.app.cli.detect_options import threshold
from handcue.app.cli.problems import Problems
from handcue.app.cli.training.labels import add_label_options, label_rules
from handcue.app.support.extras import install_hint
from handcue.inference.errors import HandcueError


def named_model(model: Path | None) -> Path | None:
    return None if str(model).lower() == "shipped" else model


@contextmanager
def importing(extra: str, command: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise HandcueError(f"`{command}` needs the {extra} extra: {install_hint(extra)}") from error


def _evaluate(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.inference import Options
    from handcue.inference.io.files import refuse_overwrite, write_atomically

    with importing("evaluate", args.command):
        from handcue.training.data.catalog import read_catalog
        from handcue.training.evaluation import page
        from handcue.training.evaluation.evaluate import check_columns, evaluate

    for output in filter(None, (args.report, args.plot)):
        refuse_overwrite(output, args.force)
    files = read_catalog(args.data, problems.add, label_rules(args))
    check_columns(files, args.by)
    models = list(map(named_model, [args.model, *filter(None, [args.against])]))
    options = Options() if args.threshold is None else Options(args.threshold)
    evaluation = evaluate(files, models, options, problems.add, page.THRESHOLDS if args.report else (), args.captures)
    if args.json:
        print(json.dumps(evaluation.to_json(args.by)))
    else:
        mistakes = [evaluation.mistakes()] if args.wrong else []
        print(*mistakes, *evaluation.tables(args.by), *evaluation.summary(), sep="\n\n")
    if args.plot:
        write_atomically(args.plot, page.confusion_plot(evaluation.models[0]))
        problems.tell(f"the confusion plot is {args.plot}")
    if args.report:
        page.write(args.report, evaluation, args.by)
        problems.tell(f"the report is {args.report}")


def add_to(commands: Any, model: argparse.ArgumentParser) -> None:
    evaluate = commands.add_parser("evaluate", parents=[model], help="score a model on labelled pictures and clips")
    add = evaluate.add_argument
    add("data", nargs="+", type=Path, metavar="DATA", help="folders or zips of labelled files, or of captures")
    add("--against", type=Path, metavar="MODEL", help="compare with this model, or with `shipped`")
    add("--captures", type=Path, metavar="FOLDER", help="apply the corrections and taught gestures there")
    add("--json", action="store_true", help="print one JSON object, with the results by file and by person")
    add("--wrong", action="store_true", help="list the files that are read wrongly")
    add("--by", action="append", default=[], metavar="COLUMN", help="also group by a sheet's column, or by kind")
    add("--threshold", type=threshold, help="in place of the default one")
    add("--report", type=Path, metavar="FILE", help="write an HTML page, with the pictures that are read wrongly")
    add("--plot", type=Path, metavar="FILE", help="draw the confusion matrix as a PNG")
    add("--force", action="store_true", help="overwrite the report or the plot")
    add_label_options(evaluate)
    evaluate.set_defaults(run=_evaluate)
