"""Programs on the media that the TVC loads from: a .cas file, a tape or a disk."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import NamedTuple

from tracker.export.export_options import DEFAULTS, FORMATS, ExportOptions, Format
from tracker.export.media.cas import cas_file, program_header
from tracker.export.media.disk import Disk
from tracker.export.media.tape import tape_of
from tracker.export.media.tvc_text import checked_name, name_from
from tracker.system import own_files
from tracker.system.errors import TrackerError, located, option
from tracker.system.files import is_stream, read_limited, wrap_os_errors

_LARGEST_DISK = 3_000_000


class Medium(NamedTuple):
    content: bytes
    updated: bool = False  # whether it includes the files of the old disk
    warnings: tuple[str, ...] = ()


class Stored(NamedTuple):
    body: bytes
    autostart: bool = True


def load_name(path: Path, kind: Format, options: ExportOptions) -> str | None:
    """The name for LOAD, on the media that have names."""
    if not (length := FORMATS[kind].name_length):
        return None
    if options.name is None:
        return name_from(path.stem, length)
    return checked_name(options.name, length)


def medium(path: Path, kind: Format, programs: Mapping[str, Stored], kilobytes: int) -> Medium:
    """The new content of `path`. It has each of `programs` under its name."""
    files = [(name, *each) for name, each in programs.items()]
    if kind is Format.TAPE:
        return Medium(tape_of((name, program_header(body, run), body) for name, body, run in files))
    stored = {f"{name}.CAS": cas_file(body, run) for name, body, run in files}
    if kind is Format.DSK:
        return _disk(path, stored, kilobytes)
    [content] = stored.values()
    return Medium(content)


def _disk(path: Path, files: Mapping[str, bytes], kilobytes: int) -> Medium:
    with wrap_os_errors(path, "read"):
        readable = not is_stream(path) and path.is_file() and path.stat().st_size <= _LARGEST_DISK
        ours = readable and own_files.is_own_file(path)
    old = Disk.of(read_limited(path, _LARGEST_DISK)) if readable else None
    if old and ours and set(old.names()) <= set(files):
        old = None  # nothing on it needs keeping, so it may change its size too
    disk, warnings = old or Disk.blank(kilobytes), []
    if old and kilobytes not in (DEFAULTS.disk, old.size // 1024):
        warnings.append(
            f"{path} stays a {old.size // 1024}K disk, to keep its files;"
            f" {option('disk', f'{kilobytes}k')} is for a new one"
        )
    with located(path):
        for name, content in files.items():
            if name in disk.names() and (kept := _remove_or_back_up(disk, name, content, ours)):
                warnings.append(
                    f"{name} on {path} was changed, or not written by TVC Tracker;"
                    f" it is kept there as {kept}"
                )
        for name, content in files.items():
            disk.add(name, content)
            own_files.claim(content)
    return Medium(bytes(disk.image), old is not None, tuple(warnings))


def _remove_or_back_up(disk: Disk, name: str, new: bytes, ours: bool) -> str | None:
    """Remove our earlier file. Give anyone else's a backup name, and return that."""
    old = disk.read(name)
    if old is None:
        raise TrackerError(f"{name} is a folder on this disk; give the program another name")
    if ours or old == new or own_files.is_own(old):
        disk.remove(name)
        return None
    stem = name.partition(".")[0]
    backups = (f"{stem}.BAK" if number == 1 else f"{stem}.{number:03}" for number in count(1))
    backup = next(each for each in backups if each not in disk.names())
    disk.rename(name, backup)
    return backup
