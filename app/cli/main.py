"""The `handcue` command. Each subcommand loads what it needs only when it runs."""

import argparse
import io
import os
import signal
import sys
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import cv2

from handcue.app.cli.problems import Problems
from handcue.app.cli.training import evaluate, harden, study, train
from handcue.app.support import home
from handcue.inference import HandcueError, Recognizer
from handcue.inference.captures.store import CaptureStore


def _window(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.app.cli.launch import launch

    launch(args.source, args.demo, args.model, args.mask_model, args.label if args.command == "capture" else None)


def _detect(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.app.cli.detect import detect
    from handcue.app.settings import SettingsFile
    from handcue.inference.personalization.enrolment import Enrolment

    if not (paths := args.paths + ([args.source] if args.source else [])):
        raise HandcueError("name a picture, a video, a folder or a camera's number")
    options = SettingsFile(home.settings_path(), problems.tell).current.options
    recognizer = Recognizer(args.model, replace(options, disabled=frozenset()) if args.all_gestures else options)
    Enrolment(recognizer).learn(CaptureStore(home.captures_folder()), problems.tell)
    detect(recognizer, paths, args.json, problems)


def _doctor(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.app.cli.doctor import examine

    if not examine(args.model):
        problems.add("the app cannot run until the lines marked FAIL are mended")


def _transfer(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.inference.captures.archive import export_captures, import_captures

    store = CaptureStore(home.captures_folder())
    try:
        outcome = (export_captures if args.command == "export" else import_captures)(store, args.zip)
    finally:
        store.close()
    for message in outcome.skipped:
        problems.add(message)
    print(outcome.summary(f"{args.command}ed"))


def _parser() -> argparse.ArgumentParser:
    def shared(unset: object) -> tuple[argparse.ArgumentParser, ...]:
        """Options that may stand before or after the subcommand."""
        model, source, window = (argparse.ArgumentParser(add_help=False, argument_default=unset) for _ in range(3))
        model.add_argument("--model", type=Path, metavar="FILE", help="a 3D-CNN, or a folder made by `handcue train`")
        source.add_argument("--source", metavar="N|FILE", help="a camera's number, or a video or picture")
        window.add_argument("--demo", action="store_true", help="run on drawn hands, with no camera")
        window.add_argument(
            "--mask-model", type=Path, metavar="FILE", help="for silhouettes, from `handcue study hack`"
        )
        return model, source, window

    description = "Hand gestures at a webcam become emoji reactions. With no subcommand, opens the window."
    parser = argparse.ArgumentParser("handcue", description=description, parents=shared(None))
    parser.add_argument("--version", action="version", version=f"handcue {version('handcue')}")
    parser.set_defaults(run=_window)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    model, source, window = shared(argparse.SUPPRESS)

    detect = commands.add_parser("detect", parents=[model, source], help="print the reactions in files or a camera")
    detect.add_argument("paths", nargs="*", metavar="PATH", help="a picture, a video, a folder or a camera's number")
    detect.add_argument("--json", action="store_true", help="one JSON object a line")
    detect.add_argument("--all-gestures", action="store_true", help="include those that are switched off")
    detect.set_defaults(run=_detect)

    capture = commands.add_parser("capture", parents=[model, source, window], help="open the window in capture mode")
    capture.add_argument("--label", default="none", metavar="NAME", help="of the captures (default: none)")

    for name, text in (("export", "write all captures to a zip"), ("import", "add the captures in a zip")):
        transfer = commands.add_parser(name, help=text)
        transfer.add_argument("zip", type=Path, metavar="ZIP")
        transfer.set_defaults(run=_transfer)

    commands.add_parser("doctor", parents=[model], help="check this machine").set_defaults(run=_doctor)
    for command in (train, evaluate, harden, study):
        command.add_to(commands, model)
    return parser


def main(argv: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    args, problems = _parser().parse_args(argv), Problems()
    cv2.setNumThreads(1)  # its pool spins, and the pictures are small
    previous = signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    try:
        args.run(args, problems)
    except HandcueError as error:
        problems.add(str(error))
    except BrokenPipeError:  # as in `handcue detect 0 | head -1`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        problems.add(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    finally:
        signal.signal(signal.SIGTERM, previous)
    return 1 if problems.count else 0
