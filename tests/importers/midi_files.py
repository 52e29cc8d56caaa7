"""MIDI files built byte by byte, so that tests can put any fault in them."""

import struct

PPQ = 480
END = b"\xff\x2f\x00"


def number(value):
    groups = [value & 0x7F]
    while value := value >> 7:
        groups.append(value & 0x7F | 0x80)
    return bytes(reversed(groups))


def meta(kind, data):
    return bytes([0xFF, kind]) + number(len(data)) + data


def tempo(bpm):
    return meta(0x51, round(60e6 / bpm).to_bytes(3))


def control(channel, controller, value):
    return bytes([0xAF + channel, controller, value])


def program(channel, value):
    return bytes([0xBF + channel, value])


def note(channel, beat, beats, pitch, velocity=100):
    """Two events, as (beat, bytes). Channels count from 1."""
    return [
        (beat, bytes([0x8F + channel, pitch, velocity])),
        (beat + beats, bytes([0x7F + channel, pitch, 0])),
    ]


def run(channel, pitches, step=1, start=0, length=None):
    return [
        event
        for index, pitch in enumerate(pitches)
        for event in note(channel, start + index * step, length or step, pitch)
    ]


def track(events, end=END):
    data, now = b"", 0
    timed = [(round(beat * PPQ), message) for beat, message in events]
    for tick, message in sorted(timed, key=lambda event: event[0]):
        data, now = data + number(tick - now) + message, tick
    return data + (b"\0" + end if end else b"")


def chunk(name, data):
    return name + struct.pack(">L", len(data)) + data


def header(tracks=1, kind=1, division=PPQ, extra=b""):
    return chunk(b"MThd", struct.pack(">HHH", kind, tracks, division) + extra)


def midi_file(*tracks, kind=1, division=PPQ):
    bodies = [each if isinstance(each, bytes) else track(each) for each in tracks]
    return header(len(tracks), kind, division) + b"".join(chunk(b"MTrk", body) for body in bodies)


TUNE = [72, 74, 76, 79, 77, 76, 74, 71, 72, 76, 74, 69, 71, 72, 74, 72]


def tiny_midi():
    """Four bars: a tune on channel 1, a bass on 2, chords on 3 and drums on 10."""
    chords = [event for pitch in (55, 60, 64) for event in run(3, [pitch] * 4, 4)]
    return midi_file(
        [(0, meta(3, b"Tiny tune")), (0, tempo(120))],
        [(0, meta(3, b"Melody")), (0, program(1, 73)), *run(1, TUNE)],
        [(0, program(2, 33)), *run(2, [36, 43, 41, 43] * 2, 2, length=1)],
        [(0, program(3, 48)), *chords],
        run(10, [36, 38] * 8, length=0.25),
    )
