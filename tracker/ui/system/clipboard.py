"""The desktop's clipboard, for terminals that do not pass text on to it, such as Terminal.app."""

import os
import subprocess
import sys
from contextlib import suppress

_SECONDS = 2


def copy(text: str) -> bool:
    """Whether one of the system's tools took the text. If not, only the terminal can."""
    for command, encoding in _tools():
        with suppress(OSError, subprocess.SubprocessError):
            subprocess.run(
                command,
                input=text.encode(encoding, "replace"),
                # Not pipes: xclip and wl-copy stay behind to serve the text, and would hold them.
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"LC_ALL": "en_US.UTF-8"},  # pbcopy reads in the locale's encoding
                timeout=_SECONDS,
                check=True,
            )
            return True
    return False


def _tools() -> list[tuple[list[str], str]]:
    tools = []
    if "SSH_CONNECTION" not in os.environ:  # or it would be the far computer's clipboard
        if sys.platform == "darwin":
            tools.append((["pbcopy"], "utf-8"))
        if sys.platform == "win32":
            tools.append((["clip"], "utf-16-le"))
        if "WAYLAND_DISPLAY" in os.environ:
            tools.append((["wl-copy"], "utf-8"))
        if "DISPLAY" in os.environ:
            tools.append((["xclip", "-selection", "clipboard"], "utf-8"))
            tools.append((["xsel", "--clipboard", "--input"], "utf-8"))
    return tools
