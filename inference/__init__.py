"""From frames to reactions, with onnxruntime, OpenCV and numpy alone."""

from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Box
from handcue.inference.recognizer import Recognizer
from handcue.inference.results import Hand, Ignored, Options, Person, Reaction, Result

__all__ = ["Box", "Hand", "HandcueError", "Ignored", "Options", "Person", "Reaction", "Recognizer", "Result"]
