import os
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from itertools import islice
from pathlib import Path
from threading import Event

import cv2
import numpy as np
import pytest
from scenery import save_video, scene

from handcue.app.desktop import remote
from handcue.app.outputs.loopback import NoSpareDevice
from handcue.app.outputs.obs_camera import ObsCamera
from handcue.app.outputs.virtual_camera import open_virtual_camera
from handcue.app.sources.camera import Camera, list_cameras
from handcue.app.sources.parse import parse_source
from handcue.app.support import v4l2
from handcue.inference import HandcueError


def small(*arguments):
    return cv2.resize(scene(*arguments), (320, 180), interpolation=cv2.INTER_AREA)


THUMB = small("thumb_up")
WEBCAM = "node_types=1 num_inputs=1 vid_cap_nr=2"  # vivid's test picture, at /dev/video2


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def run(stack):
    def started(*command):
        process = stack.enter_context(subprocess.Popen(command))
        stack.callback(process.terminate)
        return process

    return started


@pytest.fixture
def feed_clip(run, until, tmp_path):
    def fed(pictures, *encoding):
        """They flicker a little, as a camera's do."""
        clip = save_video(tmp_path / "clip.avi", [picture + np.uint8(n % 3) for n, picture in enumerate(pictures)])
        run("ffmpeg", "-v", "error", "-re", "-stream_loop", "-1", "-i", clip, *encoding, "-f", "v4l2", "/dev/video0")
        until(list_cameras)

    return fed


@pytest.fixture
def join_meeting(stack):
    def joined(index):
        meeting = cv2.VideoCapture(index, cv2.CAP_V4L2)
        stack.callback(meeting.release)
        assert meeting.isOpened()
        return meeting

    return joined


def seen(meeting):
    arrived, picture = meeting.read()
    return picture if arrived else np.zeros_like(THUMB)


def changed_pixels(picture):
    return (cv2.absdiff(picture, THUMB).max(2) > 60).sum()


def yellow_pixels(picture):
    return (cv2.subtract(picture[..., 2], picture[..., 0]) > 130).sum()


def holds(pid, path):
    for link in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(OSError):
            if link.readlink() == path:
                return True
    return False


def test_a_clip_comes_out_with_its_emoji_through_a_pause_and_a_change_of_camera(
    plug, feed_clip, new_session, join_meeting, until
):
    plug("v4l2loopback", "devices=2 video_nr=0,1 exclusive_caps=1,1 card_label=Webcam,Spare")
    drifting = [small("thumb_up", x) for x in range(185, 215)]  # one that never moves is taken for a poster
    feed_clip([small()] * 12 + drifting, "-c:v", "copy")
    session, sent = new_session(None), []
    session.reactions.sent.connect(sent.append)
    session.settings.change(virtual_camera=True, resolution=360)
    session.start()
    until(lambda: session.state.virtual_camera == "Spare")
    assert [camera.name for camera in list_cameras()] == ["Webcam"]
    with pytest.raises(HandcueError, match="own virtual camera"):
        next(parse_source("/dev/video1").frames(Event()))

    meeting = join_meeting(1)
    until(lambda: yellow_pixels(seen(meeting)) > 100)
    assert {reaction.gesture for reaction in sent} == {"thumb_up"}
    session.commands.pause()
    session.commands.take_back()
    until(lambda: (picture := seen(meeting)).mean() > 40 and not yellow_pixels(picture))

    plug("vivid", WEBCAM)
    session.player.play(Camera(2))
    pictures = []
    until(lambda: pictures.append(seen(meeting)) or changed_pixels(pictures[-1]) > THUMB.size / 6)
    assert all(picture.mean() > 40 for picture in pictures)


def test_missing_busy_and_unplugged_are_named_and_recover(plug, new_session, join_meeting, until):
    def recovers():
        session.pipeline.previews.take()
        until(lambda: not session.state.fault and session.pipeline.previews.take())

    session = new_session(None)
    session.settings.change(resolution=360)
    session.pipeline.set_view((32, 18))
    session.commands.pause()
    session.start()
    until(lambda: "No camera" in session.state.fault)
    plug("vivid", WEBCAM)
    recovers()

    subprocess.run(["v4l2-ctl", "-d2", "-c", "disconnect=1"], check=True)  # it is back once it has been closed
    until(lambda: "unplugged" in session.state.fault)
    recovers()

    session.commands.camera_off()
    until(lambda: not holds(os.getpid(), v4l2.path_of(2)))
    other = join_meeting(2)
    assert other.read()[0]
    session.commands.camera_on()
    until(lambda: "busy" in session.state.fault)
    other.release()
    recovers()


READER = """
import sys
with open("/dev/video1", "rb", buffering=0) as device:
    while max(device.read(2**20)[:640]) < 40:
        pass
"""


def test_in_the_background_only_a_program_that_streams_opens_the_webcam_and_off_outlasts_a_kill(
    plug, home, run, join_meeting, until, qtbot
):
    def launched():
        app = run(sys.executable, "-m", "handcue.app", "--background")
        until(lambda: any(device.is_ours and device.is_fed for device in v4l2.devices()))
        return app

    def stays_closed():
        for _ in range(20):
            qtbot.wait(100)
            assert not holds(app.pid, webcam)

    plug("v4l2loopback", "video_nr=1 exclusive_caps=1 card_label=Handcue")
    plug("vivid", WEBCAM)
    home.mkdir()
    (home / "settings.json").write_text('{"virtual_camera": true, "resolution": 360}')
    app, webcam = launched(), v4l2.path_of(2)
    run("sh", "-c", "exec sleep 100000 < /dev/video1")
    stays_closed()

    meeting = join_meeting(1)  # it maps the buffers
    until(lambda: seen(meeting).mean() > 40)
    assert holds(app.pid, webcam)
    meeting.release()
    until(lambda: not holds(app.pid, webcam))

    reader = run(sys.executable, "-c", READER)  # it ends once it has a picture
    until(lambda: reader.poll() == 0)
    until(lambda: not holds(app.pid, webcam))

    remote.send("camera-off")
    app.kill()
    app.wait()
    app, meeting = launched(), join_meeting(1)
    stays_closed()
    assert meeting.read()[0] and not seen(meeting).any()
    remote.send("camera-on")
    until(lambda: seen(meeting).mean() > 40)


def test_beside_a_relay_the_advised_options_give_a_device(plug):
    plug("v4l2loopback", relay := 'exclusive_caps=1 card_label="Intel MIPI Camera"')
    with pytest.raises(NoSpareDevice) as refusal:
        open_virtual_camera("", (64, 48))
    subprocess.run(["rmmod", "v4l2loopback"], check=True)
    plug("v4l2loopback", relay + refusal.value.options.removeprefix("options v4l2loopback"))
    with closing(open_virtual_camera("", (64, 48))):
        assert [(one.name, one.is_ours) for one in v4l2.devices()] == [("Intel MIPI Camera", False), ("Handcue", True)]


def test_a_yuyv_camera_gives_true_colours(plug, feed_clip):
    plug("v4l2loopback", "video_nr=0 exclusive_caps=1 card_label=Webcam")
    feed_clip([THUMB] * 3, "-pix_fmt", "yuyv422")
    with closing(Camera().frames(Event())) as frames:
        assert cv2.absdiff(next(islice(frames, 2, None)).bgr(), THUMB).mean() < 4


@pytest.mark.parametrize("exclusive", [0, 1])
def test_the_device_is_ours_alone_and_can_be_opened_again(plug, exclusive):
    plug("v4l2loopback", f"exclusive_caps={exclusive}")
    for width in (64, 128):
        with closing(open_virtual_camera("", (width, 48))) as camera:
            camera.send(np.zeros(width * 72, np.uint8))
            assert camera.size_wh == (width, 48) and not list_cameras()
            with pytest.raises(HandcueError, match="taken"):
                open_virtual_camera("", (64, 48))


def test_pyvirtualcam_sends_from_its_own_process(plug, join_meeting):
    pytest.importorskip("pyvirtualcam")
    plug("v4l2loopback", "video_nr=0 exclusive_caps=1")
    with closing(ObsCamera("", THUMB.shape[1::-1])) as camera:
        for _ in range(2):
            camera.send(i420 := cv2.cvtColor(THUMB, cv2.COLOR_BGR2YUV_I420))
        assert np.array_equal(seen(join_meeting(0)), cv2.cvtColor(i420, cv2.COLOR_YUV2BGR_I420))
