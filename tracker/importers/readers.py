"""Tells the source formats apart by their content."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from tracker.importers.archives import unpacked
from tracker.importers.formats.midi import midi_reader as midi
from tracker.importers.formats.mod import mod_reader as mod
from tracker.importers.formats.psg import ay, vgm, ym
from tracker.importers.formats.sid import psid, sid2midi, siddump
from tracker.importers.options import ReadOptions
from tracker.importers.score import Progress, Score
from tracker.system.errors import TrackerError, located, option
from tracker.system.files import read_limited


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
# MOD has the weakest signature, so it is asked last.
_READERS: tuple[Reader, ...] = (midi, psid, vgm, ay, ym, sid2midi, siddump, mod)
# What programs write when their user has given no title.
_NO_TITLE = re.compile(
    r"(<\?>|(untitled|unnamed|no ?name|new song|(conductor|control|tempo) ?track|track|seq(uence)?)"
    r"[ _-]*[0-9]*)?",
    re.IGNORECASE,
)
_OTHER_FORMATS = {
    (b"PK\3\4", b"\x1f\x8b", b"Rar!", b"7z\xbc\xaf"): "this is an archive; unpack it first",
    (b"RIFF", b"ID3", b"OggS", b"fLaC"): "this is recorded sound, which has no notes to import",
    (b"\xff\xfe", b"\xfe\xff"): "this UTF-16 text is not from SID2MIDI or siddump",
    (b"format =",): "this is a song already; open it with 'tvctracker SONG'",
}


def read_score(
    path: Path,
    options: ReadOptions | None = None,
    progress: Progress | None = None,
) -> Score:
    options = options or ReadOptions()
    data = read_limited(path, MAX_SOURCE_BYTES)
    with located(path):
        _, data = unpacked(data, lambda d: any(r.recognises(d) for r in _READERS))
        for reader in _READERS:
            if reader.recognises(data):
                score = reader.read(data, options, progress)
                title = path.stem if _NO_TITLE.fullmatch(score.title.strip()) else score.title
                ignored = [
                    f"{option(name)} does not apply to a {score.kind} file, and was ignored"
                    for name in _given(options)
                    if name not in reader.OPTIONS
                ]
                return replace(score, title=title, warnings=(*score.warnings, *ignored))
        raise TrackerError(_refusal(data))


def unused_options(path: Path) -> tuple[str, ...]:
    """Those that only other formats have."""
    data = read_limited(path, MAX_SOURCE_BYTES)
    own = next((reader.OPTIONS for reader in _READERS if reader.recognises(data)), ())
    return tuple(name for reader in _READERS for name in reader.OPTIONS if name not in own)


def _given(options: ReadOptions) -> list[str]:
    """The options that are set, of those that only some formats have."""
    given = {"subtune": (options.subtune or 1) > 1, "rate": options.rate, "ntsc": options.ntsc}
    return [name for name, value in given.items() if value]


def _refusal(data: bytes) -> str:
    if not data.strip():
        return "the file is empty"
    known = (text for starts, text in _OTHER_FORMATS.items() if data.startswith(starts))
    return next(known, "this is not a MIDI, PSID or MOD file, nor SID2MIDI or siddump text")
