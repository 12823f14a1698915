import cv2
import numpy as np
import pytest
import simplejpeg
from scenery import ROOM, scene

from handcue.app.pipeline.controls import Controls
from handcue.app.pipeline.recognition import Recognition
from handcue.app.sources.frame import Frame
from handcue.inference import Recognizer

PICTURE = cv2.GaussianBlur(scene("peace"), (0, 0), 3)


@pytest.mark.parametrize("width", [160, 448, 640, 960])
@pytest.mark.parametrize("is_jpeg", [False, True])
def test_the_preview_is_the_mirror_image_at_the_size_of_the_view(width, is_jpeg):
    frame = Frame(simplejpeg.encode_jpeg(PICTURE, 95, "bgr") if is_jpeg else PICTURE)
    frame.is_for_window = True
    preview = Recognition(print, print).preview(frame, Controls(view_wh=(width, 1000)))
    wanted = cv2.resize(PICTURE, (width, width * 9 // 16))[:, ::-1]
    assert np.abs(preview.mirrored_bgra[..., :3] - wanted.astype(int)).mean() < 1.2
    assert preview.mirrored_bgra[..., 3].min() == 255 and frame.bgr().shape == PICTURE.shape


@pytest.mark.parametrize(("keeps_history", "rate"), [(True, 10), (False, 5)])
def test_with_no_window_the_thread_is_woken_only_for_the_frames_that_are_looked_at(keeps_history, rate):
    recognizer, frame, woken = Recognizer(), Frame(ROOM), 0
    for number in range(30):
        frame.seconds = number / 30
        assert Recognition.wants(frame, Controls(view_wh=(64, 36))) and not Recognition.wants(frame, Controls())
        if Recognition.wants(frame, Controls(recognizer=recognizer, keeps_history=keeps_history)):
            woken += 1
            recognizer.feed(ROOM, frame.seconds)
    assert woken in (rate, rate + 1)
