"""Writes frames to a video file, with the sound of the file that they came from."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from fractions import Fraction
from pathlib import Path

import av
import av.filter
import numpy as np
from av.container import InputContainer, OutputContainer

from handcue.inference.errors import HandcueError
from handcue.inference.io.files import replacing
from handcue.inference.io.videos import DEFAULT_RATE, open_video

_H264 = "libx264", {"crf": "20", "preset": "veryfast", "bf": "0"}, "aac"  # with B-frames, MP4 misstates uneven timing
_VP9 = "libvpx-vp9", {"crf": "28", "b": "0", "deadline": "realtime", "cpu-used": "7"}, "libopus"
CODECS = {".mp4": _H264, ".mov": _H264, ".mkv": _H264, ".webm": _VP9}  # the picture's, its options, and the sound's
TICK = Fraction(1, 90_000)  # of the picture's clock, in seconds
SAMPLE_RATE = 48_000
BT601, LIMITED_RANGE = 6, 1  # FFmpeg's numbers. Without them, players take a large picture for BT.709


def _sound(source: InputContainer, start_seconds: float) -> Iterator[av.AudioFrame]:
    """The first track in stereo, timed from the first picture. Gaps and damaged parts are silence."""
    graph, stream = None, source.streams.audio[0]
    for packet in source.demux(stream):
        try:
            frames = stream.decode(packet)
        except av.FFmpegError:
            continue
        for frame in frames:
            if graph is None:
                graph = av.filter.Graph()
                graph.link_nodes(
                    graph.add_abuffer(template=stream),
                    graph.add("asetpts", f"PTS-({start_seconds:.6f})/TB"),
                    graph.add("aresample", f"{SAMPLE_RATE}:async=1:first_pts=0"),
                    graph.add("aformat", "sample_fmts=fltp:channel_layouts=stereo"),
                    graph.add("abuffersink"),
                ).configure()
            graph.push(frame)
            yield from _pulled(graph)
    if graph:
        graph.push(None)
        yield from _pulled(graph)


def _pulled(graph: av.filter.Graph) -> Iterator[av.AudioFrame]:
    with suppress(av.BlockingIOError, av.EOFError):
        while isinstance(frame := graph.pull(), av.AudioFrame):
            yield frame


class VideoWriter:
    def __init__(
        self, file: OutputContainer, suffix: str, rate: Fraction, sound: Iterator[av.AudioFrame] | None
    ) -> None:
        picture_codec, options, sound_codec = CODECS[suffix]
        self._file, self._sound, self._sound_seconds = file, sound, 0.0
        self._video = file.add_stream(picture_codec, rate, dict(options))
        self._audio = file.add_stream(sound_codec, SAMPLE_RATE, layout="stereo") if sound else None
        self._durations: dict[int, int] = {}  # by time stamp, of the frames that the encoder still holds
        self._last_stamp = -1

    def write(self, i420: np.ndarray, size_wh: tuple[int, int], seconds: float, duration: float) -> None:
        """`size_wh` is the video's. Where a side of it is odd, the picture has one more row or column."""
        assert isinstance(self._video, av.VideoStream)
        frame, context = av.VideoFrame.from_ndarray(i420, "yuv420p"), self._video.codec_context
        if (frame.width, frame.height) != size_wh:  # H.264 needs full colour for that
            planes = frame.reformat(format="yuv444p").to_ndarray()[:, : size_wh[1], : size_wh[0]]
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(planes, np.uint8), "yuv444p")
        if self._last_stamp < 0:
            context.width, context.height, context.pix_fmt, context.time_base = *size_wh, frame.format.name, TICK
            context.colorspace, context.color_range = BT601, LIMITED_RANGE
        frame.pts = self._last_stamp = max(round(seconds / TICK), self._last_stamp + 1)
        frame.time_base, self._durations[frame.pts] = TICK, round(duration / TICK)
        self._encode(frame)
        self._add_sound(seconds)

    def finish(self) -> None:
        self._encode(None)
        self._add_sound(float("inf"))
        if isinstance(self._audio, av.AudioStream):
            self._file.mux(self._audio.encode(None))

    def _encode(self, frame: av.VideoFrame | None) -> None:
        assert isinstance(self._video, av.VideoStream)
        for packet in self._video.encode(frame):
            packet.duration = self._durations.pop(packet.pts or 0, 0)
            self._file.mux(packet)

    def _add_sound(self, until_seconds: float) -> None:
        while self._sound and self._sound_seconds <= until_seconds and (frame := next(self._sound, None)):
            assert isinstance(self._audio, av.AudioStream)
            self._sound_seconds = frame.time or 0
            self._file.mux(self._audio.encode(frame))


@contextmanager
def writing(path: Path, source: Path | None) -> Iterator[VideoWriter]:
    """The file appears only once it is whole. `source` is the video whose rate and sound it takes."""
    if (suffix := path.suffix.lower()) not in CODECS:
        raise HandcueError(f"{path}: its name must end in one of {', '.join(CODECS)}")
    with ExitStack() as stack:
        rate, sound = Fraction(DEFAULT_RATE), None
        if source:
            container, video = stack.enter_context(open_video(source))
            rate = video.guessed_rate or rate
            if container.streams.audio:
                if container.streams.audio[0].codec_context is None:
                    raise HandcueError(f"{source}: its sound is in a format that cannot be decoded")
                sound = _sound(container, float((video.start_time or 0) * (video.time_base or 0)))
        try:
            with replacing(path) as aside, av.open(f"file:{aside}", "w") as file:
                yield (writer := VideoWriter(file, suffix, rate, sound))
                writer.finish()
        except av.FFmpegError as error:
            raise HandcueError(f"{path}: could not be written: {error.strerror}") from error
