"""Putting someone's own machine code, and the files that it loads, on a medium."""

from collections.abc import Sequence
from pathlib import Path

from tracker.errors import TrackerError, located, option
from tracker.export.fit import PROGRAM_LIMITS
from tracker.export.loadable import load_name, medium
from tracker.export.media.basic_program import LAUNCHER, starts_with_usr
from tracker.export.media.text import name_from
from tracker.export.option_rules import check_paths
from tracker.export.options import FORMATS, ExportOptions, Format
from tracker.files import read_limited
from tracker.outputs import taking_turns, write_outputs

_LARGEST_FILE = 0xFFFF - 0x100  # a tape block counts its sectors in one byte


def wrap(
    program: Path, others: Sequence[Path], path: Path, options: ExportOptions
) -> tuple[int, str | None, tuple[str, ...]]:
    """Write the medium, and return its size, the name for LOAD and any warnings."""
    kind = options.format or {each.suffix: each for each in (Format.CAS, Format.DSK)}.get(
        path.suffix.lower()
    )
    if kind is None or not kind.runnable:
        raise TrackerError(
            f"{path}: end the name in .cas or .dsk, or give {option('format', 'tape')}"
        )
    if others and kind is Format.CAS:
        raise TrackerError(f"{path}: a .cas holds one file; several need a disk or a tape")
    check_paths([path], kind, options)
    with located(path):
        name = load_name(path, kind, options)
    bodies = {name or "": _program_body(program, options)}
    for other in others:
        stored = name_from(other.stem, FORMATS[kind].name_length)
        if stored in bodies:
            raise TrackerError(f"{other}: two files would have the name {stored} on the TVC")
        bodies[stored] = _content(other)
    with taking_turns(path, wanted=kind is Format.DSK):
        new = medium(path, kind, bodies, options.disk)
        warnings = write_outputs([(path, new.content)], updated=[path] * new.updated)
    return len(new.content), name, new.warnings + warnings


def _content(path: Path) -> bytes:
    if not (content := read_limited(path, _LARGEST_FILE)):
        raise TrackerError(f"{path}: the file is empty")
    return content


def _program_body(path: Path, options: ExportOptions) -> bytes:
    if path.suffix.lower() in (".asm", ".c", ".cas", ".hex", ".ihx", ".tvcsong"):
        raise TrackerError(f"{path}: give the program as a plain binary, built for $1A03")
    code = _content(path)
    body = code if starts_with_usr(code) else LAUNCHER + code
    if (over := len(body) - PROGRAM_LIMITS[options.memory, options.rom]) > 0:
        raise TrackerError(
            f"{path}: too large for a {options.memory}K TVC with ROM {options.rom}"
            f" by {over:,} bytes"
        )
    return body
