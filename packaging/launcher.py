"""Where a bundle starts."""

import multiprocessing
import os
import sys
from pathlib import Path

if __name__ == "__main__":
    multiprocessing.freeze_support()  # the virtual camera's process starts here too, and goes no further

    if sys.platform == "linux":  # programs that Handcue opens must not get the bundle's libraries
        os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
    if sys.platform == "darwin":
        os.environ["QT_PLUGIN_PATH"] = str(Path(__file__).parent / "PySide6" / "Qt" / "plugins")
    if sys.stdout is None:  # on Windows, with no console
        sys.stdout = sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115

    from handcue.app.cli.main import main

    sys.exit(main())
