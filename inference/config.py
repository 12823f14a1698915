"""Every constant of recognition, with its unit and its reason. A "hand size" is the longer side of the hand's box."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Stream:
    gap_seconds: float = 0.1  # between the frames that are looked at; the 3D-CNN is trained on this spacing
    early_share: float = 0.35  # of a gap: a camera's frames come unevenly, so one may be this early
    max_gap_seconds: float = 0.6  # frames further apart say nothing of what was held between them


@dataclass(frozen=True)
class Gate:
    """When and where the finder runs. Levels are of 255, and cells are those of the grid."""

    grid_wh: tuple[int, int] = (64, 40)  # cells; coarse enough to average out sensor noise
    changed_levels: int = 16  # a cell that differs by more has changed
    new_levels: int = 32  # a cell this unlike all its earlier neighbours shows something new, not something that sways
    new_cells: int = 6  # about the smallest hand that enters
    margin_cells: int = 5  # around a change, so that the finder sees a whole hand
    search_seconds: tuple[float, ...] = (0.2, 0.3, 0.8)  # between searches, by the number of known hands
    sway_seconds: float = 1.0  # the same, while things only sway in place, as a talking head does
    whole_seconds: float = 3.0  # between searches of the whole frame, for a hand that was missed and then kept still


@dataclass(frozen=True)
class Finding:
    min_confidence: float = 0.15  # weaker peaks are noise
    sure_confidence: float = 0.4  # 97% of gestures in held-back frames score at least this
    max_boxes: int = 4  # bounds the tracker's work in a cluttered frame
    region_px: int = 112  # square root of the most pixels spent on a region; a large change means a near, large hand
    max_side_px: int = 768  # of the finder's input, for very wide or tall frames


@dataclass(frozen=True)
class Tracking:
    max_hands: int = 2
    min_hand_px: int = 12  # a smaller box holds no pose
    min_hand_share: float = 0.065  # of the frame's size; all but one in 500 held-back gestures are larger
    max_passes: int = 3  # of the tracker over one box
    converged: float = 0.12  # hand sizes; a box that moved less needs no further pass
    surely_no_hand: float = 0.9  # probability at which a box is given up without a further pass
    no_hand: float = 0.5  # probability at which it is given up after the last pass
    same_hand_overlap: float = 0.55  # share of the smaller box
    confirmed_overlap: float = 0.3  # with a box of the finder's; without one, the tracker has drifted to an ear
    remembered_seconds: float = 0.35  # a hand found again this soon keeps its history,
    remembered_distance: float = 1.5  # if it is within this many hand sizes
    rest_seconds: float = 0.35  # the longest that an unchanged hand goes without the tracker
    changed_levels: int = 24  # of 255, for a cell of the hand's 12 x 12 thumbnail
    changed_cells: int = 8  # fewer are noise
    trembling_cells: int = 24  # a hand that changes less than this is tracked every other frame


@dataclass(frozen=True)
class Scoring:
    hopeless: float = 0.06  # below this probability from the tracker, no other network can save a gesture
    doubtful: tuple[float, float] = (0.3, 0.93)  # a score between these is averaged with its mirror image's
    surely_held: float = 0.9  # an unchanged hand that was held so surely is not given to the 3D-CNN again


@dataclass(frozen=True)
class Pairing:
    min_score: float = 0.1  # a weaker pose supports nothing
    resting_below: float = 0.7  # of the frame's height; a hand wholly below lies on a desk or a lap
    second_palm: float = 0.5  # score from which a second open palm counts
    palms_apart: float = 2  # hand sizes; two palms are talk, unless they leave room for a head
    two_palms_seconds: float = 1.0  # and are held this much longer


@dataclass(frozen=True)
class Waving:
    window_seconds: float = 1.4  # two swings to and fro at an easy pace
    min_strokes: int = 4
    min_stroke: float = 0.22  # hand sizes; a tremor is smaller
    min_palm: float = 0.3  # score from which a blurred hand counts as open
    palm_share: float = 0.6  # of the window's frames,
    min_palms: int = 6  # and at least this many frames
    max_rise: float = 0.6  # hand sizes; a hand that travels further up or down is signing


@dataclass(frozen=True)
class Triggering:
    hold_seconds: float = 0.5  # a pose is seen for this long,
    still_seconds: float = 0.2  # and for the end of it the 3D-CNN, which looks 0.3 s back, finds it held
    release_seconds: float = 0.6  # without the pose, before it can fire again
    partner_seconds: float = 0.4  # how long one hand waits for a second that is making the same gesture
    lingering: float = 0.5  # share of the threshold above which a pose that fired has not been released
    slack_seconds: float = 0.025  # frames do not come exactly on time


@dataclass(frozen=True)
class Config:
    stream: Stream = field(default_factory=Stream)
    gate: Gate = field(default_factory=Gate)
    finding: Finding = field(default_factory=Finding)
    tracking: Tracking = field(default_factory=Tracking)
    scoring: Scoring = field(default_factory=Scoring)
    pairing: Pairing = field(default_factory=Pairing)
    waving: Waving = field(default_factory=Waving)
    triggering: Triggering = field(default_factory=Triggering)


CONFIG = Config()
