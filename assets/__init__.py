"""The shipped models, the icon and the demo clip."""

from pathlib import Path

FOLDER = Path(__file__).parent
