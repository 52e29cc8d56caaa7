"""Undo and redo. Songs are immutable and share their parts, so each version is simply kept."""

from typing import Generic, NamedTuple, TypeVar

from tracker.song.annotations import remarks_by_part
from tracker.song.model import Song
from tracker.song.validation import validate
from tracker.system.errors import TrackerError

PlaceT = TypeVar("PlaceT")


class Change(NamedTuple, Generic[PlaceT]):
    before: Song
    after: Song
    label: str
    place: PlaceT  # where the user was, so that undoing can show what it undid


class History(Generic[PlaceT]):
    def __init__(self, song: Song) -> None:
        self.song = song
        self._done: list[Change[PlaceT]] = []
        self._undone: list[Change[PlaceT]] = []

    def commit(self, song: Song, label: str, place: PlaceT, merge: bool = False) -> None:
        """Make `song` the present one if it is valid. `merge` extends the last change instead."""
        if song == self.song and remarks_by_part(song) == remarks_by_part(self.song):
            return
        validate(song)
        before = self._done.pop().before if merge and self._done else self.song
        self._done.append(Change(before, song, label, place))
        self._undone.clear()
        self.song = song

    def undo(self) -> Change[PlaceT]:
        if not self._done:
            raise TrackerError("there is nothing to undo")
        self._undone.append(change := self._done.pop())
        self.song = change.before
        return change

    def redo(self) -> Change[PlaceT]:
        if not self._undone:
            raise TrackerError("there is nothing to redo")
        self._done.append(change := self._undone.pop())
        self.song = change.after
        return change
