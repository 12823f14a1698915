"""From frames to reactions, with no window and no torch."""

from importlib import import_module
from typing import TYPE_CHECKING

from handcue.inference.errors import HandcueError

if TYPE_CHECKING:
    from handcue.inference.geometry import Box
    from handcue.inference.recognizer import Recognizer
    from handcue.inference.results import Hand, Ignored, Options, Person, Reaction, Result
else:

    def __getattr__(name: str) -> object:
        """Loads a public name at its first use, so that commands which recognise nothing start at once."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = {"Box": "geometry", "Recognizer": "recognizer"}.get(name, "results")
        return getattr(import_module(f"{__name__}.{module}"), name)


__all__ = ["Box", "Hand", "HandcueError", "Ignored", "Options", "Person", "Reaction", "Recognizer", "Result"]
