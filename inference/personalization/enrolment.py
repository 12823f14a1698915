"""Makes a Personalization from the stored corrections and taught captures, for whichever model is loaded."""

import contextlib
import io
import os
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import numpy as np

from handcue.inference.captures import capture as captures
from handcue.inference.captures.capture import CACHE, Entry, Role
from handcue.inference.captures.store import CaptureStore
from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Box, Image
from handcue.inference.gestures import EMOJI, NONE
from handcue.inference.models.embedding import PoseEmbedder
from handcue.inference.personalization.personalization import Correction, Personalization, TaughtExample
from handcue.inference.results import Hand

TILTS = (0, -12, 12)  # degrees
LOOK_ALIKE_SHARE = 0.3  # of a new gesture's captures that pass for another


def embed_views(embedder: PoseEmbedder, hand_bgr: Image, box: Box) -> np.ndarray:
    """One row for each view: as it is and tilted, as a left and as a right hand. The box is centred."""
    turns = [cv2.getRotationMatrix2D(box.centre, degrees, 1) for degrees in TILTS]
    tilted = [cv2.warpAffine(hand_bgr, turn, hand_bgr.shape[1::-1], borderMode=cv2.BORDER_REPLICATE) for turn in turns]
    return np.stack([embedder.embed(view, box) for view in (*tilted, *(cv2.flip(view, 1) for view in tilted))])


def _cached_views(store: CaptureStore, embedder: PoseEmbedder, entry: Entry, box: Box) -> np.ndarray:
    """A cache that is missing, damaged or another model's is made anew. On a read-only disk there is none."""
    with contextlib.suppress(HandcueError, KeyError, ValueError, EOFError, zipfile.BadZipFile):
        return np.lib.npyio.NpzFile(io.BytesIO(store.read(entry, CACHE)))[embedder.version]
    views = embed_views(embedder, store.picture(entry, captures.HAND), box)
    np.savez(packed := io.BytesIO(), allow_pickle=False, **{embedder.version: views})
    with contextlib.suppress(HandcueError):
        store.write(entry, CACHE, packed.getvalue())
    return views


def enrol(store: CaptureStore, embedder: PoseEmbedder, warn: Callable[[str], object]) -> Personalization:
    """A capture that cannot be used is named, and the rest still apply."""
    taught, corrections = [], []
    for entry in reversed(store.entries()):
        if entry.role == Role.SAMPLE or not entry.active:
            continue
        try:
            record = store.record(entry)
            if (box := record.box_in_hand_picture) is None:
                continue
            if entry.role == Role.TAUGHT and record.emoji and entry.label not in (NONE, *EMOJI):
                taught.append(TaughtExample(entry.label, record.emoji, _cached_views(store, embedder, entry, box)))
            elif entry.role == Role.CORRECTION and entry.label != record.misfired:
                score = record.scores.get(record.misfired, 1)
                corrections.append(Correction(record.misfired, score, _cached_views(store, embedder, entry, box)))
        except HandcueError as error:
            warn(str(error))
    return Personalization(taught, corrections)


def load_personalization(
    folder: str | os.PathLike[str],
    model: str | os.PathLike[str] | None = None,
    warn: Callable[[str], object] = warnings.warn,
) -> Personalization:
    """The corrections and taught gestures in a folder of captures, or in the Handcue home that holds it."""
    folder = Path(folder)
    if not folder.is_dir():
        raise HandcueError(f"{folder}: not a folder of captures" + ". Unpack the zip first" * folder.is_file())
    for place in (folder, folder / "captures"):
        with CaptureStore(place) as store:
            if store.entries():
                return enrol(store, PoseEmbedder(model), warn)
    warn(f"{folder}: holds no captures")
    return Personalization()


def look_alike(name: str, hands: Sequence[Hand]) -> str | None:
    """The gesture, built in or taught, that these hands are taken for."""
    seen = Counter(hand.gesture for hand in hands if hand.gesture not in (NONE, name))
    return next((gesture for gesture, count in seen.most_common() if count >= LOOK_ALIKE_SHARE * len(hands)), None)
