"""Finds the channels that are one instrument: a guitar's strings, or an MPE keyboard's fingers."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import median

from tracker.importers.formats.midi.general_midi import BASSES, DRUM_CHANNEL, GUITARS
from tracker.importers.formats.midi.midi_channel import Key
from tracker.importers.formats.midi.performance import Sender

_OVERLAP = 0.03  # seconds by which a note may run into the next and not sound with it
_RARELY = 0.15  # a share of the notes
_WIDEST_STEP = 12  # semitones between the middle pitches of neighbouring strings
_FEWEST_STRINGS, _FEWEST_STRINGS_AMONG_OTHERS = 3, 4  # in a track of their own, and otherwise
_FEWEST_FINGERS = 6  # channels that an MPE keyboard goes round

Played = Mapping[Sender, Sequence[Key]]


def instruments(played: Played, names: Mapping[int, str]) -> list[list[Sender]]:
    """The senders, in groups that are each one instrument."""
    several_tracks = len({sender.track for sender in played}) > 1
    alike: defaultdict[object, list[Sender]] = defaultdict(list)
    for sender, keys in sorted(played.items()):
        label = names.get(sender.track) or sender.track
        alike[sender if keys[0].drums else (sender.port, label, _program(keys))].append(sender)
    groups = []
    for senders in alike.values():
        own_track = several_tracks and len({sender.track for sender in senders}) == 1
        for run in [senders] if own_track else _neighbours(senders):
            joined = len(run) > 1 and _is_one_instrument([played[s] for s in run], own_track)
            groups += [run] if joined else [[sender] for sender in run]
    return sorted(groups)


def _program(keys: Sequence[Key]) -> int:
    return Counter(key.program for key in keys).most_common(1)[0][0]


def _neighbours(senders: list[Sender]) -> Iterator[list[Sender]]:
    """Runs of channels. One string may be unused, and the drums' channel is stepped over."""
    run = senders[:1]
    for sender in senders[1:]:
        last = run[-1].channel
        if not 0 < sender.channel - last - (last < DRUM_CHANNEL < sender.channel) <= 2:
            yield run
            run = []
        run.append(sender)
    yield run


def _is_one_instrument(channels: list[Sequence[Key]], own_track: bool) -> bool:
    middles = sorted(median(key.number for key in keys) for keys in channels)
    if max(high - low for low, high in pairwise(middles)) > _WIDEST_STEP:
        return False
    everything = sorted((key for keys in channels for key in keys), key=lambda key: key.start)
    if _overlapping(everything, across_channels=True) < _RARELY:
        return True  # they take turns, as a guitar editor's plain and bent notes do
    if any(_overlapping(keys, across_channels=False) > _RARELY for keys in channels):
        return False
    if own_track:
        return len(channels) >= _FEWEST_STRINGS
    fretted = _program(everything) in (*GUITARS, *BASSES)
    in_rotation = len(channels) >= _FEWEST_FINGERS and middles[-1] - middles[0] <= _WIDEST_STEP
    return (fretted and len(channels) >= _FEWEST_STRINGS_AMONG_OTHERS) or in_rotation


def _overlapping(keys: Sequence[Key], across_channels: bool) -> float:
    """The share of the keys that are struck while another is held."""
    held_until: dict[int, float] = {}
    count = 0
    for key in keys:
        count += any(
            until > key.start + _OVERLAP and (channel != key.channel) == across_channels
            for channel, until in held_until.items()
        )
        until = max(key.release or 0, key.start + 2 * _OVERLAP)
        held_until[key.channel] = max(held_until.get(key.channel, 0), until)
    return count / len(keys)
