"""The song's data and constants as assembly. docs/internals/packed-format.md describes them."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from tracker.engine.channel import SILENCE
from tracker.engine.controls import Control
from tracker.engine.machine import FRAME_HZ, PITCH_RANGE, TONE_ON
from tracker.engine.mixing import stages_of
from tracker.engine.timing import loop_rows, tune_frames
from tracker.engine.tuning import note_divider
from tracker.export.pack.codes import Kind, Token, driver_note
from tracker.export.pack.instrument_bank import encode_instrument
from tracker.export.pack.plan import Plan
from tracker.export.z80.asm_text import ascii_text
from tracker.export.z80.listing import Listing
from tracker.export.z80.stream_listing import StreamLister, effect_label, track_label
from tracker.song.model import Song
from tracker.song.notes import note_name
from tracker.song.rows import format_speed
from tracker.song.sequences import format_sequence

DATA_LABELS = (
    "TvcTunes",
    "TvcSilentTune",
    "TvcDividers",
    "TvcInstruments",
    "TvcEffects",
    "TvcJingles",
)

_STAGE_SETTINGS = "spare time, the level of each volume, and the time of a block"
_LONGEST_LABEL_NAME = 20
_LONGEST_JINGLE_SECONDS = 30


class SongData(NamedTuple):
    text: str
    tune_texts: tuple[str, ...]  # if the tunes are split off, and so are not in `text`
    tables: int  # bytes, as are the rest
    instruments: int
    tunes: tuple[int, ...]
    effects: int


def list_data(plan: Plan) -> SongData:
    listing, streams = Listing(), StreamLister(plan)
    numbers = range(len(plan.song.tunes))
    own = [Listing() for _ in numbers if plan.split]

    def measured(write: Callable[[Listing], None], into: Listing = listing) -> int:
        before = into.size
        write(into)
        return into.size - before

    tables = measured(partial(_list_tables, plan))
    instruments = measured(partial(_list_instruments, plan))
    if plan.bytes_a_token is None:
        tunes = [
            measured(partial(_list_tune, plan, streams, number), own[number] if own else listing)
            for number in numbers
        ]
        if plan.split and Control.JINGLE in plan.controls:
            tables += measured(partial(_list_jingles, plan, streams))
    else:
        tokens = [len(stream.tokens) for stream in plan.streams]
        counts = (sum(tokens[it] for it in plan.streams_of(n).values()) for n in numbers)
        tunes = [round(count * plan.bytes_a_token) for count in counts]
    effects = measured(partial(_list_effects, plan, streams))
    texts = tuple(each.text() for each in own)
    return SongData(listing.text(), texts, tables, instruments, tuple(tunes), effects)


def list_names(song: Song) -> str:
    listing = Listing()
    for kind, parts in (("Tune", song.tunes), ("Effect", song.effects)):
        listing.heading(f"{kind} numbers")
        listing.constant(f"Tvc{kind}Count", len(parts))
        for number, name in enumerate(_label_names(part.name for part in parts)):
            listing.constant(f"Tvc{kind}_{name}", number, parts[number].name)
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


def divider_entry(plan: Plan, divider: int) -> int:
    return divider - 1 if plan.features.dividers else PITCH_RANGE - divider | TONE_ON << 8


def _list_tune_entry(plan: Plan, number: int, listing: Listing) -> None:
    tune = plan.song.tunes[number]
    listing.words((track_label(number, track) for track in plan.tracks), tune.name)
    listing.bytes(plan.stage_settings(number), _STAGE_SETTINGS)
    meaning = f"speed {format_speed(tune.speed)}, slot {tune.slot}, {tune.mix}"
    listing.bytes(plan.tune_settings(tune), meaning)


def _list_tune(plan: Plan, streams: StreamLister, number: int, listing: Listing) -> None:
    if plan.split:
        listing.bytes(
            [number, number ^ plan.codes.mark()],
            "its number, plain and marked, then its streams, speed and slot",
        )
        _list_tune_entry(plan, number, listing)
    streams.tune(number, listing)


def _list_jingles(plan: Plan, streams: StreamLister, listing: Listing) -> None:
    """Copies of the short tunes that end, which a game plays while another tune is loaded."""
    song, most = plan.song, _LONGEST_JINGLE_SECONDS * FRAME_HZ
    labels = {
        number: f"TvcJingle{number}"
        for number, tune in enumerate(song.tunes)
        if not loop_rows(song, tune) and tune_frames(song, tune) <= most
    }
    listing.heading("Jingles: each tune's entry, or 0 if it has to be loaded")
    listing.label("TvcJingles")
    listing.words(labels.get(number, "0") for number in range(len(song.tunes)))
    for number, label in labels.items():
        listing.label(label)
        _list_tune_entry(plan, number, listing)
        streams.tune(number, listing)


def _list_tables(plan: Plan, listing: Listing) -> None:
    listing.heading("Tunes: streams, speed and slot")
    if not plan.split:
        listing.label("TvcTunes")
        for number in range(len(plan.song.tunes)):
            _list_tune_entry(plan, number, listing)
    listing.label("TvcSilentTune")
    listing.words(["TvcNoTune"] * len(plan.tracks), "for effects only")
    listing.bytes(plan.stage_settings(None), _STAGE_SETTINGS)
    listing.label("TvcNoTune")
    end = plan.codes.encode(Token(Kind.END, 1))
    listing.bytes(end * (3 if plan.features.tempo else 1), "an end code, which does as a speed too")

    listing.heading("The pitch of each note that the song can reach")
    listing.label("TvcFirstDivider")
    notes = plan.notes[::-1]
    for start in range(0, len(notes), 6):
        line = notes[start : start + 6]
        listing.words(
            (divider_entry(plan, note_divider(note)) for note in line),
            f"from {note_name(line[0])} down",
        )
    listing.constant("TvcDividers", f"TvcFirstDivider-{2 * driver_note(notes[0])}")
    for label, heading, values in (table for each in stages_of(plan.song) for table in each.tables):
        listing.heading(heading)
        listing.label(label)
        listing.bytes(values)


def _list_instruments(plan: Plan, listing: Listing) -> None:
    instruments, keys = [SILENCE, *plan.bank.instruments], plan.sequence_keys
    encoded = [[getattr(encode_instrument(each), key) for key in keys] for each in instruments]
    meanings = {
        sequence: format_sequence(getattr(instrument, key))
        for instrument, sequences in zip(instruments, encoded, strict=True)
        for key, sequence in zip(keys, sequences, strict=True)
    }
    addresses = {b"": "0"}
    stored: list[bytes] = []
    for sequence in sorted(filter(None, meanings), key=len, reverse=True):
        if not any(longer.endswith(sequence) for longer in stored):
            stored.append(sequence)
        number = next(n for n, longer in enumerate(stored) if longer.endswith(sequence))
        skipped = len(stored[number]) - len(sequence)
        addresses[sequence] = f"TvcSteps{number}" + f"+{skipped}" * bool(skipped)

    listing.heading(f"Instruments: {', '.join(keys)}")
    listing.label("TvcInstruments")
    for instrument, sequences in zip(instruments, encoded, strict=True):
        name = "note cut" if instrument is SILENCE else instrument.name
        listing.words((addresses[sequence] for sequence in sequences), name)
    for number, sequence in enumerate(stored):
        listing.label(f"TvcSteps{number}")
        listing.bytes(sequence, meanings[sequence])


def _list_effects(plan: Plan, streams: StreamLister, listing: Listing) -> None:
    if not plan.song.effects:
        return
    listing.heading("Effects: stream, and priority * 4 + 2")
    listing.label("TvcEffects")
    for number, effect in enumerate(plan.song.effects):
        listing.words([effect_label(number)], effect.name)
        listing.bytes([effect.priority * 4 + 2])
    for number in range(len(plan.song.effects)):
        streams.effect(number, listing)
