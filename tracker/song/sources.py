"""The paths of tunes' source files: relative in a song file, absolute in memory.

So a song can be saved anywhere, and a tune can move to another song, with no path to correct.
"""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from tracker.song.model import Song


def with_absolute_sources(song: Song, song_file: Path) -> Song:
    """The song as it was just read from `song_file`."""

    def absolute(path: str) -> str:
        # No link is followed here: opening a song touches no file but its own.
        return os.path.normpath(song_file.resolve().parent / path.replace("\\", "/"))

    return _with_paths(song, absolute)


def with_relative_sources(song: Song, song_file: Path) -> Song:
    """The song as it is to be written to `song_file`."""

    def relative(path: str) -> str:
        if path.startswith("//") and os.name != "nt":  # a Windows share means nothing here
            return path
        try:
            return os.path.relpath(path, song_file.resolve().parent) if Path(path).anchor else path
        except ValueError:  # Windows has no relative path to another drive
            return path

    return _with_paths(song, relative)


def link_path(file: Path) -> str:
    """What a SourceLink in memory holds for a file."""
    return (file.parent.resolve() / file.name).as_posix()


def _with_paths(song: Song, change: Callable[[str], str]) -> Song:
    if not any(tune.source for tune in song.tunes):
        return song
    tunes = (
        replace(tune, source=replace(link, path=Path(change(link.path)).as_posix()))
        if (link := tune.source)
        else tune
        for tune in song.tunes
    )
    return replace(song, tunes=tuple(tunes))
