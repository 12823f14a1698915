import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from handcue.app.outputs.broadcast import Canvas
from handcue.app.sources.frame import DamagedFrame, Frame, Orientation

QUARTERS = np.array([[[255, 255, 255], [0, 0, 0]], [[40, 60, 220], [200, 120, 30]]], np.uint8)


def quartered(width=64, height=48):
    return cv2.resize(QUARTERS, (width, height), interpolation=cv2.INTER_NEAREST)


def corners(bgr):
    return bgr[[[2], [-3]], [2, -3]].astype(int)


def jpeg(bgr):
    return cv2.imencode(".jpg", bgr)[1].tobytes()


def sent(frame, size_wh):
    (canvas := Canvas(size_wh)).show(frame)
    return canvas.i420


FORMS = {
    "bgr": lambda bgr: bgr,
    "yuyv": lambda bgr: cv2.cvtColor(bgr, cv2.COLOR_BGR2YUV_YUYV),
    "jpeg": jpeg,
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "orientation", [Orientation(turn, flip) for turn in (0, 90, 180, 270) for flip in (False, True)]
)
def test_colours_and_orientation_survive_to_every_output(form, orientation):
    frame, expected = Frame(FORMS[form](quartered()), orientation), np.rot90(QUARTERS, -orientation.rotation // 90)
    expected = expected[:, ::-1] if orientation.flip else expected
    assert frame.size_wh() == ((48, 64) if orientation.rotation % 180 else (64, 48))
    i420 = sent(frame, frame.size_wh())
    assert 14 <= i420[: len(i420) * 2 // 3].min() <= 18  # black, in the video range
    for picture in (frame.bgr(), cv2.cvtColor(i420, cv2.COLOR_YUV2BGR_I420)):
        assert np.abs(corners(picture) - expected).max() <= 6


@given(st.integers(1, 99), st.integers(1, 99), st.sampled_from(["bgr", "jpeg"]))
def test_any_size_is_centred_on_black(width, height, form):
    luma = sent(Frame(FORMS[form](np.full((height, width, 3), 255, np.uint8))), (64, 48))[:48]
    rows, columns = np.nonzero(luma > 200)
    assert len(rows) == (np.ptp(rows) + 1) * (np.ptp(columns) + 1) == luma.size - (luma == 16).sum()
    assert abs(rows.mean() - 23.5) <= 1 and abs(columns.mean() - 31.5) <= 1
    assert np.ptp(rows) == 47 or np.ptp(columns) == 63


def test_grey_becomes_colour_and_4k_is_shrunk():
    assert Frame(np.full((2160, 3840), 99, np.uint8)).bgr().shape == (1080, 1920, 3)


def test_a_jpeg_without_huffman_tables_as_webcams_send_it():
    whole = jpeg(quartered())
    bare = whole[: whole.index(b"\xff\xc4")] + whole[whole.index(b"\xff\xda") :]
    assert np.array_equal(Frame(bare).bgr(), Frame(whole).bgr())


def test_a_jpeg_that_claims_a_huge_size_is_not_decoded():
    whole = jpeg(quartered())
    size_at = whole.index(b"\xff\xc0") + 5
    with pytest.raises(DamagedFrame, match="limit"):
        Frame(whole[:size_at] + b"\xf0\x00" * 2 + whole[size_at + 4 :]).bgr()


NOISE = np.random.default_rng(0).integers(0, 255, (96, 256, 3), np.uint8)
PLAIN, RESTARTING = (cv2.imencode(".jpg", NOISE, [cv2.IMWRITE_JPEG_RST_INTERVAL, n])[1].tobytes() for n in (0, 16))
STRAYING = RESTARTING.replace(b"\xff\xd1", b"\x55" * 9 + b"\xff\xd1")  # as a C270's


@given(st.sampled_from([b"\xff\xdb", b"\xff\xc0", b"\xff\xc4", b"\xff\xda"]), st.binary(min_size=1, max_size=4))
def test_stray_bytes_in_the_header_change_nothing(marker, stray):
    flawed = PLAIN.replace(marker, stray.replace(b"\xff", b"\xff\x00") + marker, 1)
    assert np.array_equal(Frame(flawed).bgr(), Frame(PLAIN).bgr())


@given(
    st.sampled_from([PLAIN, RESTARTING, STRAYING]),
    st.floats(0, 0.93),
    st.sampled_from([b"", b"\xff\xd9", bytes(40_000)]),
)
def test_a_frame_that_is_cut_short_is_refused(whole, share, end):
    with pytest.raises(DamagedFrame):
        Frame(whole[: int(len(whole) * share)] + end).bgr()


def test_a_frame_that_lost_a_row_is_refused():
    at = RESTARTING.index(b"\xff\xd2")
    with pytest.raises(DamagedFrame):
        Frame(RESTARTING[: at - 2000] + RESTARTING[at:]).bgr()


def test_harmless_flaws_and_a_grey_wall_pass_in_silence(capfd):
    for flawed in (STRAYING, PLAIN[:-2], PLAIN + bytes(99), PLAIN + b"junk"):
        assert np.array_equal(Frame(flawed).bgr(), Frame(PLAIN).bgr())
    assert (Frame(jpeg(np.full_like(NOISE, 128))).bgr() == 128).all() and capfd.readouterr() == ("", "")
