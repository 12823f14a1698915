"""`handcue remote`: tells the running copy what to do."""

import argparse
import json
import signal
import sys

from handcue.app.cli.problems import Problems

COMMANDS = {
    "pause": "stop reacting to gestures",
    "resume": "react again",
    "take-back": "remove the last reaction, before it reaches the meeting",
    "wrong": "take it back, as one that should not have fired",
    "lower-hand": "lower your raised hand",
    "camera-on": "open the camera",
    "camera-off": "release the camera",
    "react": "send an emoji",
    "status": "print the state as one JSON object",
}


def _run(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.app.desktop.remote import send

    status = send(args.action, *([args.emoji] if args.action == "react" else []))
    if args.action == "status":
        print(json.dumps(status))


def _watch(args: argparse.Namespace, problems: Problems) -> None:
    from handcue.app.desktop.remote import watch

    if sys.platform == "win32":  # there, Python's own handler would wait for the next line
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    for reaction in watch():
        print(json.dumps(reaction), flush=True)


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser("remote", help="control the running app, from a script or a Stream Deck")
    parser.set_defaults(run=_run)
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    parsers = {name: actions.add_parser(name, help=text) for name, text in COMMANDS.items()}
    parsers["react"].add_argument("emoji", metavar="EMOJI")
    actions.add_parser("watch", help="print one JSON line for each reaction").set_defaults(run=_watch)
