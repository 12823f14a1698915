"""Starting at login. The system's own entry is the only record, so the switch is true whoever changed it."""

import os
import plistlib
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

from handcue import assets
from handcue.inference.io.files import write_atomically

if sys.platform == "win32":
    import winreg

NAME = "Handcue"
_RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"
_APPROVED = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"  # Task Manager's switches
_SWITCHED_OFF = re.compile(rb"^(Hidden\s*=\s*true|X-GNOME-Autostart-enabled\s*=\s*false)", re.MULTILINE)


def command() -> list[str]:
    """Starts this same install: the bundle, or the Python that runs the checkout."""
    program, bundled = Path(sys.executable), getattr(sys, "frozen", False)
    if sys.platform == "win32":  # the twin with no console
        program = program.with_name("handcue-window.exe" if bundled else "pythonw.exe")
    return [str(program), *([] if bundled else ["-m", "handcue.app"]), "--background"]


def _with_home(words: list[str]) -> list[str]:
    home = os.environ.get("HANDCUE_HOME")
    return ["/usr/bin/env", f"HANDCUE_HOME={Path(home).expanduser().absolute()}", *words] if home else words


def _escaped(value: str) -> str:
    return value.replace("\\", "\\\\").replace("\n", "\\n")


def desktop_entry(words: list[str]) -> bytes:
    """By the Desktop Entry Specification, which escapes each argument, and then the whole value."""
    quoted = ('"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%") + '"' for word in _with_home(words))
    fields = {
        "Type": "Application",
        "Name": NAME,
        "Icon": str(assets.FOLDER / "icons" / "app.svg"),
        "TryExec": words[0],  # once it is uninstalled, the entry is ignored
        "Exec": " ".join(quoted),
    }
    return os.fsencode("[Desktop Entry]\n" + "".join(f"{key}={_escaped(value)}\n" for key, value in fields.items()))


def launch_agent(words: list[str]) -> bytes:
    fields = {"Label": "handcue", "ProgramArguments": _with_home(words), "RunAtLoad": True}
    return plistlib.dumps(fields | {"ProcessType": "Interactive"})  # or macOS throttles it


def _entry_path() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library" / "LaunchAgents" / "handcue.plist"
    return platformdirs.user_config_path() / "autostart" / "handcue.desktop"


def _registry_value(key: str) -> str | bytes:
    if sys.platform == "win32":
        with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
            return winreg.QueryValueEx(opened, NAME)[0]
    return ""


def starts_at_login() -> bool:
    if sys.platform == "win32":
        approval = _registry_value(_APPROVED)
        return bool(_registry_value(_RUN)) and not (isinstance(approval, bytes) and approval[0] & 1)
    try:
        return not _SWITCHED_OFF.search(_entry_path().read_bytes())
    except OSError:
        return False


def set_start_at_login(on: bool) -> None:
    """Raises OSError if the entry cannot be changed."""
    if sys.platform == "win32":
        for key in filter(_registry_value, (_RUN, _APPROVED)):
            with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key, access=winreg.KEY_SET_VALUE) as opened:
                winreg.DeleteValue(opened, NAME)
        if on:
            with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN) as opened:
                winreg.SetValueEx(opened, NAME, 0, winreg.REG_SZ, subprocess.list2cmdline(command()))
    elif on:
        write_atomically(_entry_path(), (launch_agent if sys.platform == "darwin" else desktop_entry)(command()))
    else:
        _entry_path().unlink(missing_ok=True)
