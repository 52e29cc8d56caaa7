"""Taking out what fills the gaps of lead and bass: drums, and notes of other voices."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

from tracker.fitting.rewriting import rewrite_tracks
from tracker.fitting.volumes import attacks, envelope_frames
from tracker.song.edits.instruments import renumbered
from tracker.song.model import NOTE_OFF, FixedNote, Instrument, Row, Song
from tracker.song.sequences import dies_away
from tracker.song.unroll import FlatRows, fixed_command, is_attack, is_note

_SLIGHT_DRUM = 40  # volumes added up over its frames: a hi-hat has less, a snare more


def drop_filler(song: Song, tunes: Sequence[int], filler: Collection[tuple[int, int, int]]) -> Song:
    """`filler` has the track, row and pitch of each note that is not the lead's or the bass's."""

    def change(flat: FlatRows, _: int, track: int) -> Iterator[Row]:
        return _without_notes(song, flat, lambda number, row: (track, number, row.note) in filler)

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


def drop_drum_attacks(song: Song, tunes: Sequence[int]) -> Song:
    """A note that starts as a drum goes to its instrument's plain twin, if there is one."""
    numbers = {number: number for number in range(len(song.instruments))}
    plain = [number for number in attacks(song, tunes) if not _has_drum(song.instruments[number])]
    for number, sound in enumerate(song.instruments):
        if _has_drum(sound) and not sound.is_drum:
            twins = (it for it in plain if _differ_in_arpeggio(sound, song.instruments[it]))
            numbers[number] = next(twins, number)
    return rewrite_tracks(song, tunes, lambda flat, *_: renumbered(flat.rows, numbers))


def _has_drum(sound: Instrument) -> bool:
    return any(isinstance(step, FixedNote) for step in sound.arpeggio.steps)


def _differ_in_arpeggio(one: Instrument, other: Instrument) -> bool:
    return replace(one, name=other.name, arpeggio=other.arpeggio) == other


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
