"""A song made ready for the driver: packed streams, and the features that they need."""

from dataclasses import asdict, dataclass
from itertools import accumulate

from tracker.engine.flatten import FlatTrack
from tracker.export.pack.codes import MAX_REACH, NEAR_REACH, CodeTable, Kind, Token
from tracker.export.pack.instruments import InstrumentBank, encode_instrument
from tracker.export.pack.packer import Limits, Piece, pack
from tracker.export.pack.reach import note_range
from tracker.export.pack.streams import Stream, StreamWriter, effect_track, tune_tracks
from tracker.song.limits import HIGHEST_NOTE, LOWEST_NOTE
from tracker.song.model import Mix, Song
from tracker.song.notes import clamp_note

_MOST_TOKENS_TO_PACK_SMALL = 10_000


@dataclass(frozen=True)
class Features:
    """The parts of the driver that are left out of a song which does not use them."""

    effects: bool
    arpeggios: bool  # drums and noise too
    vibrato: bool  # any pitch sequence
    slides: bool
    volumes: bool
    tempo: bool  # a speed with a fraction
    commands: bool  # speed and cue commands, legato and strict mixing
    dac: bool

    @property
    def bends(self) -> bool:
        """Whether a pitch can lie between two notes."""
        return self.vibrato or self.slides

    def names(self) -> list[str]:
        return [name for name, used in asdict(self).items() if used]


@dataclass(frozen=True)
class Plan:
    song: Song
    features: Features
    bank: InstrumentBank
    codes: CodeTable
    notes: range  # of the pitch table
    leaves_range: bool  # whether an instrument takes a note past the machine's range
    tokens: list[Token]  # of each tune's lead and bass in turn
    pieces: list[Piece]
    tracks: list[tuple[int, int | None]]  # the positions of each one's start and loop
    effects: list[Stream]  # these are short, and are not packed

    def switches(self) -> dict[str, bool]:
        """What the driver's source asks with IF."""
        used = self.features
        return {name.title(): value for name, value in asdict(used).items()} | {
            "Fractions": used.bends,
            "Voices": used.bends or used.arpeggios,
            "Limits": (used.vibrato or used.arpeggios) and (used.effects or self.leaves_range),
        }


def plan_song(song: Song) -> Plan:
    tunes = [tune_tracks(song, tune) for tune in song.tunes]
    tracks = [track for pair in tunes for track in pair]
    effects = [effect_track(song, effect) for effect in song.effects]
    steps = dict.fromkeys(step for track in tracks + effects for step in track.steps)
    bank = InstrumentBank(song, (step.attack for step in steps if step.attack is not None))
    speeds = [tune.speed for tune in song.tunes] + [step.speed or 0 for step in steps]
    fractional = any(speed % 1 for speed in speeds)

    writer = StreamWriter(bank, fractional)
    streams = [stream for lead, bass in tunes for stream in _tune_streams(writer, lead, bass)]
    effect_streams = [writer.stream(effect) for effect in effects]
    tokens = [token for stream in streams for token in stream.tokens]
    distinct = {*tokens, *(token for stream in effect_streams for token in stream.tokens)}
    features = _features(song, bank, distinct, fractional)

    starts = accumulate((len(stream.tokens) for stream in streams), initial=0)
    places = [
        (start, None if stream.loop is None else start + stream.loop)
        for start, stream in zip(starts, streams, strict=False)
    ]
    entries = [position for place in places for position in place if position is not None]
    partners = _partners(tracks, streams)
    # Bending notes takes time on every frame, which leaves less for entering replays.
    chain = 3 if features.bends else 4
    # A song that packs small needs no long reach, and has more codes for near replays instead.
    for far_reach in (NEAR_REACH, MAX_REACH)[len(tokens) > _MOST_TOKENS_TO_PACK_SMALL :]:
        codes = CodeTable([*distinct, Token(Kind.END, 1)], 1 + len(bank.drums), far_reach)
        pieces = pack(tokens, entries, partners, Limits(codes.near_events, far_reach, chain))
        if sum(piece.size for piece in pieces) <= far_reach:
            break
    reach = note_range(song, tracks, effects)
    return Plan(
        song,
        features,
        bank,
        codes,
        range(clamp_note(reach[0]), clamp_note(reach[-1]) + 1),
        reach[0] < LOWEST_NOTE or reach[-1] > HIGHEST_NOTE,
        tokens,
        pieces,
        places,
        effect_streams,
    )


def _tune_streams(writer: StreamWriter, lead: FlatTrack, bass: FlatTrack) -> list[Stream]:
    return [writer.stream(lead, ends_tune=bass.loop is None), writer.stream(bass)]


def _partners(tracks: list[FlatTrack], streams: list[Stream]) -> list[int | None]:
    """For each event of a bass, the lead's event that the driver reads in the same frame."""
    partners: list[int | None] = []
    for track, lead, bass in zip(tracks[::2], streams[::2], streams[1::2], strict=True):
        on_row: dict[int | None, int] = {row: n for n, row in enumerate(lead.rows, len(partners))}
        partners += [None] * len(lead.rows)
        partners += [on_row.get(track.position(row)) for row in bass.rows]
    return partners


def _features(song: Song, bank: InstrumentBank, tokens: set[Token], fractional: bool) -> Features:
    kinds = {token.kind for token in tokens}
    sequences = [encode_instrument(instrument) for instrument in bank.instruments]
    mixes = {tune.mix for tune in song.tunes}
    legato = Token(Kind.INSTRUMENT, bank.legato) in tokens
    return Features(
        effects=bool(song.effects),
        arpeggios=any(arpeggio for arpeggio, _, _ in sequences),
        vibrato=any(pitch for _, pitch, _ in sequences),
        slides=Kind.SLIDE in kinds,
        volumes=Kind.VOLUME in kinds,
        tempo=fractional,
        commands=Kind.VARIABLE in kinds or legato or Mix.STRICT in mixes,
        dac=Mix.DAC in mixes,
    )
