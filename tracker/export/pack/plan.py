"""A song made ready for the driver: packed streams, and the features that they need."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

from tracker.engine.clock import TICKS_A_FRAME, swung_ticks
from tracker.engine.controls import Control
from tracker.engine.effect import effect_frames
from tracker.engine.flatten import FlatTrack
from tracker.engine.mixer import FURTHER_VOICES, MAIN_VOICES, TRACKS, ChannelId
from tracker.engine.mixing import MODES, has_strict_tune, stages_of
from tracker.engine.mixing.stage import Stage
from tracker.engine.reach import note_range
from tracker.engine.sequencer import settle
from tracker.export.pack.codes import MAX_REACH, NEAR_REACH, CodeTable, Kind, Token
from tracker.export.pack.counters import Counters
from tracker.export.pack.instrument_bank import InstrumentBank, encode_instrument
from tracker.export.pack.packer import Limits, Piece, TooLargeError, pack
from tracker.export.pack.streams import Stream, StreamWriter
from tracker.export.pack.tracks import TuneTracks, tune_tracks
from tracker.song.limits import HIGHEST_NOTE, LOWEST_NOTE
from tracker.song.model import Song, Tune
from tracker.song.notes import clamp_note

_MOST_TOKENS_TO_PACK_SMALL = 10_000
# The replays that a track may enter for one event, which set the worst frame. Bending notes and
# further tracks take time of their own, and leave less for them.
_CHAIN, _SHORT_CHAIN = 3, 2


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
    stages: tuple[Stage, ...]
    swing: bool
    releases: bool
    delays: bool  # note delays, cuts and retriggers
    voices: bool  # streams for voice3 or voice4
    drums: bool  # a stream for the drum track
    pulse: bool

    @property
    def bends(self) -> bool:
        """Whether a pitch can lie between two notes."""
        return self.vibrato or self.slides

    @property
    def dividers(self) -> bool:
        """Whether the driver reckons with dividers, and so cannot keep port values ready."""
        return self.bends or any(stage.needs_dividers for stage in self.stages)

    def names(self) -> list[str]:
        switched = [name for name, used in vars(self).items() if used is True]
        return switched + [stage.mix for stage in self.stages]


@dataclass(frozen=True)
class Plan:
    song: Song
    features: Features
    controls: frozenset[Control]
    split: bool  # whether each tune is packed by itself, to be loaded apart
    writer: StreamWriter
    counters: Counters
    codes: CodeTable
    kinds: frozenset[Kind]  # of all the tokens
    legato: bool
    notes: range  # of the pitch table
    leaves_range: bool  # whether an instrument takes a note past the machine's range
    tracks: list[ChannelId]  # those that the driver has a channel for
    streams: list[Stream]  # one for each of them, tune after tune
    tokens: list[Token]  # of those streams
    pieces: list[Piece]  # empty if the song is so large that the packer gave up
    bytes_a_token: float | None  # then, how well it had packed until there
    places: list[tuple[int, int | None]]  # the positions of each stream's start and loop
    effects: list[Stream]  # these are short, and are not packed

    @property
    def bank(self) -> InstrumentBank:
        return self.writer.bank

    @property
    def sequence_keys(self) -> list[str]:
        """The columns of the instrument table, in the order of a channel's fields."""
        used = self.features
        note = {"pitch": used.vibrato, "arpeggio": used.arpeggios}
        level = {"release": used.releases, "pulse": used.pulse, "volume": True}
        columns = level | note if used.vibrato else note | level
        return [key for key, kept in columns.items() if kept]

    def streams_of(self, tune: int) -> dict[ChannelId, int]:
        """By track, the numbers of a tune's streams."""
        return {track: tune * len(self.tracks) + n for n, track in enumerate(self.tracks)}

    def stage_settings(self, number: int | None) -> bytes:
        """What the song's stages need to know of a tune, or of the silent one."""
        mix = None if number is None else self.song.tunes[number].mix
        settled = (settle(self.song, number, stage, mix) for stage in self.features.stages)
        return b"".join(map(bytes, filter(None, settled)))

    def tune_settings(self, tune: Tune) -> bytes:
        """What follows those, and the streams' addresses before them, in a tune's entry."""
        strict = [MODES[tune.mix].strict] * has_strict_tune(self.song)
        speed = self.writer.speed_bytes(tune, tune.speed)
        swing_rows = [tune.swing_rows] * self.counters.swing
        return bytes([*speed, *self.counters.at(tune, (), 0), *swing_rows, tune.slot, *strict])


def plan_song(song: Song, controls: Collection[Control] = (), split: bool = False) -> Plan:
    """A looping effect brings the controls that can stop it."""
    loops = {Control.EFFECTS for effect in song.effects if effect.loop is not None}
    return _plan(song, frozenset({*controls, *loops}), split)


@lru_cache(maxsize=2)  # an export asks for the same song more than once
def _plan(song: Song, controls: frozenset[Control], split: bool) -> Plan:
    tunes = [tune_tracks(song, tune) for tune in song.tunes]
    effects = [effect_frames(song, effect).track for effect in song.effects]
    writer = _writer(song, tunes, effects)
    counters = Counters(writer.swing, Control.BEAT in controls)
    needed = [tune.streams(counters) for tune in tunes]
    tracks = [it for it in TRACKS if it in MAIN_VOICES or any(own[it].steps for own in needed)]
    streams = [
        writer.stream(own[track], tune.tune, ends_tune=tune.ends and track is tracks[0])
        for tune, own in zip(tunes, needed, strict=True)
        for track in tracks
    ]
    effect_streams = [writer.stream(effect) for effect in effects]
    tokens = [token for stream in streams for token in stream.tokens]
    distinct = {*tokens, *(token for stream in effect_streams for token in stream.tokens)}
    kinds = frozenset(token.kind for token in distinct)
    legato = Token(Kind.INSTRUMENT, writer.bank.legato) in distinct
    features = _features(song, writer, kinds, legato, tracks)

    starts = list(accumulate((len(stream.tokens) for stream in streams), initial=0))
    places = [
        (start, None if stream.loop is None else start + stream.loop)
        for start, stream in zip(starts, streams, strict=False)
    ]
    entries = [position for place in places for position in place if position is not None]
    files = list(pairwise(starts[:: len(tracks)] if split else (0, len(tokens))))
    chain = _SHORT_CHAIN if features.bends or len(tracks) > len(MAIN_VOICES) else _CHAIN
    chain = min([chain, *filter(None, (stage.longest_chain for stage in features.stages))])
    longest = max(end - start for start, end in files)
    bytes_a_token = None
    # A song that packs small needs no long reach, and has more codes for near replays instead.
    # One with very many sounds may have too few codes left for the long reach.
    tables = [
        (reach, CodeTable([*distinct, Token(Kind.END, 1)], 1 + len(writer.bank.drums), reach))
        for reach in (NEAR_REACH, MAX_REACH)
    ]
    tables = [(reach, codes) for reach, codes in tables if codes.near_events >= 0]
    for far_reach, codes in tables[-1:] if longest > _MOST_TOKENS_TO_PACK_SMALL else tables:
        try:
            packed = [
                pack(tokens, range(*file), entries, Limits(codes.near_events, far_reach, chain))
                for file in files
            ]
        except TooLargeError as error:
            packed, bytes_a_token = [], error.bytes_a_token
        if all(sum(piece.size for piece in pieces) <= far_reach for pieces in packed):
            break
    played = (track for tune in tunes for track in tune.played)
    reach = note_range(song, played, effects, Control.EFFECTS in controls)
    return Plan(
        song,
        features,
        controls,
        split,
        writer,
        counters,
        codes,
        kinds,
        legato,
        range(clamp_note(reach[0]), clamp_note(reach[-1]) + 1),
        reach[0] < LOWEST_NOTE or reach[-1] > HIGHEST_NOTE,
        tracks,
        streams,
        tokens,
        [piece for pieces in packed for piece in pieces],
        bytes_a_token,
        places,
        effect_streams,
    )


def _writer(song: Song, tunes: list[TuneTracks], effects: list[FlatTrack]) -> StreamWriter:
    steps = []
    lengths: set[tuple[int, int]] = set()
    for tune, _, tracks, _ in tunes:
        own = [step for track in tracks for step in track.distinct_steps()]
        speeds = {tune.speed, *(step.speed for step in own if step.speed)}
        lengths |= {swung_ticks(tune, speed) for speed in speeds}
        steps += own
    steps += [step for effect in effects for step in effect.distinct_steps()]
    bank = InstrumentBank(
        song,
        (step.instrument(song) for step in steps if step.attack is not None),
        released=any(step.off and not step.cut for step in steps),
    )
    return StreamWriter(
        bank,
        fractional_speeds=any(ticks % TICKS_A_FRAME for pair in lengths for ticks in pair),
        swing=any(first != second for first, second in lengths),
    )


def _features(
    song: Song, writer: StreamWriter, kinds: frozenset[Kind], legato: bool, tracks: list[ChannelId]
) -> Features:
    sequences = [encode_instrument(instrument) for instrument in writer.bank.instruments]
    return Features(
        effects=bool(song.effects),
        arpeggios=any(each.arpeggio for each in sequences),
        vibrato=any(each.pitch for each in sequences),
        slides=Kind.SLIDE in kinds,
        volumes=Kind.VOLUME in kinds or Kind.FILL in kinds,
        tempo=writer.fractional_speeds,
        commands=Kind.SPEED in kinds or Kind.CUE in kinds or legato or has_strict_tune(song),
        stages=tuple(stages_of(song)),
        swing=writer.swing,
        releases=Kind.RELEASE in kinds,
        delays=Kind.DELAY in kinds,
        voices=any(track in FURTHER_VOICES for track in tracks),
        drums=ChannelId.DRUMS in tracks,
        pulse=any(each.pulse for each in sequences),
    )
