"""From frames to reactions, with onnxruntime, OpenCV and numpy alone."""

from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Box
from handcue.inference.recognizer import Recognizer
from handcue.inference.results import Hand, Options, Reaction, Result

__all__ = ["Box", "Hand", "HandcueError", "Options", "Reaction", "Recognizer", "Result"]
