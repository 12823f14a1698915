"""How a model was made, for its metadata."""

import os
import shlex
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path


def _commit() -> str:
    """Of the checkout that this code is in. A copy of one, without its history, names it in HANDCUE_COMMIT."""
    root = Path(__file__).resolve().parents[1]
    if not (root / ".git").exists():
        return os.environ.get("HANDCUE_COMMIT", f"release {version('handcue')}")
    command = ["git", "-C", str(root), "describe", "--always", "--dirty", "--exclude=*"]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()


def _without_folders(word: str) -> str:
    """Models are passed on, and folders' names are private."""
    option, equals, value = word.partition("=") if word.startswith("--") else ("", "", word)
    return option + equals + (Path(value).name or value)


def provenance(seed: int, data_digest: str, parent: str | None) -> dict[str, object]:
    command = shlex.join(["handcue", *map(_without_folders, sys.argv[1:])])
    return {"command": command, "commit": _commit(), "seed": seed, "data_digest": data_digest, "parent": parent}
