import sys
from pathlib import Path

import pytest

from handcue.app.sources.camera import Camera
from handcue.app.sources.file import FileSource
from handcue.app.sources.parse import parse_source
from handcue.inference import HandcueError


def test_a_number_is_a_camera_unless_a_file_has_that_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("3").touch()
    assert [parse_source(text) for text in ("2", "3", "C:/a.mp4")] == [
        Camera(2),
        FileSource(Path("3")),
        FileSource(Path("C:/a.mp4")),
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="device paths are Linux's")
def test_a_device_path_or_a_link_to_one_is_a_camera(tmp_path):
    (link := tmp_path / "usb-camera").symlink_to("/dev/video12")
    assert (parse_source("/dev/video2"), parse_source(str(link))) == (Camera(2), Camera(12))


@pytest.mark.parametrize("scheme", ["rtsp", "HTTPS", "udp"])
def test_a_stream_is_refused_without_repeating_its_password(scheme):
    with pytest.raises(HandcueError, match="streams and addresses are not supported") as caught:
        parse_source(f"{scheme}://me:secret@camera.invalid/live")
    assert "secret" not in str(caught.value)


def test_a_huge_number_is_refused():
    with pytest.raises(HandcueError, match="too large"):
        parse_source("9" * 30)
