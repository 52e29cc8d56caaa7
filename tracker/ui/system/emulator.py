"""Running the user's emulator. No shell is involved, so a file's name is only ever text."""

import os
import shlex
import subprocess
from pathlib import Path

from tracker.system.errors import TrackerError
from tracker.ui.system import folders

PLACEHOLDER = "{file}"
_LOG_TAIL = 200  # bytes in which to look for the emulator's last line


def cas_path() -> Path:
    return folders.make(folders.cache()) / "song.cas"


def arguments(command: str, file: Path) -> list[str]:
    """Quotes group words. A backslash is itself, as in a Windows path."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    lexer.whitespace += "\N{NO-BREAK SPACE}"  # as in a command copied from a web page
    try:
        words = list(lexer)
    except ValueError as error:
        raise TrackerError(f"the emulator command is not valid: {error}") from error
    if not words:
        raise TrackerError("the emulator command is empty")
    if not any(PLACEHOLDER in word for word in words):
        words.append(PLACEHOLDER)
    return [word.replace(PLACEHOLDER, str(file)) for word in words]


class Emulator:
    """It outlives the editor, so what it prints goes to a file and not down a pipe."""

    def __init__(self, command: str, file: Path) -> None:
        words, self._log = arguments(command, file), file.with_name("emulator.log")
        try:
            with self._log.open("wb") as log:
                self._process = subprocess.Popen(
                    words, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
                )
        except (OSError, ValueError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise TrackerError(f"cannot start the emulator {words[0]!r}: {reason}") from error

    @property
    def ended(self) -> bool:
        return self._process.poll() is not None

    def check(self) -> None:
        """Raise TrackerError if it ended with an error of its own, rather than by a signal."""
        if (status := self._process.returncode) > 0:
            with self._log.open("rb") as log:
                log.seek(max(log.seek(0, os.SEEK_END) - _LOG_TAIL, 0))
                lines = log.read().decode(errors="replace").strip().splitlines()
            words = f": {lines[-1]} (more in {self._log})" if lines else ""
            raise TrackerError(f"the emulator ended with status {status}{words}")
