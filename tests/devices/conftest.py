"""Real Linux video devices. These tests load kernel modules, so they are for a virtual machine: see docs/cameras.md."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def plug():
    """Loads a kernel module, and unloads it after the test."""
    folder = Path(os.environ.get("MODULES", "missing"))
    if sys.platform != "linux" or not (folder / "v4l2loopback.ko").exists() or os.geteuid():
        pytest.skip("no video devices: as root, set MODULES to a folder with v4l2loopback.ko and vivid.ko")

    def unload():
        for name in ("v4l2loopback", "vivid"):
            if Path("/sys/module", name).exists():
                subprocess.run(["rmmod", name], check=True)

    unload()
    yield lambda name, options: subprocess.run(["insmod", folder / f"{name}.ko", options], check=True)
    unload()
