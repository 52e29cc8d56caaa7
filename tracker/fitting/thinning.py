"""Taking out what is heard beside lead and bass: drums, and the further voices."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from tracker.engine.mixer import MAIN_VOICES
from tracker.fitting.rewriting import rewrite_tracks
from tracker.fitting.volumes import attacks, envelope_frames
from tracker.song.bars import bar_at
from tracker.song.model import EMPTY_ROW, NOTE_OFF, Row, Song
from tracker.song.sequences import dies_away
from tracker.song.unroll import FlatRows, fixed_command, flat_tracks, is_attack, is_note

_SLIGHT_DRUM = 40  # volumes added up over its frames: a hi-hat has less, a snare more


def thin_track(
    song: Song, tunes: Sequence[int], track: int, off_beat: bool = False, slight: bool = False
) -> Song:
    """Take out a further track's notes: all, the short ones between beats, or slight drums."""
    drums = _drums(song, slight)
    sounds = drums if slight else range(len(song.instruments))

    def change(flat: FlatRows, tune: int, number: int) -> Iterable[Row]:
        def unwanted(at: int, row: Row) -> bool:
            it = song.tunes[tune]
            if off_beat and (at - bar_at(it, at).start) % it.beat == 0:
                return False
            is_short = any(later.note is not None for later in flat.rows[at + 1 : at + it.beat])
            return row.instrument in sounds and (
                not off_beat or is_short or row.instrument in drums
            )

        return _without_notes(song, flat, unwanted, off_beat) if number == track else flat.rows

    return rewrite_tracks(song, [it for it in tunes if _has_main_notes(song, it)], change)


def drop_drums(song: Song, tunes: Sequence[int], slight_only: bool) -> Song:
    """Those that are written among the notes of any track."""
    drums = _drums(song, slight_only)

    def change(flat: FlatRows, *_: int) -> Iterator[Row]:
        return _without_notes(song, flat, lambda _, row: row.instrument in drums)

    # Where drums are all that a tune has, they stay.
    tunes = [tune for tune in tunes if attacks(song, [tune]).keys() - drums]
    return rewrite_tracks(song, tunes, change)


def _drums(song: Song, slight_only: bool) -> Collection[int]:
    return {
        number
        for number, sound in enumerate(song.instruments)
        if sound.is_drum and (not slight_only or sum(envelope_frames(sound.volume)) < _SLIGHT_DRUM)
    }


def _has_main_notes(song: Song, tune: int) -> bool:
    tracks = flat_tracks(song, tune)
    return any(is_note(row) for track in MAIN_VOICES for row in tracks[track].rows)


def _without_notes(
    song: Song, flat: FlatRows, unwanted: Callable[[int, Row], bool], held: bool = False
) -> Iterator[Row]:
    """Clear each unwanted note up to the next attack. The note before ends, unless `held`."""
    dropping = ringing = False
    for number, row in enumerate(flat.rows):
        ringing |= number == flat.loop  # from the end of the last lap
        if is_attack(row):
            dropping = unwanted(number, row)
        if dropping:
            ends = ringing and (row.note == NOTE_OFF if held else row.note is not None)
            if ends or row != EMPTY_ROW:
                row = Row(NOTE_OFF if ends else None, command=fixed_command(row))
        if row.note is not None:
            sound = None if row.instrument is None else song.instruments[row.instrument]
            ringing = is_note(row) and not (sound and sound.is_drum and dies_away(sound))
        yield row
