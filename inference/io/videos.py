"""Decodes videos, with FFmpeg through PyAV."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from handcue.inference.errors import HandcueError
from handcue.inference.geometry import Image
from handcue.inference.io.files import check_file
from handcue.inference.io.limits import MAX_FRAME_PIXELS, check_pixels
from handcue.inference.io.timeline import Frame

# FFmpeg's names. Playlists are left out, since they would open other files and network addresses.
LENGTH_STATED = ("mov", "matroska", "avi", "flv")
LENGTH_UNSTATED = ("asf", "mpeg", "mpegts", "ogg", "mxf", "nut", "dv", "ivf", "yuv4mpegpipe")
RAW = ("mjpeg", "jpeg_pipe", "mpegvideo", "m4v", "h264", "hevc")
SOUND = ("mp3", "wav", "flac", "aac", "aiff")  # opened only to say what they are

PIXEL_LIMIT = {"max_pixels": str(MAX_FRAME_PIXELS)}
# Macs get PyAV 15, which `options` crash on FLV and MPEG files.
OPEN_OPTIONS = PIXEL_LIMIT if int(av.__version__.partition(".")[0]) >= 18 else {}
DEFAULT_RATE = 30
AVI_UNKNOWN_FRAMES = 2**30  # what a recorder writes when it cannot go back to the header
LENGTH_SLACK_SECONDS = 0.2


@contextmanager
def open_video(path: Path) -> Iterator[tuple[InputContainer, av.VideoStream]]:
    """A file and its video track, within the limits. FFmpeg's errors in the block become HandcueError."""
    check_file(path)
    formats = {"format_whitelist": ",".join(LENGTH_STATED + LENGTH_UNSTATED + RAW + SOUND)}
    try:
        # "file:" keeps FFmpeg from taking a name for an address.
        with av.open(
            f"file:{path}", "r", options=OPEN_OPTIONS, container_options=formats, metadata_errors="replace"
        ) as container:
            cover_art = av.stream.Disposition.attached_pic
            stream = next((track for track in container.streams.video if not track.disposition & cover_art), None)
            if stream is None and container.streams.audio:
                raise HandcueError(f"{path}: has only sound, and no video")
            if stream is None or stream.codec_context is None:
                raise _not_video(path)
            if not stream.codec_context.width:  # FFmpeg could not decode a frame to measure it
                limit = f"{MAX_FRAME_PIXELS // 10**6} million"
                raise HandcueError(f"{path}: its frames are damaged, or have more pixels than the limit of {limit}")
            check_pixels(path, (stream.codec_context.width, stream.codec_context.height), MAX_FRAME_PIXELS)
            stream.codec_context.options = dict(PIXEL_LIMIT)  # later frames may be larger than the header says
            yield container, stream
    except av.FFmpegError as error:
        raise _not_video(path) from error


def _not_video(path: Path) -> HandcueError:
    return HandcueError(f"{path}: not a video or picture that can be decoded (damaged, cut off, or another format)")


class _Length:
    """Compares how far all tracks reach, sound included, with the length that the file states."""

    def __init__(self, container: InputContainer, stream: av.VideoStream) -> None:
        kind = container.format.name.partition(",")[0]
        self._is_stated = kind in LENGTH_STATED
        self._start = (container.start_time or 0) / av.time_base if kind == "mov" else 0
        self._stated = (container.duration or 0) / av.time_base
        if kind == "avi" and stream.time_base:  # FFmpeg shortens its duration to fit what is left of the file
            self._stated = float(stream.frames * stream.time_base) if stream.frames < AVI_UNKNOWN_FRAMES else 0
        self._reached = self._step = 0.0
        self._ends_inside_packet = False

    def add(self, packet: av.Packet) -> None:
        if (stamp := packet.dts if packet.pts is None else packet.pts) is not None and packet.time_base:
            end = float((stamp + (packet.duration or 0)) * packet.time_base) - self._start
            is_video = isinstance(packet.stream, av.VideoStream)
            if is_video and not packet.duration:  # the last frame may stay as long as any other
                self._step = max(self._step, end - self._reached)
            self._reached = max(self._reached, end)
        if packet.size:
            self._ends_inside_packet = packet.is_corrupt

    def check(self, path: Path) -> None:
        is_short = self._reached + self._step + LENGTH_SLACK_SECONDS < self._stated
        if self._is_stated and (is_short or self._ends_inside_packet):
            whole = f" of {self._stated:.1f}" * is_short
            raise HandcueError(f"{path}: the video is cut off after {self._reached:.1f}{whole} seconds")


def decoded(path: Path, container: InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
    """Every frame that can be decoded. After the last, raises HandcueError if the file is cut off or damaged."""
    length, frames, damaged = _Length(container, stream), 0, 0
    for packet in container.demux():
        length.add(packet)
        if packet.stream is stream:
            try:
                pictures = stream.decode(packet)
            except av.FFmpegError:
                damaged += frames > 0  # a recording may begin between two key frames
                continue
            frames += len(pictures)
            yield from pictures
    if not frames:
        raise _not_video(path)
    length.check(path)
    if damaged:
        raise HandcueError(f"{path}: the video is damaged: {damaged} of its frames could not be decoded")


class _Upright:
    """Converts frames to BGR, turned and mirrored as the file's display matrix asks."""

    def __init__(self, first: av.VideoFrame) -> None:
        self._reformatter = VideoReformatter()
        matrix = first.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist() if matrix else (1, 0, 0, 0, 1)
        self._is_transposed = abs(b) > abs(a)
        across, down = (c, b) if self._is_transposed else (a, d)
        self._flip = {(True, False): 1, (False, True): 0, (True, True): -1}.get((across < 0, down < 0))

    def __call__(self, frame: av.VideoFrame) -> Image:
        bgr: Image = self._reformatter.reformat(frame, format="bgr24").to_ndarray()
        bgr = cv2.transpose(bgr) if self._is_transposed else np.ascontiguousarray(bgr)
        return bgr if self._flip is None else cv2.flip(bgr, self._flip)


def video_frames(path: Path) -> Iterator[Frame]:
    with open_video(path) as (container, stream):
        stream.codec_context.thread_type = "AUTO"
        period, upright = 1 / float(stream.guessed_rate or DEFAULT_RATE), None
        for frame in decoded(path, container, stream):
            if upright is None:
                upright, start, seconds = _Upright(frame), frame.time or 0, -period
            stamp = (frame.time or 0) - start
            seconds = stamp if stamp > seconds else seconds + period  # raw streams have no times
            yield Frame(seconds, float(frame.duration * (frame.time_base or 0)), partial(upright, frame))
