"""Every constant of recognition, with its unit and its reason.

A "hand size" or "head size" is the longer side of its box. Levels are of 255.
"""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Stream:
    gap_seconds: float = 0.1  # between the frames that are looked at; the networks are trained on this spacing
    slack_seconds: float = 0.035  # a camera's frames come unevenly, so one may be this early
    max_gap_seconds: float = 0.6  # frames further apart say nothing of what happened between them
    wrong_unit_gap: float = 4  # times that step by this much or more, for ten frames, are not in seconds


@dataclass(frozen=True)
class Gate:
    """When and where the finder runs."""

    grid_wh: tuple[int, int] = (64, 40)  # cells; coarse enough to average out sensor noise
    changed_levels: int = 16  # a cell that differs by more has changed
    new_levels: int = 32  # a cell this unlike all its earlier neighbours shows something new, not something that sways
    new_cells: int = 6  # about the smallest hand that enters
    margin_cells: int = 5  # around a change, so that the finder sees a whole hand
    search_seconds: tuple[float, ...] = (0.2, 0.3, 0.5)  # between searches, with no known hand, one, and more
    sway_seconds: float = 1.0  # the same, while things only sway in place, as a talking head does
    whole_seconds: float = 3  # between searches of the whole frame, for a hand that was missed and then kept still


@dataclass(frozen=True)
class Finding:
    """Pixels are those of the finder's input."""

    min_confidence: float = 0.15  # weaker peaks are noise
    sure_confidence: float = 0.35  # a weaker peak is not given to the tracker
    head_confidence: float = 0.45  # a weaker peak is no head
    large_hand_px: int = 150  # a larger hand is found at half the zoom
    small_head_px: int = 22  # a hand is about a head's size, and a smaller one is found only by zooming in
    region_px: int = 112  # square root of the most pixels spent on a region; a large change means a near, large hand
    max_side_px: int = 768  # for very wide or tall frames


@dataclass(frozen=True)
class Tracking:
    max_hands: int = 8  # four people's
    min_hand_px: int = 22  # the networks were trained on no smaller hands; one of half this size is not tracked
    converged: float = 0.3  # hand sizes; a box that the tracker moved less needs no further pass
    surely_no_hand: float = 0.9  # probability at which a box is given up without a further pass
    same_overlap: float = 0.55  # share of the smaller box, from which two boxes show one thing
    same_distance: float = 2  # its own sizes, within which a hand or a head that is found again is the same one
    remembered_seconds: float = 1.5  # for a hand that was lost, a wave that has paused, and the room behind an arm


@dataclass(frozen=True)
class People:
    remembered_seconds: float = 11  # a hand or a turn can hide a face for long
    nearer: float = 1.35  # times larger, for a head to take over as the nearest; else two neighbours would flicker
    other_depth: float = 1.6  # ratio of sizes, from which two heads or hands are not equally far from the camera
    shoulders_below: float = 1.2  # head sizes under the face's centre
    reach: float = 3.5  # head sizes from the shoulders, to which a hand near the lens adds its own size
    min_hand_to_head: float = 0.45  # a smaller hand lies far behind this head
    arm_to_head: tuple[float, float] = (0.15, 1.2)  # the width of a raised arm, from a thin wrist to a sleeve
    touching_overlap: float = 0.25  # share of the smaller box, from which a hand may touch a face or a hand
    lowest_raise: float = 0.25  # head sizes under the chin; 99% of the training frames' palms reach higher


@dataclass(frozen=True)
class Scenery:
    tremor: float = 0.006  # hand sizes that a living hand moves against the room, however still it is held
    most: float = 0.7  # the share of a hand, or of the room, that speaks for the whole
    same_picture: float = 0.5  # phase correlation of two frames, below which the second is a wholly new picture


@dataclass(frozen=True)
class Scoring:
    """A score is a weighted geometric mean of the networks' probabilities."""

    small_weight: float = 0.2  # of the tracker, and of the 3D-CNN
    verifier_weight: float = 0.6  # the largest network, and the only one that sees around the hand
    veto_ratio: float = 5  # a score is at most this multiple of a hardened 3D-CNN's own, so that it can veto alone
    hopeless: float = 0.02  # below this from the smaller networks, no larger one is asked
    sure: float = 0.9  # a lower score is in doubt: the verifier also sees the mirror image, and is asked again sooner
    verdict_seconds: tuple[float, float] = (0.5, 3)  # a verdict lasts this long, in doubt and if not,
    verdict_change: float = 0.6  # or until the smaller networks' probabilities have changed by this much in all
    open_palm: float = 0.3  # a hand that never looked so much like a palm does not wave, however it swings
    spot_size: float = 0.38  # hand sizes; a hand that stays within this is in one place, though it may be shaken


@dataclass(frozen=True)
class Triggering:
    emoji_seconds: float = 0.5  # for which a pose is seen before it fires
    raise_seconds: float = 0.9  # longer, as a raised hand lasts and interrupts people
    held_seconds: float = 0.2  # of those, for which the 3D-CNN finds it held. It looks 0.3 s further back
    touching_seconds: float = 0.8  # more, for a thumb or finger on the face or the other hand: it may only rest
    release_seconds: float = 0.6  # without the pose, before it can fire again
    lingering: float = 0.5  # share of the threshold from which a pose counts as seen


@dataclass(frozen=True)
class Config:
    stream: Stream = field(default_factory=Stream)
    gate: Gate = field(default_factory=Gate)
    finding: Finding = field(default_factory=Finding)
    tracking: Tracking = field(default_factory=Tracking)
    people: People = field(default_factory=People)
    scenery: Scenery = field(default_factory=Scenery)
    scoring: Scoring = field(default_factory=Scoring)
    triggering: Triggering = field(default_factory=Triggering)


CONFIG = Config()
