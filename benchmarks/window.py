"""The whole app on 720p MJPEG at 30 frames a second: CPU as a ratio to FFmpeg's decoding, delay, and memory.

Each row starts the real command, with FFmpeg playing the same file beside it. It needs Linux, ffmpeg and a display,
such as `xvfb-run -a -s "-screen 0 1400x800x24"`.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

import psutil

RATE, HALF_SECONDS, WARM_SECONDS, REPLAY_SECONDS = 30, 10, 4, 3


class Row(NamedTuple):
    is_shown: bool
    readers: int | None  # None for no virtual camera
    command: str = "resume"
    has_focus: bool = True
    effect: str = ""  # played again and again
    blur: bool = False


ROWS = {
    "Virtual camera on, window shown": Row(True, 1),
    "Virtual camera on, window shown, the meeting has the focus": Row(True, 1, has_focus=False),
    "Virtual camera on, window hidden": Row(False, 1),
    "No virtual camera, window hidden": Row(False, None),
    "Paused and hidden, with no reader": Row(False, 0, "pause"),
    "Camera off, window shown": Row(True, 0, "camera_off"),
    "Virtual camera on, window shown, lasers all the time": Row(True, 1, effect="lasers"),
    "Virtual camera on, window shown, blur, and lasers all the time": Row(True, 1, effect="lasers", blur=True),
}


class StandInCamera:
    """Has the kernel copy each frame, as a write to a loopback device does."""

    name = "Benchmark"

    def __init__(self, size_wh: tuple[int, int], readers: int | None) -> None:
        self.size_wh, self._readers, self._file = size_wh, readers, os.memfd_create("frame")

    def send(self, i420) -> None:
        os.pwrite(self._file, i420, 0)

    def count_readers(self) -> int | None:
        return self._readers

    def close(self) -> None:
        os.close(self._file)


def run_app(row: Row, clip: str, seconds: float) -> None:
    """The measured process. It prints a reading after warming up, and then one every `seconds`."""
    import handcue.app  # noqa: F401 - first, as in the command

    # isort: split
    from PySide6.QtCore import Qt, QTimer

    from handcue.app.cli.main import main
    from handcue.app.outputs import broadcast
    from handcue.app.session import Session
    from handcue.inference import Box, Reaction, Result

    init, start, send = Session.__init__, Session.start, broadcast.Broadcast.send
    delays, shown, reactions, last = [], [], [], [None]

    def timed_send(self, device, frame, *rest) -> None:
        send(self, device, frame, *rest)
        if frame and frame.seconds != last[0]:
            last[0] = frame.seconds
            delays.append(time.monotonic() - frame.seconds)

    def report() -> None:
        reading = {"cpu": time.process_time(), "sent": len(delays), "shown": len(shown), "reactions": len(reactions)}
        print(json.dumps(reading | {"delay": sorted(delays or [0])[len(delays) * 99 // 100]}), flush=True)
        for events in (delays, shown, reactions):
            events.clear()
        timer.start(round(seconds * 1000))

    def play_effect(session: Session) -> None:
        rock = Reaction("rock", "🤘", 1, now := time.monotonic(), Box(0, 0, 1, 1))
        session.reactions.take(Result(reactions=(rock,)), (4, 4), now)

    def welcomed_init(session: Session, *arguments) -> None:
        """Before the window is made, or it would show the first-start guide."""
        init(session, *arguments)
        session.settings.change(welcomed=True)

    def watched_start(session: Session, in_background: bool) -> None:
        session.settings.change(virtual_camera=row.readers is not None, blur=row.blur)
        session.pipeline.preview_ready.connect(lambda: shown.append(None))
        session.reactions.sent.connect(lambda _: reactions.append(None))
        set_view = session.pipeline.set_view  # with no window manager, the focus cannot be given away
        session.pipeline.set_view = lambda view_wh, *_, **__: set_view(view_wh, row.has_focus)
        start(session, in_background)
        getattr(session.commands, row.command)()
        timer.start(WARM_SECONDS * 1000)
        if row.effect:
            session.settings.change(effects={"rock": row.effect})
            replay.timeout.connect(partial(play_effect, session))
            replay.start(REPLAY_SECONDS * 1000)

    timer, replay = QTimer(timerType=Qt.TimerType.PreciseTimer), QTimer()
    timer.timeout.connect(report)
    Session.__init__, Session.start, broadcast.Broadcast.send = welcomed_init, watched_start, timed_send
    broadcast.open_virtual_camera = lambda _, size_wh: StandInCamera(size_wh, row.readers)
    main(["--source", clip, *(() if row.is_shown else ["--background"])])


def make_clip(talk: Path, gesture: Path, lines: int, path: Path) -> None:
    """Half talk and half a held gesture, in 4:2:2 as webcams send it."""
    inputs = [word for clip in (talk, gesture) for word in ("-stream_loop", "-1", "-t", str(HALF_SECONDS), "-i", clip)]
    size = f"{lines * 16 // 9}:{lines}"
    fit = f"fps={RATE},scale={size}:force_original_aspect_ratio=increase,crop={size},setsar=1"
    graph = f"[0:v]{fit}[talk];[1:v]{fit}[gesture];[talk][gesture]concat"
    encoding = ["-an", "-c:v", "mjpeg", "-q:v", "3", "-pix_fmt", "yuvj422p"]
    subprocess.run(["ffmpeg", "-v", "error", *inputs, "-filter_complex", graph, *encoding, path], check=True)


def measure(name: str, clip: Path, rounds: int) -> None:
    seconds = 2 * HALF_SECONDS
    decode = ["ffmpeg", "-v", "error", "-nostdin", "-threads", "1", "-re", "-stream_loop", "-1", "-i", clip]
    with (
        tempfile.TemporaryDirectory() as home,
        psutil.Popen([*decode, "-f", "null", "-"]) as ffmpeg,
        psutil.Popen(
            [sys.executable, __file__, "--app", name, clip, str(seconds)],
            stdout=subprocess.PIPE,
            env=os.environ | {"HANDCUE_HOME": home},
        ) as app,
    ):
        try:
            readings = ((json.loads(line), sum(ffmpeg.cpu_times()[:2])) for line in app.stdout)
            before, decoding_before = next(readings)
            for _, (now, decoding) in zip(range(rounds), readings, strict=False):
                ours, theirs = (now["cpu"] - before["cpu"]) / seconds, (decoding - decoding_before) / seconds
                before, decoding_before, memory = now, decoding, app.memory_info()
                print(
                    f"{name}: {ours / theirs:.2f}× ({ours:.2%} of a core, FFmpeg {theirs:.1%}); "
                    f"of {seconds * RATE} frames {now['sent']} sent and {now['shown']} shown; "
                    f"99% sent within {now['delay'] * 1000:.1f} ms; {now['reactions']} reactions; "
                    f"{memory.rss / 1e6:.0f} MB, {(memory.rss - memory.shared) / 1e6:.0f} without libraries",
                    flush=True,
                )
        finally:
            app.terminate()
            ffmpeg.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("talk", type=Path, help="a video of someone talking")
    parser.add_argument("gesture", type=Path, help="a video of a held gesture")
    parser.add_argument("--rows", type=int, nargs="+", default=range(1, len(ROWS) + 1), help="which to run, from 1")
    parser.add_argument("--lines", type=int, default=720, help="the picture's height")
    parser.add_argument("--rounds", type=int, default=1, help="of 20 s for each row; 180 watch the memory for an hour")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        make_clip(args.talk, args.gesture, args.lines, clip := Path(folder, "clip.avi"))
        for number in args.rows:
            measure(list(ROWS)[number - 1], clip, args.rounds)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--app"]:
        run_app(ROWS[sys.argv[2]], sys.argv[3], float(sys.argv[4]))
    else:
        main()
