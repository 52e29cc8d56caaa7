"""Taking out what is heard beside lead and bass: drums, and the further voices."""

from collections.abc import Callable, Iterator, Sequence

from tracker.fitting.rewriting import rewrite_tracks
from tracker.fitting.volumes import attacks, envelope_frames
from tracker.song.model import NOTE_OFF, TRACK_NAMES, Row, Song
from tracker.song.sequences import dies_away
from tracker.song.unroll import FlatRows, fixed_command, is_attack, is_note

_SLIGHT_DRUM = 40  # volumes added up over its frames: a hi-hat has less, a snare more


def drop_voice(song: Song, tunes: Sequence[int], name: str) -> Song:
    def change(flat: FlatRows, _: int, track: int) -> Iterator[Row]:
        return _without_notes(song, flat, lambda *_: TRACK_NAMES[track] == name)

    return rewrite_tracks(song, tunes, change)


def drop_drums(song: Song, tunes: Sequence[int], slight_only: bool) -> Song:
    drums = {
        number
        for number, sound in enumerate(song.instruments)
        if sound.is_drum and (not slight_only or sum(envelope_frames(sound.volume)) < _SLIGHT_DRUM)
    }

    def change(flat: FlatRows, *_: int) -> Iterator[Row]:
        return _without_notes(song, flat, lambda _, row: row.instrument in drums)

    # Where drums are all that a tune has, they are not its fill.
    tunes = [tune for tune in tunes if attacks(song, [tune]).keys() - drums]
    return rewrite_tracks(song, tunes, change)


def _without_notes(
    song: Song, flat: FlatRows, unwanted: Callable[[int, Row], bool]
) -> Iterator[Row]:
    """Clear each unwanted note up to the next attack. A note-off ends the note before it."""
    dropping = ringing = False
    for number, row in enumerate(flat.rows):
        ringing |= number == flat.loop  # from the end of the last lap
        if is_attack(row):
            dropping = unwanted(number, row)
        if dropping:
            ends = ringing and row.note is not None
            row = Row(NOTE_OFF if ends else None, command=fixed_command(row))
        if row.note is not None:
            sound = None if row.instrument is None else song.instruments[row.instrument]
            ringing = is_note(row) and not (sound and sound.is_drum and dies_away(sound))
        yield row
