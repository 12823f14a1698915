"""At what zoom the finder looks, so that it finds both a hand across the room and one that fills the picture."""

import math

from handcue.inference.config import CONFIG
from handcue.inference.geometry import Box, Image
from handcue.inference.models.finder import Finder, Found

CLOSER, FURTHER = 2, 0.5


def _is_small(head: Box, finder: Finder, frame_bgr: Image) -> bool:
    return head.side * finder.scale(frame_bgr) < CONFIG.finding.small_head_px


def _around(boxes: list[Box]) -> Box:
    left, top, right, bottom = zip(*boxes, strict=True)
    return Box(min(left), min(top), max(right), max(bottom))


def search_whole(finder: Finder, frame_bgr: Image, is_picture: bool) -> Found:
    """In a stream, a small hand with no head is found when it moves. A picture gets no second chance."""
    hands, heads = finder.find(frame_bgr)
    whole, has_detail = Box(0, 0, *frame_bgr.shape[1::-1]), finder.scale(frame_bgr) < 1
    is_sure = any(confidence >= CONFIG.finding.sure_confidence for _, confidence in hands)
    small = [head.square(2 * (CONFIG.people.reach + 0.5)) for head, _ in heads if _is_small(head, finder, frame_bgr)]
    if has_detail and (small or (is_picture and not is_sure and not heads)):
        region = _around(small or [whole]).intersection(whole)
        closer = finder.find(frame_bgr, region if min(region.width, region.height) >= 2 else whole, CLOSER)
        hands, heads = closer.hands + hands, heads + closer.heads
    if is_picture or not is_sure:
        large = CONFIG.finding.large_hand_px * FURTHER / finder.scale(frame_bgr)
        hands += [peak for peak in finder.find(frame_bgr, zoom=FURTHER).hands if peak.box.side > large]
    return Found(hands, heads)


def search_region(finder: Finder, frame_bgr: Image, region: Box, heads: list[Box]) -> tuple[Found, Box]:
    """Also gives the region, which is widened to take in the whole of the heads that moved.

    The larger it is, the nearer the hand, unless someone sits far away.
    """
    whole = Box(0, 0, *frame_bgr.shape[1::-1])
    moved = [head.square(1.5) for head in heads if head.overlap(region) > CONFIG.tracking.same_overlap]
    region = _around([region, *moved]).intersection(whole)
    affordable = CONFIG.finding.region_px / math.sqrt(region.area) / finder.scale(frame_bgr)
    needed = max((CONFIG.finding.small_head_px / head.side / finder.scale(frame_bgr) for head in heads), default=0)
    least, most = (needed, CLOSER) if needed > 1 else (FURTHER, 1 if heads else CLOSER)
    found = finder.find(frame_bgr, region, min(max(affordable, least), most))
    uncut = [head for head in found.heads if head.box.square(1.2).intersection(whole).overlap(region) > 0.99]
    return Found(found.hands, uncut), region
