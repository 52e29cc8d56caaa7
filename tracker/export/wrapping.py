"""Putting someone's own program, and the files that it loads, on a medium."""

import re
from collections.abc import Sequence
from pathlib import Path

from tracker.export.basic import read_game
from tracker.export.export_options import FORMATS, ExportOptions, Format
from tracker.export.loadable import Stored, load_name, medium
from tracker.export.media.basic_program import LAUNCHER, starts_with_usr
from tracker.export.media.cas import program_body, starts_itself
from tracker.export.media.tvc_text import name_from
from tracker.export.option_rules import check_paths
from tracker.export.size_limits import PROGRAM_LIMITS
from tracker.system.errors import TrackerError, located
from tracker.system.files import read_limited
from tracker.system.outputs import file_lock, write_outputs

_LARGEST_FILE = 0xFFFF - 0x100  # a tape block counts its sectors in one byte
_NOT_BINARIES = (".asm", ".c", ".dsk", ".tvcsong", ".wav")
_TEXT = rb"[\t-\r -~]+"


def wrap(
    program: Path, others: Sequence[Path], path: Path, options: ExportOptions
) -> tuple[int, str | None, tuple[str, ...]]:
    """Write the medium, and return its size, the name for LOAD and any warnings."""
    endings = {each.suffix: each for each in Format if each.runnable}
    kind = options.format or endings.get(path.suffix.lower())
    if kind is None or not kind.runnable:
        raise TrackerError(f"{path}: end the name in .cas or .dsk, or in .wav for a tape")
    if others and kind is Format.CAS:
        raise TrackerError(f"{path}: a .cas holds one file; several need a disk or a tape")
    check_paths([path], kind, options)
    with located(path):
        name = load_name(path, kind, options)
    bodies = {name or "": _program(program, options)}
    for other in others:
        stored = name_from(other.stem, FORMATS[kind].name_length)
        if stored in bodies:
            raise TrackerError(f"{other}: two files would have the name {stored} on the TVC")
        bodies[stored] = _saved(other) or Stored(_content(other), autostart=False)
    with file_lock(path, wanted=kind is Format.DSK):
        new = medium(path, kind, bodies, options.disk)
        warnings = write_outputs([(path, new.content)], updated=[path] * new.updated)
    return len(new.content), name, new.warnings + warnings


def _content(path: Path) -> bytes:
    if not (content := read_limited(path, _LARGEST_FILE)):
        raise TrackerError(f"{path}: the file is empty")
    return content


def _saved(path: Path) -> Stored | None:
    """A finished .cas, which already has the header that all other files are given."""
    if path.suffix.lower() != Format.CAS.suffix:
        return None
    cas = _content(path)
    with located(path):
        stored = Stored(program_body(cas), starts_itself(cas))
        if not stored.body:
            raise TrackerError("the file is empty but for its header")
    return stored


def _unsaved(path: Path, rom: str) -> Stored:
    if path.suffix.lower() in (".bas", ".txt"):
        return Stored(read_game(path, rom).body)
    if path.suffix.lower() in _NOT_BINARIES or re.fullmatch(_TEXT, code := _content(path)):
        raise TrackerError(
            f"{path}: give the program as a .cas, a .bas listing or a plain binary built for $1A03"
        )
    return Stored(code if starts_with_usr(code) else LAUNCHER + code)


def _program(path: Path, options: ExportOptions) -> Stored:
    stored = _saved(path) or _unsaved(path, options.rom)
    if (over := len(stored.body) - PROGRAM_LIMITS[options.memory, options.rom]) > 0:
        raise TrackerError(
            f"{path}: too large for a {options.memory}K TVC with ROM {options.rom}"
            f" by {over:,} bytes"
        )
    return stored
