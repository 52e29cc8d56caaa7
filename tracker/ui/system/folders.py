"""The folders in which the editor keeps its own files."""

from pathlib import Path

import platformdirs

from tracker.system.errors import TrackerError

_APP = "tvctracker"


def config() -> Path:
    return platformdirs.user_config_path(_APP, appauthor=False)


def autosaves() -> Path:
    return platformdirs.user_state_path(_APP, appauthor=False) / "autosave"


def cache() -> Path:
    return platformdirs.user_cache_path(_APP, appauthor=False)


def working() -> Path:
    """The working folder or, if that has been deleted, the user's home."""
    try:
        return Path.cwd()
    except OSError:
        return Path.home()


def make(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TrackerError(f"{folder}: cannot make the folder: {error.strerror}") from error
    return folder
