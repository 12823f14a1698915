"""`handcue export` and `handcue import`."""

import argparse
import sys
from collections.abc import Collection, Iterable
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from handcue.app.cli.problems import Problems

if TYPE_CHECKING:
    from handcue.inference.captures.archive import Outcome
    from handcue.inference.captures.capture import Entry
    from handcue.inference.captures.store import CaptureStore


def _open_store() -> "CaptureStore":
    from handcue.app.support import home
    from handcue.inference.captures.store import CaptureStore

    return CaptureStore(home.captures_folder())


def _progress(captures: Collection[Any]) -> Iterable[Any]:
    from tqdm import tqdm

    return tqdm(captures, unit=" captures", disable=None, delay=1, leave=False)


def _report(outcome: "Outcome", verb: str, problems: Problems) -> None:
    for message in outcome.skipped:
        problems.add(message)
    print(outcome.summary(verb))


def _selection(store: "CaptureStore", args: argparse.Namespace) -> "list[Entry] | None":
    """None for a whole backup."""
    from handcue.inference.captures.capture import Role, clean_label, clean_name
    from handcue.inference.captures.catalogue import Filter, summarize

    chosen = Filter(
        label=args.label and clean_label(args.label),
        person=args.person and clean_name(args.person),
        sitting=args.sitting and clean_name(args.sitting),
        since=args.since,
        until=args.until,
        disagrees=args.disagrees,
    )
    if chosen == Filter() and not args.blur and not args.coco:
        return None
    entries = [entry for entry in store.entries() if args.with_corrections or entry.role != Role.CORRECTION]
    return [summary.entry for summary in chosen.apply(summarize(store, entry) for entry in entries)]


def _export(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.inference import Recognizer
    from handcue.inference.captures.archive import export_captures
    from handcue.inference.captures.blur import blur_faces
    from handcue.inference.io.files import refuse_overwrite

    refuse_overwrite(args.zip, args.force)
    alter = partial(blur_faces, Recognizer().look) if args.blur else None
    with _open_store() as store:
        outcome = export_captures(store, args.zip, _selection(store, args), alter, _progress, args.coco)
        _report(outcome, "exported", problems)


def _agrees(question: str) -> bool:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    print(f"{question} [y/N] ", end="", flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _import(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.inference.captures.archive import import_captures

    with _open_store() as store:
        outcome = import_captures(store, args.zip, _progress)
        _report(outcome, "imported", problems)
        if not outcome.waiting:
            return
        if args.apply or _agrees(outcome.question):
            for entry in outcome.waiting:
                store.move(entry, entry._replace(active=True))
            print("Its corrections and taught gestures take effect from Handcue's next start.")
        else:
            print("Its corrections and taught gestures are stored, but off. To use them, import again with --apply.")


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    export = commands.add_parser("export", help="write all captures, or a selection, to a zip")
    export.add_argument("zip", type=Path, metavar="ZIP")
    export.add_argument("--force", action="store_true", help="overwrite the zip if it exists")
    selection = export.add_argument_group("for handing over", "Any of these leaves your corrections out.")
    for name in ("label", "person", "sitting"):
        selection.add_argument(f"--{name}", metavar="NAME", help=f"only the captures of this {name}")
    for name, side in (("since", "later"), ("until", "earlier")):
        selection.add_argument(f"--{name}", type=date.fromisoformat, metavar="YYYY-MM-DD", help=f"this day or {side}")
    selection.add_argument("--disagrees", action="store_true", help="only where the model's answer is not the label")
    selection.add_argument("--blur", action="store_true", help="hide faces, by blurring everything but the hands")
    selection.add_argument("--coco", action="store_true", help="for other tools: last frames, with COCO annotations")
    export.add_argument("--with-corrections", action="store_true", help="keep your corrections in a selection")
    export.set_defaults(run=_export)

    import_ = commands.add_parser("import", help="add the captures in a zip, and mend damaged ones from it")
    import_.add_argument("zip", type=Path, metavar="ZIP")
    import_.add_argument("--apply", action="store_true", help="let its corrections and taught gestures take effect")
    import_.set_defaults(run=_import)
