"""The keys that were played, as a score's parts and notes."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from tracker.importers.formats.midi import non_notes
from tracker.importers.formats.midi.bends import bent_pitches
from tracker.importers.formats.midi.channel_groups import Played, instruments
from tracker.importers.formats.midi.general_midi import key_drum, program_name, program_preset
from tracker.importers.formats.midi.midi_channel import Key
from tracker.importers.formats.midi.performance import MOST_SENDERS_A_CHANNEL, Sender
from tracker.importers.score import Drum, Note, Part
from tracker.song.presets import PRESETS

_HIGHEST_VELOCITY = 127
# A notation program adds the hand to the name each time that it splits a staff.
_HAND_TWICE = re.compile(r"\b([LR]H)( \1)+\b")


def make_parts(played: Played, names: Mapping[int, str]) -> tuple[list[Part], Counter[str]]:
    """The parts, and how many keys are in none of them, by why. `names` are the tracks'."""
    # A name says nothing of one channel when its track has several, as in a file of type 0.
    senders_a_track = Counter(sender.track for sender in played)
    for sender, keys in played.items():
        name = names.get(sender.track, "") if senders_a_track[sender.track] == 1 else ""
        if (drums := non_notes.are_drums(keys, name)) is not None:
            for key in keys:
                key.drums = drums
    groups = instruments(played, names)
    parts = []
    left_out: Counter[str] = Counter()
    for number, group in zip(_numbers(groups), groups, strict=True):
        name = names.get(group[0].track, "")
        hint = name if senders_a_track[group[0].track] <= len(group) else ""
        all_keys = sorted((key for s in group for key in played[s]), key=lambda key: key.start)
        not_music = non_notes.why_not_music(all_keys, hint)
        keys = all_keys if not_music else _music(all_keys, hint, left_out)
        drum = non_notes.named_drum(keys, hint)
        notes = [note for key in keys for note in _notes(key, drum)]
        notes.sort(key=lambda note: (note.start, note.pitch))
        parts.append(Part(number, _name(name, keys), tuple(notes), not_music=not_music))
    return parts, left_out


def _numbers(groups: list[list[Sender]]) -> Iterator[int]:
    """A part that is exactly one channel has its number; others count on from 100 times it."""
    users = Counter(sender.channel for group in groups for sender in group)
    taken: Counter[int] = Counter()
    for group in groups:
        channel = group[0].channel
        taken[channel] += 1
        whole = len(group) == users[channel] == 1
        yield channel if whole else (MOST_SENDERS_A_CHANNEL + 1) * channel + taken[channel]


def _music(keys: list[Key], name: str, left_out: Counter[str]) -> list[Key]:
    pitched = [key for key in keys if not key.drums]
    switches = non_notes.keyswitches(pitched, name)
    unswitched = [key for key in keys if key.drums or key.number not in switches]
    heard = [key for key in unswitched if not non_notes.is_silent(key)] or unswitched
    left_out[non_notes.KEYSWITCHES] += len(keys) - len(unswitched)
    left_out[non_notes.SILENT] += len(unswitched) - len(heard)
    return heard


def _name(track_name: str, keys: Sequence[Key]) -> str:
    sounds = Counter("drums" if key.drums else program_name(key.program) for key in keys)
    sound = sounds.most_common(1)[0][0]
    track_name = _HAND_TWICE.sub(r"\1", track_name)
    return f"{track_name} ({sound})" if track_name else sound


def _notes(key: Key, named_drum: Drum | None) -> Iterator[Note]:
    """The note that a key strikes, then those to which it is bent."""
    preset = (named_drum or key_drum(key.number)) if key.drums else program_preset(key.program)
    drum = preset if isinstance(preset, Drum) else None
    release = None if key.release == key.end else key.release
    # A key that was never lifted has its release at its start.
    lifted = release if release is not None and release > key.start else key.end
    pitches = [(key.start, 0)] if drum else bent_pitches(key.bends, lifted)
    peak, level = key.expression.swell(key.start, lifted)
    for (start, bend), (end, _) in pairwise([*pitches, (key.end, 0)]):
        yield Note(
            start,
            end,
            key.number + key.tuning + bend,
            PRESETS[preset],
            key.velocity / _HIGHEST_VELOCITY * max(key.gain, 0 if drum else peak),
            drum,
            legato=start > key.start,
            release=max(release, start) if release is not None and end == key.end else None,
            channel=key.channel,
            contour=key.expression.contour(start, min(end, lifted), bend, level),
        )
