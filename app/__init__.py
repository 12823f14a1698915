"""The command line, the window, and what connects them to cameras and meetings."""

import os

# numpy and OpenCV read these as they load.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its pool of threads spins, and the matrices are small
os.environ.setdefault("OPENCV_LOG_LEVEL", "OFF")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "1")  # so that a silent camera does not hold up closing
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")  # they can take many seconds to set up
