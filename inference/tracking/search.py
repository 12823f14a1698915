"""At what zoom the finder looks, so that it finds both a hand across the room and one that fills the picture."""

import math

from handcue.inference.config import CONFIG
from handcue.inference.geometry import Box, Image
from handcue.inference.models.finder import Finder, Found

CLOSER, FURTHER = 2, 0.5


def _is_small(head: Box, finder: Finder, frame_bgr: Image) -> bool:
    return head.side * finder.scale(frame_bgr) < CONFIG.finding.small_head_px


def search_whole(finder: Finder, frame_bgr: Image, is_picture: bool) -> Found:
    """In a stream, a small hand with no head is found when it moves. A picture gets no second chance."""
    hands, heads = finder.find(frame_bgr)
    whole, has_detail = Box(0, 0, *frame_bgr.shape[1::-1]), finder.scale(frame_bgr) < 1
    is_sure = any(confidence >= CONFIG.finding.sure_confidence for _, confidence in hands)
    small = [head.square(2 * CONFIG.finding.arm_reach) for head, _ in heads if _is_small(head, finder, frame_bgr)]
    if has_detail and (small or (is_picture and not is_sure and not heads)):
        left, top, right, bottom = zip(*small or [whole], strict=True)
        region = Box(min(left), min(top), max(right), max(bottom)).intersection(whole)
        closer = finder.find(frame_bgr, region if min(region.width, region.height) >= 2 else whole, CLOSER)
        hands, heads = closer.hands + hands, heads + closer.heads
    if is_picture or not is_sure:
        large = CONFIG.finding.hand_px[1] * FURTHER / finder.scale(frame_bgr)
        hands += [peak for peak in finder.find(frame_bgr, zoom=FURTHER).hands if peak.box.side > large]
    return Found(hands, heads)


def search_region(finder: Finder, frame_bgr: Image, region: Box, heads: list[Box]) -> Found:
    """The larger the region that changed, the nearer the hand, unless someone sits far away."""
    affordable = CONFIG.finding.region_px / math.sqrt(region.area) / finder.scale(frame_bgr)
    is_someone_far = any(_is_small(head, finder, frame_bgr) for head in heads)
    least, most = (1, CLOSER) if is_someone_far else (FURTHER, 1 if heads else CLOSER)
    return finder.find(frame_bgr, region, min(max(affordable, least), most))
