"""Small captures and moments for the tests, which need no network to make."""

import zipfile
from functools import cache

import cv2
from scenery import ROOM, scene, small_capture

from handcue.inference import Box, Hand, Recognizer
from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import Entry, Moment, Role

FILES = small_capture()
EMPTY_ROOM = Moment((ROOM,) * 4, ((),) * 4)


def with_record(**fields):
    return FILES | {captures.RECORD: captures.amended(FILES[captures.RECORD], **fields)}


def add(store, label="none", role=Role.SAMPLE, files=None, **fields):
    store.add(entry := Entry.new(role, label), files or (with_record(**fields) if fields else FILES))
    return entry


def members(files=FILES, prefix="", role=Role.SAMPLE, label="peace"):
    entry = Entry.new(role, label)
    return {f"{prefix}{entry.path}/{name}": data for name, data in files.items()}


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def moment(gesture="none", score=0.9, degrees=0):
    """A drawn hand, with whatever answer the test wants for it."""
    frame = cv2.resize(scene("three", degrees=degrees), (320, 180))
    hand = Hand(Box(70, 60, 130, 150), gesture, "", score, {"peace" if gesture == "none" else gesture: score})
    return Moment((frame,) * 4, ((hand,),) * 4)


@cache
def _recognizer():
    return Recognizer()


@cache
def seen(pose, seed=4):
    """A drawn hand, as the shipped model reads it."""
    picture = scene(pose, seed=seed)
    return Moment((picture,) * 4, (_recognizer().look(picture).hands,) * 4)
