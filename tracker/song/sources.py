"""The paths of tunes' source files: relative in a song file, absolute in memory.

So a song can be saved anywhere, and a tune can move to another song, with no path to correct.
A song file is shared, so it names no folder outside its project: of a source out there it keeps
only the name, and the user's state folder keeps the place.
"""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from tracker.song import source_places
from tracker.song.model import Song, SourceLink

_PROJECT_MARKS = (".git", ".hg", ".svn")


def with_absolute_sources(song: Song, song_file: Path) -> Song:
    """The song as it was just read from `song_file`. No link is followed, and no source read."""

    def absolute(link: SourceLink) -> str:
        path = _from_folder(song_file.resolve().parent, link.path)
        if PureWindowsPath(link.path).name != link.path:
            return path
        key = path if os.path.lexists(path) else link.path
        return source_places.recall(key, link.checksum) or path

    return _with_paths(song, absolute)


def with_relative_sources(song: Song, song_file: Path) -> Song:
    """The song as it is to be written to `song_file`. Places that it leaves out are remembered."""

    def relative(link: SourceLink) -> str:
        folder = song_file.resolve().parent
        path = _from_folder(folder, link.path)
        if _is_in_project(Path(path), folder):
            source_places.forget(path, link.checksum)
            return os.path.relpath(path, folder)
        name = PureWindowsPath(path).name
        source_places.remember(name, link.checksum, path)
        if os.path.lexists(namesake := _from_folder(folder, name)):
            source_places.remember(namesake, link.checksum, path)
        return name

    return _with_paths(song, relative)


def link_path(file: Path) -> str:
    """What a SourceLink in memory holds for a file."""
    return (file.parent.resolve() / file.name).as_posix()


def _from_folder(folder: Path, path: str) -> str:
    path = path.replace("\\", "/")
    if os.name != "nt" and PureWindowsPath(path).drive:  # it means nothing here
        return path
    return Path(os.path.normpath(folder / path)).as_posix()


def _is_in_project(source: Path, folder: Path) -> bool:
    """A project is the checkout that holds the song, or else the song's folder."""
    if folder.is_relative_to(source.parent):  # "../tune.mid" names no folder
        return source.is_absolute()
    home = Path(os.path.realpath(os.path.expanduser("~")))  # noqa: PTH111 (Path.home may raise)
    if source.is_relative_to(home) and not folder.is_relative_to(home):
        return False
    checkouts = (
        each
        for each in (folder, *folder.parents)
        if not home.is_relative_to(each)
        and any(os.path.lexists(each / mark) for mark in _PROJECT_MARKS)
    )
    return source.is_relative_to(next(checkouts, folder))


def _with_paths(song: Song, change: Callable[[SourceLink], str]) -> Song:
    if not any(tune.source for tune in song.tunes):
        return song
    tunes = (
        replace(tune, source=replace(link, path=Path(change(link)).as_posix()))
        if (link := tune.source)
        else tune
        for tune in song.tunes
    )
    return replace(song, tunes=tuple(tunes))
