"""Every constant of recognition, with its unit and its reason. A "hand size" is the longer side of the hand's box."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Stream:
    gap_seconds: float = 0.1  # between the frames that are looked at; the 3D-CNN is trained on this spacing
    early_share: float = 0.35  # of a gap: a camera's frames come unevenly, so one may be this early
    max_gap_seconds: float = 0.6  # frames further apart say nothing of what was held between them
    jitter_seconds: float = 0.25  # a time this far before the last is a late stamp; an earlier one starts a new stream
    quiet_score: float = 0.15  # while no hand is more like a gesture that could fire, every other look is left out
    wrong_unit_gap: float = 4  # times that step by this much or more,
    wrong_unit_frames: int = 10  # this many frames in a row, are not in seconds


@dataclass(frozen=True)
class Gate:
    """When and where the finder runs. Levels are of 255, and cells are those of the grid."""

    grid_wh: tuple[int, int] = (64, 40)  # cells; coarse enough to average out sensor noise
    changed_levels: int = 16  # a cell that differs by more has changed
    new_levels: int = 32  # a cell this unlike all its earlier neighbours shows something new, not something that sways
    new_cells: int = 6  # about the smallest hand that enters
    margin_cells: int = 5  # around a change, so that the finder sees a whole hand
    search_seconds: tuple[float, ...] = (0.2, 0.3, 0.5)  # between searches, with no known hand, one, and more
    sway_seconds: float = 1.0  # the same, while things only sway in place, as a talking head does
    watch_seconds: float = 0.2  # between looks for a change, while a hand is known
    # Between searches of the whole frame, for a hand that was missed and then kept still: with no known hand, and one.
    whole_seconds: tuple[float, float] = (3, 5)


@dataclass(frozen=True)
class Finding:
    """Pixels are those of the finder's input."""

    min_confidence: float = 0.15  # weaker peaks are noise
    sure_confidence: float = 0.35  # a weaker peak is not given to the tracker
    head_confidence: float = 0.45  # a weaker peak is no head
    max_boxes: int = 10  # of each kind; bounds the tracker's work in a cluttered frame
    hand_px: tuple[int, int] = (20, 150)  # the sizes that it finds reliably; others need another zoom
    small_head_px: int = 18  # this person's hands are too small at the usual zoom
    arm_reach: float = 4  # head sizes, to each side of a small head, that are searched again at twice the zoom
    region_px: int = 112  # square root of the most pixels spent on a region; a large change means a near, large hand
    max_side_px: int = 768  # for very wide or tall frames


@dataclass(frozen=True)
class Tracking:
    max_hands: int = 8  # four people's
    min_hand_px: int = 12  # a smaller box holds no pose
    min_hand_share: float = 0.03  # of the frame's size: 29 px in 720p
    max_passes: int = 3  # of the tracker over one box
    converged: float = 0.12  # hand sizes; a box that moved less needs no further pass
    idle_score: float = 0.1  # a known hand that is less like a gesture gets one pass, in every other frame at most
    near_shift: float = 0.35  # hand sizes; one that moved less gets one pass too, as the next frame refines it,
    surely_hand: float = 0.1  # if the probability that it is no hand is below this
    surely_no_hand: float = 0.9  # probability at which a box is given up without a further pass
    no_hand: float = 0.5  # probability at which it is given up after the last pass
    same_hand_overlap: float = 0.55  # share of the smaller box
    confirmed_overlap: float = 0.3  # with a box of the finder's; without one, the tracker has drifted to an ear
    remembered_seconds: float = 0.45  # a hand found again this soon keeps its history,
    remembered_distance: float = 1.5  # if it is within this many hand sizes
    rest_seconds: float = 0.35  # the longest that an unchanged hand goes without the tracker
    changed_levels: int = 24  # of 255, for a cell of the hand's 12 x 12 thumbnail
    changed_cells: int = 8  # fewer are noise,
    watched_cells: int = 4  # or fewer than these, for a hand that may fire or start a small wave
    trembling_cells: int = 24  # a hand that changes less than this is tracked every other frame


@dataclass(frozen=True)
class People:
    """A "head size" is the longer side of the face's box."""

    max_people: int = 4
    remembered_seconds: float = 11  # two whole searches, as a hand or a turn can hide a face
    same_head_distance: float = 1.5  # head sizes that a head moves between searches
    nearer: float = 1.35  # times larger, for a head to take over as the nearest; else two neighbours would flicker
    shoulders_below: float = 1.2  # head sizes under the face's centre
    reach: float = 3.5  # head sizes from the shoulders, to which a hand near the lens adds its own size
    hand_to_head: float = 1.3  # the usual ratio of their sizes
    min_hand_to_head: float = 0.45  # a smaller hand lies far behind this head
    far_head: float = 0.6  # of the nearest head's size: this person is nearly twice as far away,
    far_hand: float = 0.9  # if the hand is under this share of that head too, which guards against a false head
    touching_overlap: float = 0.25  # share of the smaller box, from which a hand may touch a face or a hand,
    touching_sizes: float = 1.5  # unless it is this many times larger, and so nearer the lens
    lowest_raise: float = 0.25  # head sizes under the chin; 99% of the training frames' palms reach higher
    pair_sizes: float = 1.6  # with no head in view, two hands within this ratio of sizes count as one person's


@dataclass(frozen=True)
class Scenery:
    """A hand that lies exactly where it lay in the stream's first frame is a picture or a statue."""

    patch_px: int = 48  # the hand is compared at this size
    max_shift_px: float = 0.15  # every hand in the training clips trembles more within half a second
    min_agreement: float = 0.45  # of the phase correlation; a thing that is partly hidden stays above it
    alive_seconds: float = 0.55  # a hand that was not in its first place is not compared again for this long
    certain_seconds: float = 1.5  # after this long, its place is remembered,
    wobble_px: float = 8  # and it stays scenery while the camera shakes by up to this much
    identical_levels: float = 0.08  # of 255; frames that differ less on average are one picture, not a camera's
    light_change: float = 0.3  # share of the brightness at which the first frame is taken anew, as the exposure settles
    light_seconds: float = 0.45  # between checks of that, while no hand needs comparing
    legible_gain: float = 2  # a frame that was this many times darker may have hidden a picture


@dataclass(frozen=True)
class Scoring:
    """A score is a weighted geometric mean of the networks' probabilities."""

    tracker_weight: float = 0.2
    cnn3d_weight: float = 0.2
    verifier_weight: float = 0.6  # the largest network, and the only one that sees around the hand
    veto_ratio: float = 5  # a score is at most this multiple of a hardened 3D-CNN's own, so that it can veto alone
    ok_power: float = 4  # three fingers beside a pinch score almost as high as an OK, so more is asked of it
    hopeless: float = 0.02  # below this from the smaller networks, no larger one is asked
    doubtful: tuple[float, float] = (0.15, 0.93)  # the verifier also sees the mirror image of a score between these
    palm: float = 0.5  # from this probability, a hand that sways is not given to the 3D-CNN, as it cannot be held
    fast: float = 0.09  # hand sizes between frames; the 3D-CNN's training counts 0.08 as passing, so it is not asked
    surely_held: float = 0.9  # a hand that was held so surely is not given to the 3D-CNN again,
    reading_seconds: float = 0.35  # for up to this long,
    reading_change: float = 0.2  # unless the tracker's probabilities have changed by this much in all,
    reading_distance: float = 0.05  # or it has moved by this many hand sizes
    overdue_seconds: float = 1  # longer, and wherever it drifts, for a hand that cannot fire as it is
    settled_seconds: float = 0.15  # a hand is still for this long before it is verified, which is before it can fire
    close_score: float = 0.45  # from which a doubtful hand is close to firing
    doubt_seconds: tuple[float, float] = (0.4, 1.2)  # a doubtful verdict lasts this long, if it is close and if not;
    verdict_seconds: float = 3  # a sure one lasts this long,
    verdict_change: float = 0.6  # or until the smaller networks' probabilities have changed by this much in all,
    verdict_distance: float = 0.5  # or the hand has moved by this many hand sizes
    edge: float = 0.05  # hand sizes; a little finger's knuckle this near the frame's side may hide the finger
    min_hand_px: int = 22  # the networks were trained on no smaller hands


@dataclass(frozen=True)
class Movement:
    window_seconds: float = 1.8  # two swings to and fro at an easy pace
    # A number of strokes, and their length in hand sizes: wide, or small and quick. Held palms make three at most.
    strokes: tuple[tuple[int, float], ...] = ((4, 0.18), (6, 0.05))
    min_palm: float = 0.3  # score from which a blurred hand counts as open
    palm_share: float = 0.6  # of the window's frames,
    min_palms: int = 6  # and at least this many frames
    max_rise: float = 0.6  # hand sizes; a hand that travels further up or down is signing
    sway_seconds: float = 0.75  # a palm may be starting a wave if, within this time, it makes
    sways: tuple[tuple[int, float], ...] = ((1, 0.12), (2, 0.05))  # so many strokes of this length
    spot_seconds: float = 0.65  # an emoji's pose also counts as held if, for this long,
    spot_size: float = 0.38  # it stays within this many hand sizes


@dataclass(frozen=True)
class Triggering:
    """The 3D-CNN looks 0.3 s back, so it finds a hand held that long after it came to rest."""

    emoji_seconds: tuple[float, float] = (0.5, 0.2)  # the pose is seen for the first, and found held for the second
    raise_seconds: tuple[float, float] = (0.9, 0.2)  # longer, as a raised hand lasts and interrupts people
    touching_seconds: float = 0.8  # more, for a thumb or finger on the face or the other hand: it may only rest
    sure: float = 0.9  # any other gesture waits so too, below this score
    release_seconds: float = 0.6  # without the pose, before it can fire again
    partner_seconds: float = 0.4  # how long one hand waits for the other, if that is making the same gesture
    lingering: float = 0.5  # share of the threshold from which a pose counts as seen
    slack_seconds: float = 0.025  # frames do not come exactly on time


@dataclass(frozen=True)
class Config:
    stream: Stream = field(default_factory=Stream)
    gate: Gate = field(default_factory=Gate)
    finding: Finding = field(default_factory=Finding)
    tracking: Tracking = field(default_factory=Tracking)
    people: People = field(default_factory=People)
    scenery: Scenery = field(default_factory=Scenery)
    scoring: Scoring = field(default_factory=Scoring)
    movement: Movement = field(default_factory=Movement)
    triggering: Triggering = field(default_factory=Triggering)


CONFIG = Config()
