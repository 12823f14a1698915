import gc
import io
import os
import struct
import sys
import zlib
from fractions import Fraction

import av
import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from handcue.inference import HandcueError
from handcue.inference.io import limits, media

WIDTH, HEIGHT = 64, 48


def grey(level):
    return np.full((HEIGHT, WIDTH, 3), level, np.uint8)


def marked():
    """Red at the top left, and black elsewhere."""
    picture = grey(0)
    picture[: HEIGHT // 2, : WIDTH // 2, 2] = 255
    return picture


def red_corner(picture):
    return ("top" if picture[4, :, 2].max() > 200 else "bottom", "left" if picture[:, 4, 2].max() > 200 else "right")


def record(path, frames, codec="mpeg4", sound_seconds=0, options=None):
    """`frames` are pairs of a picture and its time, on a grid of 30 a second."""
    with av.open(str(path), "w", options=options or {}) as file:
        video = file.add_stream(codec, 30, width=WIDTH, height=HEIGHT) if frames else None
        sound = file.add_stream("aac", 22050) if sound_seconds else None
        for picture, seconds in frames:
            frame = av.VideoFrame.from_ndarray(picture, format="bgr24")
            frame.pts, frame.time_base = round(seconds * 30), Fraction(1, 30)
            file.mux(video.encode(frame))
        if sound:
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 22050 * sound_seconds), np.float32), "fltp", "mono")
            silence.sample_rate, silence.pts = 22050, 0
            file.mux(sound.encode(silence))
        for stream in filter(None, (video, sound)):
            file.mux(stream.encode())
    return path


def noise(seconds, start=0):
    rng = np.random.default_rng(0)
    return [(rng.integers(0, 255, (HEIGHT, WIDTH, 3), np.uint8), start + n / 30) for n in range(seconds * 30)]


def levels(path):
    """The grey level, in hundreds, at each tenth of a second."""
    frames = list(media.read_video(path, 0.1))
    assert [seconds for _, seconds in frames] == pytest.approx(np.arange(len(frames)) / 10, abs=0.01)
    return [round(frame.mean() / 100) for frame, _ in frames]


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".avi"])
def test_a_frame_repeats_for_as_long_as_a_variable_rate_video_shows_it(tmp_path, suffix):
    path = record(tmp_path / f"a{suffix}", [(grey(0), 0), (grey(100), 1 / 30), (grey(200), 2)])
    assert levels(path) == [0] + [1] * 19 + [2]
    assert len(list(media.read_video(path))) == 3


@pytest.mark.parametrize("kind", ["GIF", "WEBP", "PNG", "AVIF"])
def test_animations_keep_their_timing_whatever_their_name(tmp_path, kind):
    first, *rest = (Image.fromarray(grey(level)) for level in (0, 100, 200))
    first.save(path := tmp_path / "a.jpg", kind, save_all=True, append_images=rest, duration=[200, 1500, 1000])
    assert not media.is_still(path) and not media.is_still(path.with_name("in a zip"), path.read_bytes())
    assert levels(path) == [0] * 2 + [1] * 15 + [2] * 10


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
def test_stills_come_upright_whatever_their_name(tmp_path, kind):
    pillow_heif.register_heif_opener()
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(marked()[..., ::-1])).save(path := tmp_path / "photo", kind, exif=exif.tobytes())
    ((picture, _),) = media.read_video(path, 0.1)
    assert media.is_still(path) and picture.shape == (HEIGHT, WIDTH, 3) and red_corner(picture) == ("top", "left")


@pytest.mark.parametrize(
    ("matrix", "height", "corner"),
    [
        ((0, 1, -1, 0), WIDTH, ("top", "right")),
        ((0, -1, 1, 0), WIDTH, ("bottom", "left")),
        ((-1, 0, 0, -1), HEIGHT, ("bottom", "right")),
        ((-1, 0, 0, 1), HEIGHT, ("top", "right")),
    ],
)
def test_a_phone_s_video_is_turned_and_mirrored_as_players_show_it(tmp_path, matrix, height, corner):
    def packed(a, b, c, d):
        return struct.pack(">9i", a << 16, b << 16, 0, c << 16, d << 16, 0, 0, 0, 1 << 30)

    path = record(tmp_path / "a.mp4", [(marked(), 0)])
    head, _, tail = path.read_bytes().rpartition(packed(1, 0, 0, 1))
    path.write_bytes(head + packed(*matrix) + tail)
    ((picture, _),) = media.read_video(path)
    assert len(picture) == height and red_corner(picture) == corner


@pytest.mark.parametrize(("suffix", "codec"), [(".mp4", "mpeg4"), (".mkv", "mpeg4"), (".flv", "flv")])
def test_longer_sound_or_a_late_start_is_not_a_cut(tmp_path, suffix, codec):
    for frames, sound_seconds in ((noise(1), 6), (noise(1, start=20), 0)):
        times = [at for _, at in media.read_video(record(tmp_path / f"a{suffix}", frames, codec, sound_seconds))]
        assert times == pytest.approx(np.arange(30) / 30, abs=0.002)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".avi"])
def test_a_video_that_lost_its_end_gives_its_frames_and_then_says_so(tmp_path, suffix):
    path = record(tmp_path / f"a{suffix}", noise(3), options={"movflags": "faststart"} if suffix == ".mp4" else None)
    os.truncate(path, path.stat().st_size * 9 // 10)
    frames = []
    with pytest.raises(HandcueError, match=r"cut off after 2\.\d of 3\.0 seconds"):
        frames.extend(media.read_video(path))
    assert len(frames) > 60


@pytest.mark.parametrize(("suffix", "codec"), [(".flv", "flv"), (".mpg", "mpeg2video"), (".ts", "mpeg2video")])
def test_a_video_whose_header_lists_no_tracks_is_read(tmp_path, suffix, codec):
    assert len(list(media.read_frames(record(tmp_path / f"a{suffix}", noise(1), codec)))) == 30


def test_a_title_that_is_not_utf_8_is_no_fault(tmp_path):
    path = record(tmp_path / "clip.avi", noise(1))
    clean = path.read_bytes()
    assert b"Lavf" in clean
    path.write_bytes(clean.replace(b"Lavf", "Café".encode("latin-1")))
    assert len(list(media.read_frames(path))) == 30


@pytest.mark.parametrize(("suffix", "codec"), [(".mp4", "h264"), (".avi", "mpeg4"), (".flv", "flv")])
def test_decoding_loses_no_references_to_none(tmp_path, suffix, codec):
    """Python 3.11 aborts when that count reaches zero."""

    def counts_after_reading():
        assert sum(1 for _ in media.read_video(path)) == 90
        gc.collect()
        return np.array([sys.getrefcount(constant) for constant in (None, True, False)])

    path = record(tmp_path / f"a{suffix}", noise(3), codec)
    counts = [counts_after_reading() for _ in range(4)]
    assert np.diff(counts, axis=0).max(0).min() > -20


def test_sound_alone_is_not_called_damaged(tmp_path):
    with pytest.raises(HandcueError, match="only sound"):
        list(media.read_video(record(tmp_path / "talk.mp4", [], sound_seconds=1)))


def test_a_playlist_opens_no_other_file(tmp_path):
    record(tmp_path / "other.mp4", noise(1))
    (path := tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile other.mp4\n")
    with pytest.raises(HandcueError, match="not a video"):
        list(media.read_video(path))


def claiming(kind, side, frames=1):
    """A tiny picture whose header says that it is large."""
    first, *rest = (Image.fromarray(grey(level * 100)) for level in range(frames))
    first.save(file := io.BytesIO(), kind, save_all=True, append_images=rest)
    data = bytearray(file.getvalue())
    if kind == "GIF":
        data[6:10] = struct.pack("<HH", side, side)
    else:
        data[16:24] = struct.pack(">II", side, side)
        data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


@pytest.mark.parametrize("claim", [("PNG", 15_000), ("PNG", 7000, 2), ("GIF", 7000), ("GIF", 7000, 2), ("GIF", 60_000)])
def test_too_many_pixels_are_refused_from_the_header_on_every_path(tmp_path, claim):
    (path := tmp_path / "no suffix").write_bytes(data := claiming(*claim))
    for read in (lambda: list(media.read_video(path)), lambda: media.decode_picture(data, "in a zip")):
        with pytest.raises(HandcueError, match="more pixels than the limit"):
            read()


def test_a_video_with_too_many_pixels_is_refused(tmp_path):
    (path := tmp_path / "a.y4m").write_bytes(b"YUV4MPEG2 W8000 H8000 F30:1 C420\nFRAME\n")
    with pytest.raises(HandcueError, match="more pixels than the limit"):
        list(media.read_video(path))


def test_a_webcams_jpeg_with_stray_bytes_is_read_in_silence(capfd):
    whole = cv2.imencode(".jpg", noise(1)[0][0], [cv2.IMWRITE_JPEG_RST_INTERVAL, 4])[1].tobytes()
    flawed = whole.replace(b"\xff\xd1", b"\x55" * 9 + b"\xff\xd1").replace(b"\xff\xdb", b"\0\xff\xdb", 1)
    assert np.array_equal(media.decode_picture(flawed, "a"), media.decode_picture(whole, "b"))
    assert capfd.readouterr() == ("", "")


def test_odd_exif_tags_do_not_keep_a_jpeg_from_turning():
    rest = struct.pack("<HHI4s", 0x11A, 2, 4, b"odd\0") + bytes(4)  # text where a number belongs
    exif = b"Exif\0\0II*\0" + struct.pack("<IHHHII", 8, 2, 0x112, 3, 1, 6) + rest
    Image.fromarray(marked()[..., ::-1]).save(file := io.BytesIO(), "JPEG", exif=exif)
    assert red_corner(media.decode_picture(file.getvalue(), "a")) == ("top", "right")


def test_a_stored_frame_is_checked_for_damage_and_size():
    for suffix in (".jpg", ".png"):
        media.check_picture(data := media.encode_picture(noise(1)[0][0], suffix), "frame")
        with pytest.raises(HandcueError, match="cut off"):
            media.check_picture(data[: len(data) // 2], "frame")
    with pytest.raises(HandcueError, match="more pixels than the limit"):
        media.check_picture(claiming("PNG", 7000), "frame")


@pytest.mark.parametrize("suffix", [".jpg", ".webp"])
def test_plain_stills_have_the_pixels_of_opencv_on_which_caches_are_keyed(suffix):
    data = media.encode_picture(noise(1)[0][0], suffix)
    assert np.array_equal(media.decode_picture(data, "a"), cv2.imdecode(np.frombuffer(data, np.uint8), 1))


@pytest.mark.skipif(os.name == "nt", reason="links need extra rights on Windows")
def test_linked_folders_are_followed_but_not_in_circles(tmp_path):
    for name in ("set/b/1.jpg", "set/.git/2.jpg", "elsewhere/3.jpg"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    (tmp_path / "set/a").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "set/b/circle").symlink_to(tmp_path / "set")
    assert media.files_in(tmp_path / "set") == [tmp_path / "set/a/3.jpg", tmp_path / "set/b/1.jpg"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no paths this long")
def test_folders_past_the_depth_limit_are_refused(tmp_path):
    (deepest := tmp_path.joinpath(*"a" * limits.MAX_FOLDER_DEPTH)).mkdir(parents=True)
    assert media.files_in(tmp_path) == []
    (deepest / "a").mkdir()
    with pytest.raises(HandcueError, match="deeper than the limit"):
        media.files_in(tmp_path)
