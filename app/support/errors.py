"""Turns any exception into a line for the user."""

import sys
import traceback
from functools import lru_cache

from handcue.inference.errors import HandcueError


@lru_cache(32)
def _print_once(text: str) -> None:
    print(text, file=sys.stderr)


def explain(error: BaseException) -> str:
    """An error that is a bug also has its traceback printed."""
    if isinstance(error, HandcueError | OSError):
        return str(error)
    _print_once("".join(traceback.format_exception(error)))
    return f"An unexpected error: {traceback.format_exception_only(error)[0].strip()}"
