"""Several subtunes of one file, imported as the tunes of one song."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from tracker.api.whole_import import ImportReport, add_import, check_fittable
from tracker.fitting.aspects import Aspect
from tracker.importers.arrange.instrument_choice import fewer_sounds
from tracker.importers.link import linked
from tracker.importers.options import ImportOptions, ReadOptions, split_options
from tracker.importers.pipeline import Arrangement, arrange_score
from tracker.importers.readers import open_source
from tracker.importers.report import plain_text
from tracker.importers.subtunes import ALL, subtune_numbers
from tracker.song.edits.parts import change_tune
from tracker.song.limits import MAX_INSTRUMENTS, MAX_TUNES
from tracker.song.model import Instrument, Song
from tracker.song.structure import restructure
from tracker.system.errors import TrackerError, located, option
from tracker.system.progress import Progress


def import_set(
    path: Path,
    subtunes: object,
    options: Mapping[str, object],
    into: Song | None = None,
    max_bytes: int | None = None,
    progress: Progress | None = None,
    keep: Collection[Aspect] = (),
) -> tuple[Song, list[ImportReport]]:
    """With `max_bytes`, all the tunes of the set are simplified alike, and no other."""
    reading, choices = split_options(options)
    if reading.subtune:
        raise TrackerError(f"give {option('subtune')} or {option('subtunes')}, not both")
    title, arranged, warnings = _arranged(path, subtunes, reading, choices, progress, bool(into))
    songs, merged = _sharing_instruments([each.song for each in arranged.values()], into)
    if merged:
        warnings.append(
            f"a song holds {MAX_INSTRUMENTS} instruments, so {merged} were replaced by the nearest"
        )
    song, reports, imports = into, [], dict[int, Song]()
    with located(path):
        for (number, arrangement), own in zip(arranged.items(), songs, strict=True):
            own = linked(
                arrangement._replace(song=own), path, replace(reading, subtune=number), choices
            )
            with located(f"subtune {number}"):
                if song is None:
                    song, tune = replace(own, title=title), 0
                    added = f"Added tune 0 {own.tunes[0].name}"
                else:
                    song, tune, added = add_import(song, own, by_origin=True, others=imports)
            imports[tune] = own
            said = [f"subtune {number}: {text}" for text in arrangement.report.warnings]
            report = replace(arrangement.report, warnings=(*warnings, *said))
            reports.append(ImportReport(report, tune, added, None, number))
            warnings = []
        assert song is not None
        if max_bytes is not None:
            from tracker.fitting.fit import fit_song

            for tune, own in imports.items():
                check_fittable(song, tune, own, max_bytes)
            fitting = fit_song(song, max_bytes, list(imports), progress, keep)
            song, reports[-1] = fitting.song, replace(reports[-1], fitting=fitting)
            for tune in imports if fitting.changes else ():
                song = restructure(song, tune)
            reports = [each.after_fitting(song) if fitting.changes else each for each in reports]
    return song, reports


def _arranged(
    path: Path,
    subtunes: object,
    reading: ReadOptions,
    choices: ImportOptions,
    progress: Progress | None,
    among_others: bool,
) -> tuple[str, dict[int, Arrangement], list[str]]:
    """The set's title, each subtune as a song of one named tune, and which were left out."""
    source, arranged, left_out = open_source(path), {}, []
    with located(path):
        names = source.subtunes(reading).names
        numbers = subtune_numbers(subtunes, len(names))
        if len(numbers) > MAX_TUNES:
            raise TrackerError(
                f"that is {len(numbers)} subtunes, and a song holds {MAX_TUNES} tunes at most; "
                f"choose some, as in {option('subtunes', f'1-{MAX_TUNES}')}"
            )
        for done, number in enumerate(numbers):
            if progress:
                progress(done, len(numbers))
            try:
                with located(f"subtune {number}"):
                    score = source.read(replace(reading, subtune=number))
                    arrangement = arrange_score(score, choices)
            except TrackerError as error:
                if str(subtunes).strip().lower() != ALL:
                    raise
                left_out.append(str(error))
                continue
            title = source.name if any(names) else score.title
            # A name that is taken would be given the next number, which is another subtune's.
            numbered = f"{title} (subtune {number})" if among_others else f"Subtune {number}"
            name = plain_text(names[number - 1] or numbered)
            arranged[number] = arrangement._replace(
                song=change_tune(arrangement.song, 0, name=name)
            )
        if not arranged:
            raise TrackerError(left_out[0])
    return plain_text(title), arranged, [f"left out {text}" for text in left_out]


def _sharing_instruments(songs: Sequence[Song], into: Song | None) -> tuple[list[Song], int]:
    """The songs with few enough instruments to go into one, and how many had to give way."""
    named = {_unnamed(it): it for song in (*songs, into) if song for it in song.instruments}
    uses: Counter[Instrument] = Counter()
    for song in songs:
        sounds = [named[_unnamed(it)] for it in song.instruments]
        rows = (row for pattern in song.patterns for row in pattern.rows)
        uses.update(sounds[row.instrument] for row in rows if row.instrument is not None)
    fixed = [named[_unnamed(it)] for it in into.instruments] if into else []
    stand_ins = fewer_sounds(uses, fixed, MAX_INSTRUMENTS)
    shared = [
        replace(
            song,
            instruments=tuple(
                replace(stand_ins.get(named[_unnamed(it)], it), name=it.name)
                for it in song.instruments
            ),
        )
        for song in songs
    ]
    return shared, len(stand_ins)


def _unnamed(instrument: Instrument) -> Instrument:
    return replace(instrument, name="")
