"""What a reaction looks like, and how it is drawn."""

import os

os.environ.setdefault("QT_NO_GUI_THREADPOOL", "1")  # Qt would spread each fill over threads, for a sixth more CPU
