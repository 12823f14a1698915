"""Build hook: an editable install gets a `handcue` folder of links, which editors, mypy and import-linter follow."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class EditableLinks(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            return
        for source, target in self.build_config.sources.items():
            link = Path(self.root, self.build_config.dev_mode_dirs[0], target)
            link.parent.mkdir(parents=True, exist_ok=True)
            if link.exists():
                continue
            if sys.platform == "win32":  # a junction, since a symbolic link needs extra rights
                subprocess.run(["cmd", "/c", "mklink", "/J", link, Path(self.root, source)], check=True)
            else:
                link.symlink_to(Path("..", "..", source))
