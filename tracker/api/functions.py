"""The five functions behind the commands, as docs/reference/python.md describes them.

Each imports what it needs when it is called.
"""

import os
import warnings
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.fitting.aspects import ASPECTS
from tracker.song.model import Mix, Song
from tracker.system.errors import TrackerError, TrackerWarning, located, option
from tracker.system.option_kinds import COUNT, choice
from tracker.system.progress import Progress

if TYPE_CHECKING:
    from tracker.api.whole_import import ImportReport
    from tracker.engine.render import Rendered
    from tracker.export.formats import ExportResult

AnyPath = str | os.PathLike[str]


def load_song(path: AnyPath) -> Song:
    """Read a song file, or a demo named as "demo:first-light"."""
    from tracker.engine.timing import check_duration
    from tracker.song.demos import locate
    from tracker.song.file import load
    from tracker.song.notes import spelling_warnings

    song = load(locate(Path(path)))
    with located(path):
        check_duration(song)
    _warn(f"{path}: {each}" for each in spelling_warnings(song.file_text))
    return song


def save_song(song: Song, path: AnyPath) -> None:
    """Write a song file. Another song of that name, if it was edited, is kept as a backup."""
    from tracker.song.demos import refuse_demo
    from tracker.song.file import save

    refuse_demo(Path(path))
    _warn(save(_checked(song), Path(path), keep_edited=True))


def import_song(
    path: AnyPath,
    *,
    into: Song | AnyPath | None = None,
    max_bytes: int | str | None = None,
    keep: str | Iterable[str] = (),
    subtunes: str | Iterable[int] | None = None,
    on_report: "Callable[[ImportReport], object] | None" = None,
    progress: Progress | None = None,
    **options: object,
) -> Song:
    """Arrange a MIDI file, a module or a chip tune as a song. No file is written.

    `options` are the flags of `tvctracker import`: lead=1, bass_octave=-1, fill=False, end="1:30".
    With `into`, the result is that song with one more tune. With `max_bytes`, the new tune is
    simplified until the whole song's export fits, except for what `keep` lists, such as "drums".
    `subtunes`, such as "all" or [1, 3], imports several, with a report for each.
    """
    from tracker.api.game_set import import_set
    from tracker.api.whole_import import import_file

    budget = None if max_bytes is None else COUNT.read(max_bytes, option("max_bytes"))
    if (kept := ASPECTS.read(keep, option("keep"))) and budget is None:
        raise TrackerError(f"{option('keep')} needs {option('max_bytes')}")
    if into is not None:
        into = _checked(into) if isinstance(into, Song) else load_song(into)
    if subtunes is None:
        song, report = import_file(Path(path), options, into, budget, progress, keep=kept)
        reports = [report]
    else:
        song, reports = import_set(Path(path), subtunes, options, into, budget, progress, kept)
    for report in reports:
        _warn(report.warnings)
        if on_report:
            on_report(report)
    return song


def render_song(
    song: Song,
    path: AnyPath,
    *,
    mix: str | None = None,
    progress: Progress | None = None,
    **options: object,
) -> "Rendered":
    """Write one tune as WAV, OGG, MP3 or FLAC, as the name's ending says: one pass by default.

    `options` are the flags of `tvctracker render`: tune=1, passes=2, fade=8, track="lead".
    """
    from tracker.engine.render import write_audio
    from tracker.engine.render_options import render_options

    chosen = render_options(**options)
    rendered = write_audio(with_mix(_checked(song), mix), Path(path), chosen, progress)
    _warn(rendered.warnings)
    return rendered


def export_song(
    song: Song,
    path: AnyPath,
    *,
    mix: str | None = None,
    progress: Progress | None = None,
    **options: object,
) -> "ExportResult":
    """Write the song for the TVC, for a game or as MIDI, as the name's ending says.

    `options` are the flags of `tvctracker export`: org=0x4000, symbols="music.sym", machine="32k".
    """
    from tracker.export import formats
    from tracker.export.export_options import export_options

    chosen = export_options(**options)
    result = formats.export_song(with_mix(_checked(song), mix), Path(path), chosen, progress)
    _warn(result.warnings)
    return result


def with_mix(song: Song, mix: str | None) -> Song:
    """The song with every tune in that mixing mode, if one is given."""
    if mix is None:
        return song
    mode = choice(*Mix).read(mix, option("mix"))
    return replace(song, tunes=tuple(replace(tune, mix=mode) for tune in song.tunes))


def _checked(song: Song) -> Song:
    from tracker.engine.timing import check_duration
    from tracker.song.file import as_saved

    if not isinstance(song, Song):
        raise TypeError(f"expected a Song, as load_song gives, not {type(song).__name__}")
    song = as_saved(song)
    check_duration(song)
    return song


def _warn(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, TrackerWarning, stacklevel=3)
