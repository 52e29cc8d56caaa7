"""Starting the user's emulator. No shell is involved, so a file's name is only ever text."""

import shlex
import subprocess
from pathlib import Path
from threading import Thread

import platformdirs

from tracker.errors import TrackerError

PLACEHOLDER = "{file}"


def cas_path() -> Path:
    folder = platformdirs.user_cache_path("tvctracker", appauthor=False, ensure_exists=True)
    return folder / "song.cas"


def arguments(command: str, file: Path) -> list[str]:
    """Quotes group words. A backslash is itself, as in a Windows path."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    try:
        words = list(lexer)
    except ValueError as error:
        raise TrackerError(f"the emulator command is not valid: {error}") from error
    if not words:
        raise TrackerError("the emulator command is empty")
    if not any(PLACEHOLDER in word for word in words):
        words.append(PLACEHOLDER)
    return [word.replace(PLACEHOLDER, str(file)) for word in words]


def start(command: str, file: Path) -> None:
    words, nowhere = arguments(command, file), subprocess.DEVNULL
    try:
        child = subprocess.Popen(words, stdin=nowhere, stdout=nowhere, stderr=nowhere)
    except (OSError, ValueError) as error:
        raise TrackerError(f"cannot start the emulator {words[0]!r}: {error}") from error
    Thread(target=child.wait, daemon=True).start()
