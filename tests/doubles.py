"""A camera and a virtual camera that a test controls."""

import cv2
from scenery import ROOM

from handcue.app.sources.frame import Frame
from handcue.inference import HandcueError


class Scripted:
    """Shows `frame`, or fails with `fault`: a message or an exception."""

    name = "Test camera"

    def __init__(self):
        self.frame, self.fault, self.can_freeze, self.is_open = ROOM, None, False, False

    def expected_wh(self):
        return ROOM.shape[1::-1]

    def frames(self, stop):
        self.is_open = True
        try:
            while not stop.wait(0.04):
                if self.fault:
                    raise HandcueError(self.fault) if isinstance(self.fault, str) else self.fault
                yield Frame(self.frame)
        finally:
            self.is_open = False


class RecordingCamera:
    """Keeps the last picture that it was sent. With `readers` None, it is on a system that cannot count them."""

    name = "Test device"

    def __init__(self):
        self.fault, self.readers, self.is_open, self.opens, self.sent = None, None, False, 0, 0

    def open(self, device, size_wh):
        if self.fault:
            raise HandcueError(self.fault)
        self.device, self.size_wh, self.is_open, self.opens = device, size_wh, True, self.opens + 1
        return self

    def send(self, i420):
        self._last = i420.copy()
        self.sent += 1

    def count_readers(self):
        return self.readers

    def close(self):
        self.is_open = False

    @property
    def picture(self):
        return cv2.cvtColor(self._last, cv2.COLOR_YUV2BGR_I420) if self.sent else None
