"""From a recording of the registers to a score."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tracker.errors import TrackerError
from tracker.importers.formats.sid import contour
from tracker.importers.formats.sid.drums import find_drums
from tracker.importers.formats.sid.envelope import Envelope
from tracker.importers.formats.sid.recording import Recording, check_duration
from tracker.importers.formats.sid.sounds import (
    Sound,
    Use,
    envelope_of,
    instrument_for,
    playable,
    usual_cycles,
)
from tracker.importers.formats.sid.strikes import HISS, MUTED, TONE, Strike, cut
from tracker.importers.score import Drum, Note, Part, Score
from tracker.song.model import Instrument
from tracker.song.presets import PRESETS

MAX_NOTES = 200_000

_BLUR_SECONDS = 0.08  # a vague start or end this near to any voice's attack is moved onto it
_RESTART_SECONDS = 0.09  # players silence a voice for up to this long before its next attack
_DRUM_SECONDS = 0.12
_KNOWN_CYCLES = 32
_FEWEST_LINE_PITCHES = 3


class _Piece(NamedTuple):
    """A note within a strike, timed in calls from the attack."""

    tone: contour.Tone
    end: int
    sound: Sound | Drum
    vibrato: float = 0


class _Curve(NamedTuple):
    """The pitched calls of a strike, for as long as its envelope lets it be heard."""

    calls: list[int]
    pitches: list[float]
    end: int


def transcribe(
    recording: Recording, kind: str, title: str = "", author: str = "", warnings: Iterable[str] = ()
) -> Score:
    duration, rate = float(recording.times[-1]), recording.rate
    check_duration(duration)
    _check_notes(int(recording.attack.sum()))
    times = recording.times.tolist()
    voices = cut(recording)
    counts = Counter(strike for voice in voices for _, strike in voice)
    pieces = _analyse(counts, rate, recording.complete)
    _check_notes(sum(len(pieces[strike]) * count for strike, count in counts.items()))
    instruments = _instruments(pieces, counts, rate)
    attacks = sorted({start for voice in voices for start, _ in voice})
    parts = []
    for number, voice in enumerate(voices, 1):
        limits = [*(start for start, _ in voice[1:]), len(times) - 1]
        notes = []
        for (start, strike), limit in zip(voice, limits, strict=False):
            before = None
            for first, last, piece in _placed(pieces[strike], start, limit, attacks, rate):
                sound = instruments[piece.sound]
                notes.append(
                    Note(
                        times[first],
                        times[last],
                        piece.tone.pitch,
                        sound,
                        drum=piece.sound if isinstance(piece.sound, Drum) else None,
                        legato=sound is before,
                        timbre=strike.adsr,
                    )
                )
                before = sound
        if notes:
            parts.append(Part(number, f"Voice {number}", tuple(notes), shared=True))
    muted = sum(n for each, n in counts.items() if pieces[each] and _is_muted_note(each, pieces))
    remarks = [f"{muted:,} notes have no waveform; they are kept at their written pitch"]
    return Score(
        kind,
        title,
        author,
        tuple(parts),
        duration,
        tick=recording.tick,
        warnings=(*warnings, *(remarks if muted else ())),
    )


def _check_notes(count: int) -> None:
    if count > MAX_NOTES:
        raise TrackerError(
            f"it has {count:,} notes; the limit is {MAX_NOTES:,}. "
            "Import a part of it with --seconds"
        )


def _is_muted_note(strike: Strike, pieces: Mapping[Strike, list[_Piece]]) -> bool:
    return TONE not in strike.kinds and isinstance(pieces[strike][0].sound, Sound)


def _analyse(
    counts: Mapping[Strike, int], rate: float, complete: bool
) -> dict[Strike, list[_Piece]]:
    drums = find_drums(counts, rate)
    melodic = {each.adsr for each in counts if not drums[each] and TONE in each.kinds}
    melodic |= _muted_lines(counts)
    pieces: dict[Strike, list[_Piece]] = {}
    families: dict[int, dict[Strike, int]] = defaultdict(dict)
    for strike, count in counts.items():
        drum = drums[strike]
        # A player may switch a sound's waveform off and go on playing its notes.
        muted = strike.kinds[0] == MUTED and TONE not in strike.kinds and strike.adsr in melodic
        if muted or (not drum and TONE in strike.kinds):
            families[strike.adsr][strike] = count
        elif drum:
            end = strike.delay + max(1, min(len(strike.kinds), round(_DRUM_SECONDS * rate)))
            pieces[strike] = [_Piece(contour.Tone(0, round(strike.pitches[0])), end, drum)]
        else:
            pieces[strike] = []
    for family in families.values():
        pieces |= _pitched(family, rate, complete)
    return pieces


def _muted_lines(strikes: Iterable[Strike]) -> set[int]:
    """The envelopes that play a line of notes with no waveform but a tick of noise at most."""
    pitches = defaultdict(set)
    for strike in strikes:
        if strike.kinds[0] == MUTED and strike.kinds.count(MUTED) > strike.kinds.count(HISS):
            pitches[strike.adsr].add(round(strike.pitches[0]))
    return {adsr for adsr, played in pitches.items() if len(played) >= _FEWEST_LINE_PITCHES}


def _pitched(
    family: Mapping[Strike, int], rate: float, complete: bool
) -> dict[Strike, list[_Piece]]:
    """The notes of strikes with one ADSR, whose long ones explain the short ones."""
    envelope = envelope_of(family, rate)
    curves = {strike: _curve(strike, envelope, rate) for strike in family}
    tones = {
        strike: contour.tones(curve.pitches, rate)
        if complete
        else [contour.Tone(0, round(curve.pitches[0]))]
        for strike, curve in curves.items()
    }
    cycles: Counter[contour.Cycle] = Counter()
    for strike, found in tones.items():
        for tone in found:
            cycles[tone.cycle] += family[strike]
    known = [cycle for cycle, _ in cycles.most_common(_KNOWN_CYCLES)]
    usual = usual_cycles(cycles)
    pieces: dict[Strike, list[_Piece]] = {}
    for strike, curve in curves.items():
        found = tones[strike] or [contour.best_guess(curve.pitches, rate, known)]
        stops = [*(tone.start for tone in found[1:]), len(curve.calls)]
        pieces[strike] = [
            _Piece(
                tone._replace(start=curve.calls[tone.start] if tone.start else 0),
                curve.end,
                Sound(envelope, playable(usual.get(tone.cycle, tone.cycle))),
                contour.vibrato_depth(curve.pitches[tone.start : stop], tone.pitch),
            )
            for tone, stop in zip(found, stops, strict=True)
        ]
    return pieces


def _curve(strike: Strike, envelope: Envelope, rate: float) -> _Curve:
    wanted = TONE if TONE in strike.kinds else MUTED
    seconds = envelope.seconds_heard(None if strike.gate is None else strike.gate / rate)
    if strike.damped is not None:
        seconds = min(seconds, strike.damped / rate)
    shortest = strike.kinds.index(wanted) + round(_RESTART_SECONDS * rate) + 1
    heard = round(min(len(strike.kinds), max(shortest, seconds * rate - strike.delay)))
    calls = [call for call in range(heard) if strike.kinds[call] == wanted]
    # With no waveform there is only the written pitch, and some dumps show no later one.
    pitches = [strike.pitches[call if wanted == TONE else 0] for call in calls]
    return _Curve([call + strike.delay for call in calls], pitches, strike.delay + heard)


def _instruments(
    pieces: Mapping[Strike, list[_Piece]], counts: Mapping[Strike, int], rate: float
) -> dict[Sound | Drum, Instrument]:
    uses: dict[Sound, list[Use]] = defaultdict(list)
    for strike, found in pieces.items():
        for index, (tone, end, sound, vibrato) in enumerate(found, 1):
            if isinstance(sound, Sound):
                stop = found[index].tone.start if index < len(found) else end
                use = Use(tone.pitch, (stop - tone.start) / rate, vibrato)
                uses[sound] += [use] * counts[strike]
    instruments: dict[Sound | Drum, Instrument] = {drum: PRESETS[drum] for drum in Drum}
    alike: dict[object, Instrument] = {}
    for sound in sorted(uses, key=lambda each: -len(uses[each])):
        made = instrument_for(sound, uses[sound])
        instruments[sound] = alike.setdefault((made.volume, made.arpeggio, made.pitch), made)
    return instruments


def _placed(
    pieces: list[_Piece], start: int, limit: int, attacks: list[int], rate: float
) -> list[tuple[int, int, _Piece]]:
    """The first call and the end of each piece of a strike that runs from `start` to `limit`."""
    if not pieces:
        return []
    blur = _BLUR_SECONDS * rate
    end = start + pieces[0].end
    if limit - end <= _RESTART_SECONDS * rate:
        end = limit
    elif (near := _nearest(attacks, end, blur)) > start:
        end = near
    kept = {start: pieces[0]}
    latest = start
    for piece in pieces[1:]:
        first = start + piece.tone.start
        first = first if piece.tone.exact else _nearest(attacks, first, blur)
        if latest < first < end:
            kept[first], latest = piece, first
        elif start < first == latest:
            kept[first] = piece
    return list(zip(kept, [*list(kept)[1:], end], kept.values(), strict=True))


def _nearest(attacks: list[int], call: int, reach: float) -> int:
    after = bisect_left(attacks, call)
    nearest = min(attacks[max(0, after - 1) : after + 1], key=lambda attack: abs(attack - call))
    return nearest if abs(nearest - call) <= reach else call
