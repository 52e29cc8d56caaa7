"""Giving up detail of sound: pulse widths, rare instruments, vibrato and slides."""

from collections.abc import Iterator, Sequence
from statistics import median_high

from tracker.engine.mixing import stages_of
from tracker.fitting.rewriting import rewrite_tracks
from tracker.fitting.volumes import attacks, envelope_gap, own_instruments
from tracker.song import model
from tracker.song.edits.instruments import renumbered
from tracker.song.edits.parts import change_instrument
from tracker.song.model import CommandKind, Instrument, Row, Song
from tracker.song.unroll import FlatRows, is_note

_RARE = 0.02  # of the notes


def steady_pulses(song: Song, tunes: Sequence[int], square: bool = False) -> Song:
    """Each instrument holds its middle pulse width, or has none."""
    for number in own_instruments(song, tunes):
        widths = (sound := song.instruments[number]).pulse.steps
        is_heard = any(stage.waves(sound).steps for stage in stages_of(song))
        if is_heard and len(widths) > (0 if square else 1):
            held = () if square else (median_high(widths),)
            song = change_instrument(song, number, pulse=model.Sequence(held))
    return song


def merge_rare_instruments(song: Song, tunes: Sequence[int]) -> Song:
    """Their notes go to the common one with the same arpeggio and the nearest envelope."""
    uses, sounds = attacks(song, tunes), song.instruments
    common = [number for number, count in uses.most_common() if count > _RARE * uses.total()]
    numbers = {number: number for number in range(len(sounds))}
    for rare in uses.keys() - common:
        like = (it for it in common if _can_stand_in(sounds[it], sounds[rare]))
        numbers[rare] = min(
            like, key=lambda it: envelope_gap(sounds[it], sounds[rare]), default=rare
        )
    return rewrite_tracks(song, tunes, lambda flat, *_: renumbered(flat.rows, numbers))


def _can_stand_in(one: Instrument, other: Instrument) -> bool:
    return one.arpeggio == other.arpeggio and envelope_gap(one, other) < float("inf")


def drop_vibrato(song: Song, tunes: Sequence[int]) -> Song:
    for number in own_instruments(song, tunes):
        if song.instruments[number].pitch.steps:
            song = change_instrument(song, number, pitch=model.Sequence())
    return _without_commands(song, tunes, CommandKind.VIBRATO)


def drop_slides(song: Song, tunes: Sequence[int]) -> Song:
    """A glide becomes legato."""
    return _without_commands(song, tunes, CommandKind.UP, CommandKind.DOWN, CommandKind.GLIDE)


def _without_commands(song: Song, tunes: Sequence[int], *kinds: CommandKind) -> Song:
    def change(flat: FlatRows, *_: int) -> Iterator[Row]:
        for row in flat.rows:
            if not row.command or row.command.kind not in kinds:
                yield row
            elif row.command.kind is CommandKind.GLIDE and is_note(row):
                yield Row(row.note, volume=row.volume, legato=True)
            else:
                yield row._replace(command=None)

    return rewrite_tracks(song, tunes, change)
