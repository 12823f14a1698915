"""`handcue remote`: tells the running copy what to do."""

import argparse
import json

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


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser("remote", help="control the running app, from a script or a Stream Deck")
    parser.set_defaults(run=_run)
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    parsers = {name: actions.add_parser(name, help=text) for name, text in COMMANDS.items()}
    parsers["react"].add_argument("emoji", metavar="EMOJI")
