"""Pictures as the three planes of I420, in which frames go to the virtual camera."""

import math

import cv2
import numpy as np

from handcue.inference.geometry import Image

Planes = tuple[np.ndarray, np.ndarray, np.ndarray]  # Y, and U and V at half its size

THUMBNAIL_PIXELS = 320 * 180
# BT.601 in limited range, from blue, green, red and a constant.
FROM_BGR = np.array([(25, 128.5, 65.5, 16), (112, -74.2, -37.8, 128), (-18.2, -93.8, 112, 128), (0, 0, 0, 255)]) / 255
_TO_BGR = np.linalg.inv(FROM_BGR)[:3] * (1, 1, 1, 255)


def to_bgr(yuv: np.ndarray) -> Image:
    return cv2.transform(yuv, _TO_BGR)


def halved(picture: np.ndarray) -> np.ndarray:
    height, width = picture.shape[:2]
    return cv2.resize(picture, (max(width // 2, 1), max(height // 2, 1)))  # at exactly a half, linear is the mean


def thumbnail(planes: Planes) -> np.ndarray:
    """Height x width x YUV, of about the same area for any frame."""
    height, width = planes[0].shape
    scale = math.sqrt(THUMBNAIL_PIXELS / (width * height))
    size_wh, small = (max(round(width * scale), 2), max(round(height * scale), 2)), []
    for plane in planes:
        while plane.shape[1] >= 2 * size_wh[0]:
            plane = halved(plane)
        small.append(cv2.resize(plane, size_wh))
    return cv2.merge(small)


def enlarge(small_yuv: np.ndarray, planes: Planes) -> None:
    """Fills the planes with a small picture."""
    for channel, plane in zip(cv2.split(small_yuv), planes, strict=True):
        cv2.resize(channel, plane.shape[::-1], plane)
