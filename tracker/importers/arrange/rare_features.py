"""Leaves out what an import would hardly use, since each adds 100 to 200 bytes to the driver."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from tracker.importers.arrange.placing import Placed, Track
from tracker.song import model
from tracker.song.model import CommandKind

_SLIDES = (CommandKind.UP, CommandKind.DOWN, CommandKind.GLIDE)
_RARE = 0.02  # a share of the time of all the notes


def without_rare_features(pitched: Sequence[Track]) -> list[Track]:
    """Slides, pitch sequences and cuts, each only if enough of the music has it."""
    tracks = list(pitched)
    few_rows = _RARE * sum(note.length for note in chain(*tracks))
    for plain in (_without_slides, _without_pitch_sequence, _without_cut):
        using = (note.length for note in chain(*tracks) if plain(note) is not note)
        if 0 < sum(using) < few_rows:
            tracks = [tuple(map(plain, track)) for track in tracks]
    return tracks


def _without_slides(note: Placed) -> Placed:
    kept = note.commands and tuple(it for it in note.commands if it[1].kind not in _SLIDES)
    return note if kept == note.commands else note._replace(commands=kept)


def _without_pitch_sequence(note: Placed) -> Placed:
    if not note.sound.pitch.steps:
        return note
    name = note.sound.name.removesuffix(" vibrato").removesuffix(" scoop")
    return note._replace(sound=replace(note.sound, name=name, pitch=model.Sequence()))


def _without_cut(note: Placed) -> Placed:
    return note._replace(cut=0) if note.cut else note
