"""Builds modules.

A pattern maps (row, channel from 1) to a cell such as "C-2 1 C20": note, sample and effect,
each of which may be dots. C-2 is period 428, at which the default sample sounds MIDI 60.
"""

import struct
from typing import NamedTuple

import numpy as np

RATE = 8_287
_NOTES = ["C-", "C#", "D-", "D#", "E-", "F-", "F#", "G-", "G#", "A-", "A#", "B-"]


class Sample(NamedTuple):
    wave: np.ndarray  # from -1 to 1
    looped: bool = False
    name: str = ""
    volume: int = 64
    finetune: int = 0


def square(cycle=32, **fields):
    return Sample(np.repeat([1.0, -1.0], cycle // 2), looped=True, **fields)


def tone(pitches, seconds=0.8, half_life=0.4, partials=(1, 0.5, 0.3), **fields):
    time = np.arange(int(seconds * RATE)) / RATE
    wave = sum(
        level * np.sin(2 * np.pi * 440 * 2 ** ((pitch - 69) / 12) * number * time)
        for pitch in pitches
        for number, level in enumerate(partials, 1)
    )
    return Sample(wave / np.abs(wave).max() * 0.5 ** (time / half_life), **fields)


def kick():
    time = np.arange(RATE // 4) / RATE
    phase = np.cumsum(45 + 130 * np.exp(-time * 25)) / RATE
    return Sample(np.sin(2 * np.pi * phase) * np.exp(-time * 12))


def noise(half_life, bright):
    wave = np.random.default_rng(1).uniform(-1, 1, int(half_life * 5 * RATE))
    wave = np.diff(wave, 2) / 4 if bright else np.convolve(wave, [0.5, 0.5])
    return Sample(wave * 0.5 ** (np.arange(len(wave)) / RATE / half_life))


def _cell(text):
    note, sample, effect = [*text.split(), ".", "."][:3]
    period = 0
    if note[0] != ".":
        period = round(428 / 2 ** (_NOTES.index(note[:2]) / 12 + int(note[2]) - 2))
    number, command = (0 if field[0] == "." else int(field, 16) for field in (sample, effect))
    return struct.pack(">HH", number >> 4 << 12 | period, (number & 15) << 12 | command)


def mod_file(*patterns, orders=None, samples=None, channels=4, tag=None, restart=127, slots=31):
    samples = samples or [square()]
    orders = bytes(range(len(patterns)) if orders is None else orders)
    records, sounds = b"", b""
    for each in samples:
        data = np.round(each.wave[: len(each.wave) // 2 * 2] * 120).astype(np.int8).tobytes()
        loop = len(data) // 2 if each.looped else 1
        fields = (each.name.encode(), len(data) // 2, each.finetune & 15, each.volume, 0, loop)
        records += struct.pack(">22sHBBHH", *fields)
        sounds += data
    if tag is None:
        tag = b"M.K." if channels == 4 else b"%dCHN" % channels
    cells = b"".join(
        _cell(pattern[row, channel]) if (row, channel) in pattern else bytes(4)
        for pattern in patterns
        for row in range(64)
        for channel in range(1, channels + 1)
    )
    song = bytes([len(orders), restart]) + orders.ljust(128, b"\0")
    return (
        b"Tiny module".ljust(20, b"\0")
        + records.ljust(30 * slots, b"\0")
        + song
        + tag
        + cells
        + sounds
    )


# Each of these plays a square wave on successive rows, so many semitones above middle C.
_TITLE, _WAVE = b"Tiny module", bytes([100] * 16 + [156] * 16)


def xm_file(semitones):
    header = struct.pack("<HI8H", 0x104, 276, 1, 0, 2, 1, 1, 1, 6, 125) + bytes(256)
    cells = b"".join(bytes([0x83, 49 + it, 1, 0x80]) for it in semitones)
    cells += b"\x80\x80" * (64 - len(semitones))
    instrument = struct.pack("<I22sBHI", 263, b"", 0, 1, 40).ljust(263, b"\0")
    sample = struct.pack("<3IBbBBbB22s", 32, 0, 32, 64, 0, 1, 128, 0, 0, b"")
    steps = bytes((now - last) % 256 for last, now in zip(b"\0" + _WAVE, _WAVE, strict=False))
    names = b"Extended Module: " + _TITLE.ljust(20) + b"\x1a" + b"FastTracker v2.00".ljust(20)
    pattern = struct.pack("<IBHH", 9, 0, 64, len(cells)) + cells
    return names + header + pattern + instrument + sample + steps


def s3m_file(semitones):
    fields = (_TITLE, 0x1A, 16, 2, 1, 1, 0, 0x1320, 1, b"SCRM", 64, 6, 125, 48)
    header = struct.pack("<28sBB2x6H4s4B12x", *fields) + b"\0" + b"\xff" * 31
    header += b"\0\xff" + struct.pack("<HH", 7, 14)
    sample = struct.pack("<B13xH3IB2xBI40x4s", 1, 12, 32, 0, 32, 64, 1, 8363, b"SCRS")
    cells = b"".join(bytes([0x20, 0x40 + it // 12 * 16 + it % 12, 1, 0]) for it in semitones)
    cells += bytes(64 - len(semitones))
    return header.ljust(112, b"\0") + sample + _WAVE + struct.pack("<H", len(cells) + 2) + cells


def it_file(semitones):
    fields = (b"IMPM", _TITLE, 2, 0, 1, 1, 0x214, 0x214, 8, 0, 128, 48, 6, 125)
    header = struct.pack("<4s26s2x8H4B12x", *fields) + b"\x20" * 64 + b"\x40" * 64
    header += b"\0\xff" + struct.pack("<II", 202, 314)
    sample = struct.pack("<4s13x3B26xBx4I8xI4x", b"IMPS", 64, 0x11, 64, 1, 32, 0, 32, 8363, 282)
    cells = b"".join(bytes([0x81, 3, 60 + it, 1, 0]) for it in semitones)
    cells += bytes(64 - len(semitones))
    return header + sample + _WAVE + struct.pack("<HH4x", len(cells), 64) + cells


def column(channel, cells, every=1):
    return {(row * every, channel): cell for row, cell in enumerate(cells) if cell}


MELODY = "C-3 B-2 A-2 G-2 A-2 C-3 E-3 D-3 C-3 D-3 B-2 G-2 E-2 G-2 B-2 C-3"


def tiny_mod():
    """Drums on channel 1, bass on 2, a held chord on 3 and the melody on 4."""
    pattern = (
        column(1, ["C-2 3", "C-3 4"] * 8, 4)
        | column(2, [f"{note} 2" for note in ["C-2", "G-2", "F-2", "G-2"] * 2], 8)
        | column(3, ["C-2 1 C18", "G-1 1 C18"], 32)
        | column(4, [f"{note} 1" for note in MELODY.split()], 4)
    )
    return mod_file(pattern, samples=[square(), square(128), kick(), noise(0.02, bright=True)])
