"""The songs that come with the package. `demo:NAME` stands for one wherever a song is named."""

import os
import tomllib
from importlib import resources
from pathlib import Path

from tracker.system.errors import TrackerError
from tracker.system.outputs import SONG_ENDING

PREFIX = "demo:"


def demo_paths() -> dict[str, Path]:
    folder = Path(str(resources.files("tracker.songs")))
    return {path.stem: path for path in sorted(folder.glob(f"*{SONG_ENDING}"))}


def title(demo: Path) -> str:
    """Without loading the song, which is too slow for a list."""
    lines = demo.read_text(encoding="utf-8").splitlines()
    return str(tomllib.loads(next(line for line in lines if line.startswith("title")))["title"])


def is_demo(path: Path) -> bool:
    """A demo belongs to the installation, so a changed one is saved elsewhere."""
    return os.path.realpath(path) in {os.path.realpath(demo) for demo in demo_paths().values()}


def refuse_demo(path: Path) -> None:
    if is_demo(locate(path)):
        raise TrackerError(
            f"{path}: a demo cannot be changed; copy it first. 'tvctracker songs' shows how"
        )


def locate(path: Path) -> Path:
    if not str(path).startswith(PREFIX):
        return path
    name, demos = str(path).removeprefix(PREFIX), demo_paths()
    if name not in demos:
        raise TrackerError(f"there is no demo {name!r}; the demos are {', '.join(demos)}")
    return demos[name]
