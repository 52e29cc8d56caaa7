"""The tie between an imported tune and the file that it came from."""

from dataclasses import replace
from pathlib import Path
from zlib import crc32

from tracker.importers.options import ImportOptions, ReadOptions, option_pairs
from tracker.importers.pipeline import Arrangement
from tracker.importers.readers import MAX_SOURCE_BYTES, read_score
from tracker.importers.score import Score
from tracker.song.model import Song, SourceLink
from tracker.song.source_places import choose
from tracker.song.sources import link_path
from tracker.song.timeline import spans_from
from tracker.song.unedited import marked_unedited
from tracker.system.files import read_limited
from tracker.system.progress import Progress


def linked(
    arrangement: Arrangement, path: Path, reading: ReadOptions, options: ImportOptions
) -> Song:
    """The arranged song, with a tune that remembers its source. A pipe cannot be read again."""
    song = arrangement.song
    if not path.is_file():
        return song
    spans = spans_from(arrangement.row_times)
    link = SourceLink(link_path(path), checksum(path), option_pairs(options, reading), spans)
    link = replace(link, true_clock=arrangement.report.true_clock)
    choose(link.path)
    return marked_unedited(replace(song, tunes=(replace(song.tunes[0], source=link),)), 0)


def read_linked(link: SourceLink, reading: ReadOptions, progress: Progress) -> Score:
    """The source, timed as it was when the link was made."""
    score = read_score(Path(link.path), reading, progress)
    if score.nominal_rate is None or link.true_clock:
        return score
    return read_score(Path(link.path), replace(reading, rate=score.nominal_rate), progress)


def checksum(path: Path) -> str:
    """Line ends do not count, since version control changes those of a text dump."""
    data = read_limited(path, MAX_SOURCE_BYTES).replace(b"\r\n", b"\n")
    return f"{crc32(data):08x}"
