"""The `handcue` command. Each subcommand loads what it needs only when it runs."""

import argparse
import errno
import io
import os
import signal
import sys
from pathlib import Path

from handcue.app.cli import captures, detect_options, remote, render
from handcue.app.cli.problems import Problems
from handcue.app.cli.training import evaluate, harden, study, train
from handcue.inference.errors import HandcueError

STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
NO_VISUAL_CPP = (
    "a system library such as MSVCP140.dll is missing. "
    "Install Microsoft's Visual C++ Redistributable: https://aka.ms/vs/17/release/vc_redist.x64.exe"
)


def _version(args: argparse.Namespace, problems: Problems) -> None:
    from importlib.metadata import version

    print(f"handcue {version('handcue')}")


def _window(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.app.cli.launch import launch

    label = args.label if args.command == "capture" else None
    launch(args.source, args.demo, args.model, args.mask_model, label, args.background)


def _doctor(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.app.cli.doctor import examine

    if not examine(args.model):
        problems.add("the app cannot run until the lines marked FAIL are mended")


def _parser() -> argparse.ArgumentParser:
    def shared(unset: object) -> tuple[argparse.ArgumentParser, ...]:
        """Options that may stand before or after the subcommand."""
        model, source, window = (argparse.ArgumentParser(add_help=False, argument_default=unset) for _ in range(3))
        model.add_argument("--model", type=Path, metavar="FILE", help="a 3D-CNN, or a folder made by `handcue train`")
        source.add_argument("--source", metavar="N|FILE", help="a camera's number or path, a video or a picture")
        window.add_argument("--demo", action="store_true", help="run on drawn hands, with no camera")
        window.add_argument(
            "--mask-model", type=Path, metavar="FILE", help="for silhouettes, from `handcue study hack`"
        )
        return model, source, window

    description = "Hand gestures at a webcam become emoji reactions. With no subcommand, opens the window."
    parser = argparse.ArgumentParser("handcue", description=description, parents=shared(None))
    parser.add_argument("--version", dest="run", action="store_const", const=_version, help="print the version")
    parser.add_argument("--background", action="store_true", help="start in the tray, with no window")
    parser.set_defaults(run=_window)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    model, source, window = shared(argparse.SUPPRESS)

    detect_options.add_to(commands, [model, source])

    capture = commands.add_parser("capture", parents=[model, source, window], help="open the window in capture mode")
    capture.add_argument("--label", default="none", metavar="NAME", help="of the captures (default: none)")

    render.add_to(commands, model)
    captures.add_to(commands)
    commands.add_parser("doctor", parents=[model], help="check this machine").set_defaults(run=_doctor)
    remote.add_to(commands)
    for command in (train, evaluate, harden, study):
        command.add_to(commands, model)
    return parser


def _set_up_output() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # on Windows a pipe would get a code page that has no emoji
            stream.reconfigure(encoding="utf-8" if sys.platform == "win32" else None, errors="backslashreplace")


def _is_closed_pipe(error: OSError) -> bool:
    """As in `handcue detect 0 | head -1`, which Windows reports as an invalid argument."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)


def _run(args: argparse.Namespace, problems: Problems) -> None:
    """Turns the errors that a user can mend into one line each."""
    try:
        if args.run is not _version and args.command != "remote":
            import cv2

            cv2.setNumThreads(1)  # its pool spins, and the pictures are small
        args.run(args, problems)
    except HandcueError as error:
        problems.add(str(error))
    except OSError as error:
        if _is_closed_pipe(error):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        else:
            problems.add(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except ImportError as error:
        if "DLL load failed" not in str(error):
            raise
        problems.add(f"{NO_VISUAL_CPP} ({error})")


def main(argv: list[str] | None = None) -> int:
    _set_up_output()
    args, problems = _parser().parse_args(argv), Problems()
    # Leaving by an exception removes half-written files. A signal that `nohup` ignores stays ignored.
    caught = [number for number in STOP_SIGNALS if signal.getsignal(number) is signal.SIG_DFL]
    for number in caught:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        _run(args, problems)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)
    return 1 if problems.count else 0
