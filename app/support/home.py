"""Where Handcue keeps what the user stores."""

import os
from collections.abc import Callable
from pathlib import Path

import platformdirs


def _folder(platform_folder: Callable[..., Path]) -> Path:
    home = os.environ.get("HANDCUE_HOME")
    return Path(home).expanduser() if home else platform_folder("handcue", appauthor=False)


def settings_path() -> Path:
    return _folder(platformdirs.user_config_path) / "settings.json"


def captures_folder() -> Path:
    return _folder(platformdirs.user_data_path) / "captures"


def cache_folder() -> Path:
    return _folder(platformdirs.user_cache_path) / "cache"
