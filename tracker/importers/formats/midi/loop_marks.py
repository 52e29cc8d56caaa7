"""The ways in which sequencers and game engines mark a loop in a MIDI file."""

import re
from collections import defaultdict
from typing import NamedTuple

from tracker.importers.formats.midi.events import CUE, MARKER, TEXT, Event, Meta, metas

# Texts, in lower case with nothing but their letters. The brackets are the Game Boy Advance's.
_STARTS = re.compile(rb"loop(start|begin|point|in|from|a)?|(start|begin)(of)?loop|\[")
_ENDS = re.compile(rb"loop(end|stop|out|back|b)|end(of)?loop|\]")
_TRACK_LOOPS = re.compile(rb"(lead|bass|voice|drums)loop")  # only our export writes these
_NO_LOOP = re.compile(rb"noloop")
# The controllers for the start and the end, in order of trust.
_CONTROLLER_PAIRS = (
    (118, 119),  # Apogee's EMIDI, for the whole song
    (116, 117),  # XMIDI and EMIDI
    (110, 111),  # HMI
)
_TOUHOU_PAIR = 2, 4  # breath and foot controllers, so they count only once each and at value 0
_RPG_MAKER_START = 111


class LoopMarks(NamedTuple):
    """In ticks."""

    start: int | None = None
    end: int | None = None
    ends: bool = False  # the file says that it does not loop
    exported: bool = False  # they are those of our own export


def loop_marks(events: list[Event]) -> LoopMarks:
    return _in_texts(events) or _in_controllers(events) or LoopMarks()


def is_loop_text(text: bytes) -> bool:
    return any(it.fullmatch(_letters(text)) for it in (_STARTS, _ENDS, _TRACK_LOOPS, _NO_LOOP))


def _in_texts(events: list[Event]) -> LoopMarks | None:
    texts = [(event.tick, _letters(data)) for event, data in metas(events, MARKER, CUE)]
    # A plain text event may be a lyric, so there a bare "loop" or bracket does not count.
    plain = ((event.tick, _letters(data)) for event, data in metas(events, TEXT))
    texts = sorted([*texts, *(each for each in plain if len(each[1]) > len(b"loop"))])

    def ticks(pattern: re.Pattern[bytes]) -> list[int]:
        return [tick for tick, text in texts if pattern.fullmatch(text)]

    starts, ends, tracks = ticks(_STARTS), ticks(_ENDS), ticks(_TRACK_LOOPS)
    if ticks(_NO_LOOP):
        return LoopMarks(ends=True, exported=True)
    if tracks:  # any other such marker in our export is a section's name
        starts, ends = ticks(re.compile(b"loopstart")), ticks(re.compile(b"loopend"))
    if starts or ends:
        start = starts[0] if starts else 0
        return LoopMarks(
            start, next((end for end in ends if end > start), None), exported=bool(tracks)
        )
    return None


def _letters(text: bytes) -> bytes:
    return re.sub(rb"[^a-z]", b"", text.lower()) or text.strip(b"\0 ")


def _in_controllers(events: list[Event]) -> LoopMarks | None:
    ticks: defaultdict[int, set[int]] = defaultdict(set)
    moved = set()  # the controllers that ever have a value
    for tick, _, message in events:
        if not isinstance(message, Meta) and message.type == "control_change":
            ticks[message.control].add(tick)
            if message.value:
                moved.add(message.control)
    pairs = [*_CONTROLLER_PAIRS, *[_TOUHOU_PAIR] * moved.isdisjoint(_TOUHOU_PAIR)]
    for opening, closing in pairs:
        starts, ends = ticks[opening], ticks[closing]
        if len(starts) == len(ends) == 1 and min(starts) < min(ends):
            return LoopMarks(min(starts), min(ends))
    for opening in (_RPG_MAKER_START, *(opening for opening, _ in _CONTROLLER_PAIRS[:2])):
        if len(ticks[opening]) == 1:
            return LoopMarks(min(ticks[opening]))
    return None
