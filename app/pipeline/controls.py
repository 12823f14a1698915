"""What the GUI thread asks of the pipeline's threads. It replaces the whole value, so they need no lock."""

from dataclasses import dataclass, field

from handcue.app.reactions.overlay import Overlay
from handcue.app.sources.source import Source
from handcue.inference import Options, Recognizer
from handcue.inference.background import Background
from handcue.inference.personalization.personalization import Personalization


@dataclass(frozen=True)
class Controls:
    source: Source | None = None
    is_playing: bool = False
    started: float = 0  # a frame that arrived earlier is from another source
    recognizer: Recognizer | None = None  # the recognition thread alone calls it; None while paused
    keeps_history: bool = False  # of ten frames a second, for captures, even while no gesture is under way
    options: Options = field(default_factory=Options)
    personalization: Personalization | None = None  # None until it is loaded, so that a corrected pose cannot fire
    output_device: str | None = None  # None for no virtual camera, and empty for the best
    is_withheld: bool = False  # the virtual camera gets black, whatever plays
    overlay: Overlay = field(default_factory=Overlay)
    blur: bool = False  # of the room, in the virtual camera and the window
    view_wh: tuple[int, int] | None = None  # None while nobody can see the window
    previews_every_frame: bool = True
    background: Background | None = None
