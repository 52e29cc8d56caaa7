"""The song's data and constants as assembly. docs/packed-format.md describes them."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from tracker.engine import dac
from tracker.engine.machine import PITCH_RANGE, TONE_ON
from tracker.engine.tuning import note_divider
from tracker.export.pack.codes import Kind, Token, driver_note
from tracker.export.pack.instruments import encode_instrument
from tracker.export.pack.plan import Plan
from tracker.export.pack.streams import speed_bytes
from tracker.export.z80.listing import Listing
from tracker.export.z80.source import ascii_text
from tracker.export.z80.stream_listing import StreamLister, effect_label, track_label
from tracker.song.limits import HIGHEST_NOTE
from tracker.song.model import Mix
from tracker.song.notes import note_name
from tracker.song.rows import format_speed
from tracker.song.sequences import format_sequence

_STRICT = 0x80
_LONGEST_LABEL_NAME = 20
_SEQUENCE_NAMES = ("arpeggio", "pitch", "volume")


class SongData(NamedTuple):
    text: str
    tables: int  # bytes, as are the rest
    instruments: int
    tunes: tuple[int, ...]
    effects: int


def list_data(plan: Plan) -> SongData:
    listing = Listing()
    streams = StreamLister(plan, listing)

    def measured(write: Callable[[], None]) -> int:
        before = listing.size
        write()
        return listing.size - before

    tables = measured(partial(_list_tables, plan, listing))
    instruments = measured(partial(_list_instruments, plan, listing))
    tunes = tuple(measured(partial(streams.tune, n)) for n in range(len(plan.song.tunes)))
    effects = measured(partial(_list_effects, plan, listing, streams))
    return SongData(listing.text(), tables, instruments, tunes, effects)


def list_constants(plan: Plan) -> str:
    listing, song = Listing(), plan.song
    for kind, parts in (("Tune", song.tunes), ("Effect", song.effects)):
        listing.heading(f"{kind} numbers")
        listing.constant(f"Tvc{kind}Count", len(parts))
        for number, name in enumerate(_label_names(part.name for part in parts)):
            listing.constant(f"Tvc{kind}_{name}", number, parts[number].name)
    listing.heading("How this song was packed")
    nesting = max(piece.nesting for piece in plan.pieces)
    constants = plan.codes.constants() | {"TvcLegato": plan.bank.legato, "TvcPlaces": nesting + 1}
    constants["TvcSilentDivider"] = _divider_entry(plan, PITCH_RANGE)
    for name, value in constants.items():
        listing.constant(name, value)
    return listing.text()


def _label_names(names: Iterable[str]) -> list[str]:
    """Names as letters and digits, distinct even to an assembler that ignores case."""
    labels: list[str] = []
    for number, name in enumerate(names):
        words = re.findall(r"[A-Za-z0-9]+", ascii_text(name))
        label = "".join(word[0].upper() + word[1:] for word in words)[:_LONGEST_LABEL_NAME]
        if not label or label.lower() in map(str.lower, labels):
            label = f"{label}_{number}"
        labels.append(label)
    return labels


def _divider_entry(plan: Plan, divider: int) -> int:
    """A driver that bends notes needs the divider; any other, the ports' values."""
    return divider - 1 if plan.features.bends else PITCH_RANGE - divider | TONE_ON << 8


def _list_tables(plan: Plan, listing: Listing) -> None:
    listing.heading("Tunes: lead, bass, speed and slot")
    listing.label("TvcTunes")
    for number, tune in enumerate(plan.song.tunes):
        listing.words([track_label(number, 0), track_label(number, 1)], tune.name)
        listing.bytes(
            [*speed_bytes(tune.speed), tune.slot | _STRICT * (tune.mix is Mix.STRICT)],
            f"speed {format_speed(tune.speed)}, {tune.mix}, slot {tune.slot}",
        )
    listing.words(["TvcNoTune"] * 2, "silence, for effects only")
    listing.label("TvcNoTune")
    listing.bytes(plan.codes.encode(Token(Kind.END, 1)), "end; any speed and slot will do")

    listing.heading("The pitch of each note that the song can reach")
    listing.label("TvcFirstDivider")
    notes = plan.notes[::-1]
    for start in range(0, len(notes), 6):
        line = notes[start : start + 6]
        listing.words(
            (_divider_entry(plan, note_divider(note)) for note in line),
            f"from {note_name(line[0])} down",
        )
    listing.constant("TvcDividers", f"TvcFirstDivider-{2 * driver_note(notes[0])}")
    if plan.features.dac:
        listing.heading("Twice the phase step of each note of the top octave, from C-8 down")
        listing.label("TvcIncrements")
        listing.words(dac.top_octave_entry(HIGHEST_NOTE - down) for down in range(12))


def _list_instruments(plan: Plan, listing: Listing) -> None:
    present = (plan.features.arpeggios, plan.features.vibrato, True)
    columns = [column for column in range(3) if present[column]]
    encoded = [encode_instrument(instrument) for instrument in plan.bank.instruments]
    meanings = {
        sequences[column]: format_sequence(getattr(instrument, _SEQUENCE_NAMES[column]))
        for instrument, sequences in zip(plan.bank.instruments, encoded, strict=True)
        for column in columns
    }
    addresses = {b"": "0"}
    stored: list[bytes] = []
    for sequence in sorted(filter(None, meanings), key=len, reverse=True):
        if not any(longer.endswith(sequence) for longer in stored):
            stored.append(sequence)
        number = next(n for n, longer in enumerate(stored) if longer.endswith(sequence))
        skipped = len(stored[number]) - len(sequence)
        addresses[sequence] = f"TvcSteps{number}" + f"+{skipped}" * bool(skipped)

    listing.heading(f"Instruments: {', '.join(_SEQUENCE_NAMES[column] for column in columns)}")
    listing.label("TvcInstruments")
    listing.words([0] * len(columns), "note-off")
    for instrument, sequences in zip(plan.bank.instruments, encoded, strict=True):
        listing.words((addresses[sequences[column]] for column in columns), instrument.name)
    for number, sequence in enumerate(stored):
        listing.label(f"TvcSteps{number}")
        listing.bytes(sequence, meanings[sequence])


def _list_effects(plan: Plan, listing: Listing, streams: StreamLister) -> None:
    if not plan.song.effects:
        return
    listing.heading("Effects: stream, and priority * 4 + 2")
    listing.label("TvcEffects")
    for number, effect in enumerate(plan.song.effects):
        listing.words([effect_label(number)], effect.name)
        listing.bytes([effect.priority * 4 + 2])
    for number in range(len(plan.song.effects)):
        streams.effect(number)
