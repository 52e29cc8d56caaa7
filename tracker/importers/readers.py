"""Tells the source formats apart by their content."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Protocol

from tracker.importers.archives import unpacked
from tracker.importers.formats.midi import midi_reader as midi
from tracker.importers.formats.mod import mod_reader as mod
from tracker.importers.formats.psg import ay, vgm, ym
from tracker.importers.formats.sid import psid, sid2midi, siddump
from tracker.importers.options import ReadOptions
from tracker.importers.score import Score
from tracker.importers.subtunes import Subtunes
from tracker.system.errors import TrackerError, located, option
from tracker.system.files import read_limited
from tracker.system.progress import Progress


class Reader(Protocol):
    """A module under `formats`. The Score that it gives declares the format's traits."""

    @property
    def OPTIONS(self) -> tuple[str, ...]:
        """Which of `subtune`, `rate` and `ntsc` apply to the format."""

    def recognises(self, data: bytes) -> bool: ...

    def read(
        self, data: bytes, options: ReadOptions, progress: Progress | None = None
    ) -> Score: ...


MAX_SOURCE_BYTES = 100_000_000
_ROUNDING = 1e-6  # seconds
# Some modules have no signature, and take a child process to tell, so they are asked last.
_READERS: tuple[Reader, ...] = (midi, psid, vgm, ay, ym, sid2midi, siddump, mod)
_SUBTUNES: dict[Reader, Callable[[bytes, ReadOptions], Subtunes]] = {
    psid: psid.subtunes,
    ay: ay.subtunes,
    mod: mod.subtunes,
}
# What programs write when their user has given no title.
_NO_TITLE = re.compile(
    r"(<\?>|(untitled|unnamed|no ?name|new song|(conductor|control|tempo) ?track|track|seq(uence)?)"
    r"[ _-]*[0-9]*)?",
    re.IGNORECASE,
)
_OTHER_FORMATS = {
    (b"Rar!", b"7z\xbc\xaf"): "this is an archive; unpack it first",
    (b"RIFF", b"ID3", b"OggS", b"fLaC"): "this is recorded sound, which has no notes to import",
    (b"\xff\xfe", b"\xfe\xff"): "this UTF-16 text is not from SID2MIDI or siddump",
    (b"format =",): "this is a song already; open it with 'tvctracker SONG'",
}


class Source(NamedTuple):
    """A file of a known format, unpacked."""

    name: str  # stands in for a title
    data: bytes
    reader: Reader

    def subtunes(self, options: ReadOptions) -> Subtunes:
        listing = _SUBTUNES.get(self.reader)
        return listing(self.data, options) if listing else Subtunes()

    def read(self, options: ReadOptions, progress: Progress | None = None) -> Score:
        score = self.reader.read(self.data, options, progress)
        if options.seconds is not None and score.duration > options.seconds - _ROUNDING:
            score = score.without_loop_search()
        title = self.name if _NO_TITLE.fullmatch(score.title.strip()) else score.title
        ignored = [
            f"{option(name)} does not apply to a {score.kind} file, and was ignored"
            for name in _given(options)
            if name not in self.reader.OPTIONS
        ]
        return replace(score, title=title, warnings=(*score.warnings, *ignored))


def open_source(path: Path) -> Source:
    data = read_limited(path, MAX_SOURCE_BYTES)
    with located(path):
        inner_name, data = unpacked(data, lambda content: _reader(content) is not None)
        if not (reader := _reader(data)):
            raise TrackerError(_refusal(data))
    name = inner_name or (path.stem if path.suffix.lower() == ".gz" else path.name)
    return Source(PurePosixPath(name).stem, data, reader)


def read_score(
    path: Path,
    options: ReadOptions | None = None,
    progress: Progress | None = None,
) -> Score:
    source = open_source(path)
    with located(path):
        return source.read(options or ReadOptions(), progress)


def _reader(data: bytes) -> Reader | None:
    return next((reader for reader in _READERS if reader.recognises(data)), None)


def unused_options(path: Path) -> tuple[str, ...]:
    """Those that only other formats have."""
    own = open_source(path).reader.OPTIONS
    return tuple(name for reader in _READERS for name in reader.OPTIONS if name not in own)


def _given(options: ReadOptions) -> list[str]:
    """The options that are set, of those that only some formats have."""
    given = {"subtune": (options.subtune or 1) > 1, "rate": options.rate, "ntsc": options.ntsc}
    return [name for name, value in given.items() if value]


def _refusal(data: bytes) -> str:
    if not data.strip():
        return "the file is empty"
    known = (text for starts, text in _OTHER_FORMATS.items() if data.startswith(starts))
    return next(
        known, "this is not a MIDI, PSID, VGM, YM or AY file, a module, or SID2MIDI or siddump text"
    )
