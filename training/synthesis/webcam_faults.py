"""What light and a cheap camera do to a picture."""

import cv2
import numpy as np

from handcue.inference.geometry import Box, Image

_LEVELS = np.linspace(0, 1, 256, dtype=np.float32)[:, None]
_NOISE = np.random.default_rng(0).standard_normal((512, 512, 3), np.float32)


def relight(image: Image, rng: np.random.Generator) -> Image:
    """Exposure, contrast, white balance, shade, saturation, and the haze and silhouette of back light."""
    gain = np.exp(min(rng.normal(-0.08, 0.2), 0.2) + rng.normal(0, 0.05, 3))
    gamma, haze = np.exp(rng.normal(0, 0.25)), max(rng.normal(0, 0.06), -0.04)
    if rng.random() < 0.1:
        gain, gamma, haze = gain * rng.uniform(0.5, 1.2), rng.uniform(1.2, 2), rng.uniform(0.03, 0.25)
    elif rng.random() < 0.08:  # exposed for a dark room, so that skin burns out
        gain = gain * rng.uniform(1.15, 1.6)
    curve = (haze + (1 - haze) * gain * _LEVELS**gamma).clip(0, 1)
    image = cv2.LUT(image, (curve * 255).astype(np.uint8)[None])
    if rng.random() < 0.3:  # uneven light
        field = cv2.resize(
            (128 * np.exp(rng.normal(0, 0.25, (4, 4)))).clip(0, 255).astype(np.uint8), image.shape[1::-1]
        )
        image = cv2.multiply(image, cv2.merge([field] * 3), scale=1 / 128)
    saturation = 0 if rng.random() < 0.08 else rng.uniform(0.55, 1.5)
    colours = saturation * np.eye(3) + (1 - saturation) * np.array([[0.114, 0.587, 0.299]])
    return cv2.transform(image, colours[rng.permutation(3)] if rng.random() < 0.04 else colours)  # coloured light


def smear(image: Image, dx: float, dy: float) -> Image:
    """Motion blur along (dx, dy) pixels."""
    reach = round(max(abs(dx), abs(dy)) / 2)
    if reach == 0:
        return image
    kernel = np.zeros((2 * reach + 1, 2 * reach + 1), np.float32)
    x, y = round(dx / 2), round(dy / 2)
    cv2.line(kernel, (reach - x, reach - y), (reach + x, reach + y), (1,))
    return cv2.filter2D(image, -1, kernel / kernel.sum())


def swung(image: Image, box: Box, rng: np.random.Generator) -> Image:
    """What lies in the box moves fast, mostly sideways, as a waving hand does. The rest stays sharp."""
    angle, length = rng.normal(0, 0.45), box.side * rng.uniform(0.06, 0.28)
    mask = np.zeros(image.shape[:2], np.float32)
    cv2.ellipse(mask, (box.centre, (1.3 * box.width + length, 1.4 * box.height), 0), (1,), -1)
    cv2.blur(mask, (round(box.side / 5) + 1,) * 2, dst=mask)
    return cv2.blendLinear(smear(image, length * np.cos(angle), length * np.sin(angle)), image, mask, 1 - mask)


def degrade(image: Image, rng: np.random.Generator) -> Image:
    """Blur, sensor noise and compression."""
    if rng.random() < 0.2:
        image = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.4, 1.1))
    elif rng.random() < 0.1:
        image = smear(image, *rng.normal(0, 2, 2))
    if rng.random() < 0.4:
        height, width = image.shape[:2]
        y, x = rng.integers(512 - height), rng.integers(512 - width)
        image = cv2.addWeighted(image, 1, _NOISE[y : y + height, x : x + width], rng.uniform(1, 8), 0, dtype=cv2.CV_8U)
    if rng.random() < 0.25:
        jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(25, 85))])[1]
        image = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    return image
