"""The classical baselines of the HaCk paper's Table 4: hand-made features and a linear classifier."""

import cv2
import numpy as np
from mahotas.features import zernike_moments
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from handcue.inference.geometry import Image
from handcue.training.studies.hack.silhouettes import Masks

_GABOR_BANK = [
    cv2.getGaborKernel((11, 11), 0.56 * wavelength, angle, wavelength, 0.5)
    for wavelength in (3, 6)
    for angle in np.arange(4) * np.pi / 4
]


def _hu(mask: Image) -> np.ndarray:
    return np.log(np.abs(cv2.HuMoments(cv2.moments(mask / 255))[:, 0]) + 1e-30)


def _zernike(mask: Image) -> np.ndarray:
    return zernike_moments(mask, radius=0.6 * len(mask), degree=10)


def _gabor(mask: Image) -> np.ndarray:
    """Each filter's mean strength in each cell of a 4 x 4 grid."""
    small = cv2.resize(mask, (32, 32), interpolation=cv2.INTER_AREA)
    strengths = np.abs([cv2.filter2D(small, cv2.CV_32F, kernel) for kernel in _GABOR_BANK])
    return strengths.reshape(-1, 4, 8, 4, 8).mean((2, 4)).ravel()


def features(masks: Masks) -> dict[str, np.ndarray]:
    """By the name of each baseline, a row for each mask."""
    hu, zernike, gabor = (np.array(list(map(feature, masks.images))) for feature in (_hu, _zernike, _gabor))
    return {
        "Hu moments (HU)": hu,
        "Zernike moments (ZM)": zernike,
        "Gabor features (GB)": gabor,
        "Gabor and Zernike (GB-ZM)": np.hstack([gabor, zernike]),
        "Gabor and Hu (GB-HU)": np.hstack([gabor, hu]),
    }


def classify(rows: np.ndarray, classes: np.ndarray, is_test: np.ndarray) -> np.ndarray:
    """The classes of the test rows, learned from the others."""
    linear = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    return linear.fit(rows[~is_test], classes[~is_test]).predict(rows[is_test])
