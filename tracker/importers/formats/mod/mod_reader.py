"""Reads a tracker module."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from math import inf

import numpy as np

from tracker.importers.chiplog.pitch_curve import Tone, tones_of_timbre
from tracker.importers.contour import Contour, by_frame
from tracker.importers.formats.mod.cut_off import is_cut_off
from tracker.importers.formats.mod.gates import Gate, split_at_attacks
from tracker.importers.formats.mod.metre import metre
from tracker.importers.formats.mod.mod_playback import Playback, count_subtunes, is_playable, play
from tracker.importers.formats.mod.sample_roles import SampleRole, assign_roles
from tracker.importers.formats.mod.waveform import Sample
from tracker.importers.header_names import header_names
from tracker.importers.options import ReadOptions
from tracker.importers.score import Note, Part, Score, Traits, check_limits, sample_names
from tracker.importers.subtunes import Subtunes
from tracker.system.errors import TrackerError
from tracker.system.progress import Progress

OPTIONS = ("subtune",)

_DRUM_SECONDS = 0.15
# These need no asking of libxmp, and count as modules even when it cannot load them.
_COMMON = re.compile(
    rb"Extended Module:|IMPM|.{44}SCRM|.{1080}(M[.!]K[.!]|O[CK]TA|[1-9]CHN|\d\dCH)", re.DOTALL
)
_UNPLAYED = {
    (b"PP20", b"XPKF"): "a crunched module; unpack it first",
    (b"MO3\x05",): "a compressed MO3 module; save it from OpenMPT as IT or XM",
    (b"THX\x00", b"THX\x01", b"HVL\x00", b"HVL\x01"): "an AHX or HivelyTracker module, "
    "which cannot be imported",
}


def recognises(data: bytes) -> bool:
    return bool(_COMMON.match(data) or _unplayed(data)) or is_playable(data)


def subtunes(data: bytes, options: ReadOptions) -> Subtunes:
    return Subtunes([""] * count_subtunes(data))


def read(data: bytes, options: ReadOptions, progress: Progress | None = None) -> Score:
    if not _COMMON.match(data) and (other := _unplayed(data)):
        raise TrackerError(f"this is {other}")
    warnings: list[str] = []
    playback = play(data, options.subtune, options.seconds, warnings)
    recording = playback.recording
    (title,), title_warnings = header_names([_title(data, playback)], options.encoding)
    samples = [Sample.of(raw) for raw in recording.samples]
    channels: dict[int, list[Gate]] = {}
    for number, muted in enumerate(recording.muted):
        channels[number + 1] = [] if muted else split_at_attacks(playback, number, samples)
        check_limits(sum(map(len, channels.values())))
        if progress:
            progress(number + 1, len(recording.muted))
    uses = defaultdict(list)
    for gates in channels.values():
        for gate in gates:
            uses[gate.sample].append(gate)
    if not uses and not any(len(sample.wave) for sample in samples):
        raise TrackerError("the module's samples are all empty or cut off, so it is silent")
    if is_cut_off(data, recording):
        if not uses:
            raise TrackerError("the file is cut off before the samples that it plays")
        warnings.append("the file is cut off; the notes of its lost samples are left out")
    roles = assign_roles(samples, recording.instruments, uses)
    duration = min(float(playback.times[-1]), options.seconds or inf)
    times = np.minimum(playback.times, duration).tolist()
    tones = _tones(uses, roles, playback)
    numbers = count()
    parts = tuple(
        Part(number, sample_names(notes), notes, shared=True)
        for number, gates in channels.items()
        if (
            notes := tuple(
                note
                for gate in gates
                for note in _notes(gate, roles[gate.sample], tones, times, numbers)
            )
        )
    )
    beats, bars, beats_a_bar, tempo_changes = metre(playback.rows)
    return Score(
        playback.kind,
        title,
        "",
        parts,
        duration,
        beats=tuple(beat for beat in beats if beat < duration),
        bars=bars,
        beats_a_bar=beats_a_bar,
        tempo_changes=tempo_changes,
        loop_start=playback.loop_start,
        warnings=(*warnings, *title_warnings),
        ends=playback.stops,
        traits=Traits(own_sounds=True),
    )


def _unplayed(data: bytes) -> str | None:
    return next((what for starts, what in _UNPLAYED.items() if data.startswith(starts)), None)


def _title(data: bytes, playback: Playback) -> bytes:
    """libxmp blanks out every letter past ASCII, so the common formats' are read in place."""
    fields = {"MOD": data[:20], "XM": data[17:37], "S3M": data[:28], "IT": data[4:30]}
    return fields.get(playback.kind, playback.recording.title)


def _tones(
    uses: Mapping[int, list[Gate]], roles: Mapping[int, SampleRole], playback: Playback
) -> dict[int, list[Tone]]:
    """The notes within each pitched gate, by the gate's identity."""
    found: dict[int, list[Tone]] = {}
    rate = 1 / float(np.median(np.diff(playback.times)))
    for sample, gates in uses.items():
        if not roles[sample].drum:
            curves = [tuple((it.shifts + roles[sample].pitch).round(2).tolist()) for it in gates]
            tones = tones_of_timbre(Counter(curves), rate)
            found |= {id(gate): tones[curve] for gate, curve in zip(gates, curves, strict=True)}
    return found


def _notes(
    gate: Gate,
    role: SampleRole,
    tones: Mapping[int, list[Tone]],
    times: Sequence[float],
    numbers: Iterator[int],
) -> Iterator[Note]:
    ticks = len(gate.shifts)
    attack, end = times[gate.tick], times[gate.tick + ticks]
    if role.drum:
        pitch, end = round(role.pitch + gate.shifts[0]), min(end, attack + _DRUM_SECONDS)
        timbre, number = gate.sample + 1, next(numbers)
        yield Note(
            attack, end, pitch, role.sound, gate.volume, role.drum, timbre=timbre, number=number
        )
        return
    rate = ticks / (end - attack)
    levels, found = by_frame(gate.levels, rate), tones[id(gate)]
    for index, tone in enumerate(found):
        stop = found[index + 1].start if index + 1 < len(found) else ticks
        start = times[gate.tick + tone.start]
        bends = by_frame(gate.shifts[tone.start : stop] + (role.pitch - tone.pitch), rate)
        yield Note(
            start,
            times[gate.tick + stop],
            min(max(tone.pitch, 0), 127),
            role.sound,
            gate.volume,
            legato=index > 0 and tone.cycle == found[index - 1].cycle,
            timbre=gate.sample + 1,
            contour=Contour(bends, levels, role.pulse, tone.cycle),
            number=next(numbers),
        )
