"""The current tune's source: reading it in the background, and which part of it is chosen."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from math import floor
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from tracker.importers.doubts import Doubt
from tracker.importers.score import Note
from tracker.song.model import SourceLink, SourceSpan
from tracker.song.source_places import choose, may_read
from tracker.song.timeline import span_at
from tracker.system.errors import TrackerError
from tracker.ui.system.jobs import Job, LatestJob
from tracker.ui.system.source_file import SourceFile, SourcePart, read_doubts, read_source

_REMEMBERED_FILES = 8
_Version = tuple[int, int] | None  # the time and size of a file that exists
_start = attrgetter("start")


class RowNotes(NamedTuple):
    starting: tuple[Note, ...] = ()  # those to which this row is the nearest
    held: tuple[Note, ...] = ()


class DoubtfulRows(NamedTuple):
    track: int
    rows: range


class SourceState:
    def __init__(self) -> None:
        self.link: SourceLink | None = None
        self.file: SourceFile | None = None
        self.problem = ""  # why the file could not be read
        self.choice = 0  # among the file's parts
        self._doubts: tuple[object, list[DoubtfulRows]] = (None, [])
        self.reading, self._doubt_job = LatestJob(), LatestJob()
        self._version: _Version = None  # of the file, when it was last looked at
        # A SID takes seconds to read.
        self._files: dict[SourceLink | None, tuple[_Version, SourceFile]] = {}
        self._rows: dict[int, RowNotes] = {}
        self._song_file: Path | None = None
        self._chosen: set[str] = set()  # in case the state folder cannot be written

    @property
    def name(self) -> str:
        return Path(self.link.path).name if self.link else ""

    @property
    def part(self) -> SourcePart | None:
        return self.file.parts[self.choice] if self.file else None

    @property
    def changed(self) -> bool:
        """Whether the file is no longer the one that was imported."""
        return bool(self.file and self.link and self.link.checksum not in ("", self.file.checksum))

    @property
    def needs_consent(self) -> bool:
        """Someone else's song must not read a file, or log in to a server, of its own choice."""
        path = self.link.path if self.link else None
        return path is not None and not (path in self._chosen or may_read(path, self._song_file))

    @property
    def doubts(self) -> list[DoubtfulRows]:
        """Where the import's doubts now lie in the tune, by first row."""
        key = (self.link.spans if self.link else (), self.file.doubts or () if self.file else ())
        if key != self._doubts[0]:
            self._doubts = key, _doubtful_rows(*key)
        return self._doubts[1]

    def look_for_doubts(self) -> None:
        if self.file and self.file.doubts is None and not self._doubt_job:
            self._doubt_job.start(partial(Job, read_doubts, _file_key(self.link)))

    def follow(self, link: SourceLink | None, song_file: Path | None = None) -> None:
        moved, self._song_file = song_file != self._song_file, song_file
        if link is self.link and not moved:
            return
        before, self.link, self._rows = self.link, link, {}
        if _file_key(link) != _file_key(before) or (moved and (self.problem or self.needs_consent)):
            self._open()

    def poll(self) -> None:
        try:
            self.reading.poll(self._use_file)
        except TrackerError as error:
            self.problem = str(error)
        try:
            self._doubt_job.poll(self._use_doubts)
        except TrackerError:  # a source that cannot be arranged is still shown
            self._use_doubts([])

    def remember(self, link: SourceLink, file: SourceFile) -> None:
        """Use a file that the user has chosen, and that has just been read."""
        choose(link.path)
        self._chosen.add(link.path)
        self._cache_file(link, _version(link.path), file)
        if _file_key(link) == _file_key(self.link):
            self._open()

    def reload_if_changed(self) -> None:
        """Read the file anew if it has been changed, removed or put back."""
        if self.link and not self.needs_consent and _version(self.link.path) != self._version:
            self._open()

    def cancel(self) -> None:
        self.reading.cancel()
        self._doubt_job.cancel()

    def notes_on(self, row: int) -> RowNotes:
        if row not in self._rows:
            self._rows[row] = self._find_notes(row)
        return self._rows[row]

    def count(self, part: SourcePart, rows: range) -> int:
        """How many of the part's notes start on these rows."""
        notes, total = part.notes, 0
        for span in self.link.spans if self.link else ():
            first, stop = max(span.row, rows.start), min(span.row + span.rows, rows.stop)
            if first < stop:
                start, end = span.time_at(first - 0.5), span.time_at(stop - 0.5)
                total += bisect_left(notes, end, key=_start) - bisect_left(notes, start, key=_start)
        return total

    def _find_notes(self, row: int) -> RowNotes:
        if not (self.link and self.file and (span := span_at(self.link.spans, row))):
            return RowNotes()
        time, stop = span.time_at(row), span.time_at(row + 0.5)
        before = span_at(self.link.spans, row - 1)
        # The row before may have another length, and no note is to fall between the two.
        start = (before if before and before.end == span.start else span).time_at(row - 0.5)
        notes = {
            note.number: note
            for second in range(
                floor(max(start, -1)), floor(min(stop, self.file.score.duration)) + 1
            )
            for note in self.file.by_second.get(second, ())
        }.values()
        middle = (time + stop) / 2
        return RowNotes(
            tuple(note for note in notes if start <= note.start < stop),
            tuple(n for n in notes if n.start < start and n.end > middle and not n.drum),
        )

    def _open(self) -> None:
        self.cancel()
        key = _file_key(self.link)
        self.file, self.problem, self.choice, self._rows = None, "", 0, {}
        if key is None:
            return
        if self.needs_consent:
            self._version = None
            self.problem = f"{self.name} is outside the song's folder"
            return
        self._version = _version(key.path)
        version, file = self._files.get(key, (None, None))
        if file and version == self._version:
            self.file = file
        else:
            self.reading.start(partial(Job, read_source, key))

    def _use_file(self, file: SourceFile) -> None:
        assert self.link
        self._cache_file(self.link, self._version, file)
        self.file, self._rows = file, {}

    def _use_doubts(self, doubts: list[Doubt]) -> None:
        assert self.file
        self._use_file(self.file._replace(doubts=doubts))

    def _cache_file(self, link: SourceLink, version: _Version, file: SourceFile) -> None:
        self._files[_file_key(link)] = version, file
        if len(self._files) > _REMEMBERED_FILES:
            del self._files[next(iter(self._files))]


def _doubtful_rows(spans: Sequence[SourceSpan], doubts: Sequence[Doubt]) -> list[DoubtfulRows]:
    found: list[DoubtfulRows] = []
    for (track, start, end), span in product(doubts, spans):
        if start < span.end and span.start < end:
            rows = range(span.row, span.row + span.rows)
            first, stop = (bisect_left(rows, it, key=partial(_middle, span)) for it in (start, end))
            rows = rows[first:stop]
            if found and (found[-1].track, found[-1].rows.stop) == (track, rows.start):
                rows = range(found.pop().rows.start, rows.stop)
            found += [DoubtfulRows(track, rows)] * bool(rows)
    return sorted(found, key=lambda doubt: (doubt.rows.start, doubt.track))


def _middle(span: SourceSpan, row: int) -> float:
    return span.time_at(row + 0.5)


def _version(path: str) -> _Version:
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


def _file_key(link: SourceLink | None) -> SourceLink | None:
    return link and replace(link, spans=(), unedited=frozenset())
