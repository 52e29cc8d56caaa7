"""Builds SID2MIDI text, siddump text and PSID files that all play the same registers.

A voice is a list of (frequency register, control, ADSR), one for each call of the play routine.
"""

import struct
from itertools import zip_longest
from math import log2

HZ_A_STEP = 985_248 / 2**24
TRIANGLE, PULSE, NOISE, TEST, GATE = 0x10, 0x40, 0x80, 0x08, 0x01
SILENCE = (0, 0, 0)
LOAD = 0x1000

_GERMAN = ["C-", "C#", "D-", "D#", "E-", "F-", "F#", "G-", "G#", "A-", "A#", "H-"]
_ENGLISH = ["C-", "Db", "D-", "Eb", "E-", "F-", "F#", "G-", "G#", "A-", "Bb", "B-"]


def register(pitch):
    return round(440 * 2 ** ((pitch - 69) / 12) / HZ_A_STEP)


def played(pitches, adsr=0x09A8, waves=(PULSE,), gate=None):
    """One attack with a pitch for each call. The last waveform holds; the gate drops at the end."""
    gate = len(pitches) - 1 if gate is None else gate
    return [
        (register(pitch), waves[min(call, len(waves) - 1)] | (call < gate), adsr)
        for call, pitch in enumerate(pitches)
    ]


def line(pitches, calls=12, **sound):
    return [frame for pitch in pitches for frame in played([pitch] * calls, **sound)]


def kick(calls=12):
    fall = [84, 50, 43, 38, 33, 29]
    return played((fall + [29] * calls)[:calls], 0x0808, (NOISE, PULSE))


def hi_hat(calls=12):
    return played([96] * calls, 0x0202, (NOISE,), gate=2)


MELODY = [72, 71, 69, 67, 69, 72, 76, 74, 72, 74, 71, 67, 64, 67, 71, 72]
BASS_LINE = [36, 43, 41, 43, 45, 40, 43, 36]


def tiny_tune():
    drums = (kick() + hi_hat()) * 8
    return [line(MELODY), drums, line(BASS_LINE, 24, adsr=0x08C8)]


def _calls(voices):
    return list(zip_longest(*[*voices, [], [], []][:3], fillvalue=SILENCE))


def _name(frequency, names):
    pitch = max(12, round(69 + 12 * log2(max(frequency, 1) * HZ_A_STEP / 440)))
    return f"{names[pitch % 12]}{pitch // 12 - 1}"


def sid2midi_text(voices=None, rate=50, title="Tiny tune", options=()):
    """`options` are the tool's own (an, eng, cake, ifdisp), and console for that edition."""
    lines = [
        f"{title} - SID2MIDI Text/SID Dump",
        "",
        f"Time format: minute:second.{'frame' if 'cake' in options else 'hundredth'}",
        "",
        "Time      " + "Note  Freq  PW  WF ADSR VL  " * 3 + "Filter",
        "=" * 108,
    ]
    before = [SILENCE] * 3
    for call, frames in enumerate(_calls(voices or tiny_tune())):
        unit = 30 if "cake" in options else 100
        seconds, fraction = divmod(int(call * unit / rate + (0 if unit == 30 else 0.5)), unit)
        cells = [_sid2midi_cell(*pair, options) for pair in zip(frames, before, strict=True)]
        stamp = f"{seconds // 60:02}:{seconds % 60:02}.{fraction:02}"
        lines.append("  ".join([stamp, *cells, "L__ ___   0 0"]))
        before = frames
    return "\n".join(lines) + "\n"


def _sid2midi_cell(frame, before, options):
    frequency, control, _ = frame
    names = _ENGLISH if "eng" in options else _GERMAN
    name = _name(frequency, names)
    if control & ~before[1] & GATE:
        note = f">{name}<"
    elif not control & 0xF0 or not (control & GATE or "console" in options):
        note = "---"
    else:
        note = name if "an" in options and name != _name(before[0], names) else "+++"
    hz = "----" if "ifdisp" in options else int(frequency * HZ_A_STEP)
    level = "--" if "console" in options else "ff" if control & GATE else "00"
    return f"{note:^5} {hz:>4} 2048 {control & ~GATE:02x} {before[2]:04x} {level}"


def siddump_text(voices=None, options=(), every=1):
    """`options` are s, z and n as in the tool, and hex and colour for its forks."""
    rule = "+-------+" + "---------------------------+" * 3 + "---------------+"
    lines = [
        "Load address: $1000 Init address: $1000 Play address: $1003",
        "",
        "| Frame |" + " Freq Note/Abs WF ADSR Pul |" * 3 + " FCut RC Typ V |",
        rule,
    ]
    calls = _calls(voices or tiny_tune())
    for call in range(0, len(calls), every):
        stamp = f"{call:6{'X' if 'hex' in options else 'd'}} "
        if "s" in options:
            stamp = f"{call // 3000}:{call // 50 % 60:02}.{call % 50:02}"
        cells = [
            _siddump_cell([frames[voice] for frames in calls[max(0, call - every) : call + 1]])
            for voice in range(3)
        ]
        row = "|".join(["", stamp, *cells, " .... .. ... . ", ""])
        row = row.replace(" .. ", " \x1b[1;32m..\x1b[0m ") if "colour" in options else row
        lines.append(row + " 1037 11 13 |" * ("z" in options))
        lines += [rule] * ("n" in options and call % 6 == 5)
    return "\n".join(lines) + "\n"


def _siddump_cell(frames):
    """The last of a voice's frames, after the first of them was printed."""
    frequency, control, adsr = (
        "." * width if len(frames) > 1 and now == before else f"{now:0{width}X}"
        for now, before, width in zip(frames[-1], frames[0], (4, 2, 4), strict=True)
    )
    gates = "".join(str(frame[1] & GATE) for frame in frames)
    name = f" {_name(frames[-1][0], _ENGLISH)} B0 " if "01" in gates or gates == "1" else " ... .. "
    return f" {frequency} {name} {control} {adsr} ... "


def psid_header(
    init=LOAD,
    play=LOAD,
    subtunes=1,
    first=1,
    timer=False,
    ntsc=False,
    magic=b"PSID",
    version=2,
    flags=0,
    sids=(0, 0),
    title=b"Tiny tun\xc3\xa9",
):
    """`timer` is True for every subtune, or the speed bits."""
    words = (version, 0x7C if version > 1 else 0x76, 0, init, play, subtunes, first)
    speed = 0xFFFFFFFF if timer is True else timer
    header = struct.pack(">4s7HI32s32s32s", magic, *words, speed, title, b"A model", b"")
    extension = struct.pack(">H2x2B", flags | (0x08 if ntsc else 0x04), *sids)
    return header + extension * (version > 1) + word(LOAD)


def word(value):
    return value.to_bytes(2, "little")


def code(text):
    """Machine code from hex, with a comment after each semicolon."""
    return bytes.fromhex(" ".join(row.partition(";")[0] for row in text.splitlines()))


def psid_file(*subtunes, loop=0, timer=None, extra=b"", **header):
    """A player that copies 15 registers from a table on each call, after running `extra`.

    Each subtune is a list of voices, and goes back to call `loop`, or stays on its last if None.
    """
    registers = [7 * voice + offset for voice in range(3) for offset in (0, 1, 5, 6, 4)]
    starts, tables, play = LOAD + 0x100, LOAD + 0x140, LOAD + 0x40
    init = code(f"""
        0A AA                                       ; X = subtune * 2
        BD {word(starts).hex()} 85 FB               ; the table's address
        BD {word(starts + 1).hex()} 85 FC
        A9 {(timer or 0) & 255:02X} 8D 04 DC        ; the timer
        A9 {(timer or 0) >> 8:02X} 8D 05 DC
        60""")
    routine = extra + code(f"""
        A0 00
        BE {word(starts + 0x20).hex()}              ; LDX register,Y
        B1 FB 9D 00 D4                              ; copy a value to the SID
        C8 C0 0F D0 F3                              ; all 15 of them
        B1 FB AA C8 B1 FB 86 FB 85 FC               ; then follow the link to the next call
        60""")
    data, addresses = b"", b""
    for voices in subtunes or [tiny_tune()]:
        first, calls = tables + len(data), _calls(voices)
        addresses += word(first)
        for call, frames in enumerate(calls, 1):
            after = call if call < len(calls) else call - 1 if loop is None else loop
            for frequency, control, adsr in frames:
                data += word(frequency) + adsr.to_bytes(2, "big") + bytes([control])
            data += word(first + 17 * after)
    program = init.ljust(0x40, b"\0") + routine.ljust(0xC0, b"\0")
    program += addresses.ljust(0x20, b"\0") + bytes(registers).ljust(0x20, b"\0") + data
    head = psid_header(play=play, subtunes=len(subtunes) or 1, timer=timer is not None, **header)
    return head + program


def driven(start, handler="", other="", voices=None, **header):
    """An RSID around `psid_file`'s player, whose play routine is called by `20 40 10`.

    `start` runs after its init, with interrupts off. `handler` lies at 0E00h and `other` at 0F00h.
    """
    player = psid_file(voices or [line(MELODY)])[0x7E:].replace(b"\x8d\x04\xdc", b"\xea" * 3, 1)
    player = player.replace(b"\x8d\x05\xdc", b"\xea" * 3, 1)
    own = (code(text).ljust(0x100, b"\0") for text in (f"78 20 00 10 {start}", handler, other))
    head = psid_header(**{"init": 0x0D00, "play": 0, "magic": b"RSID", **header})
    return head[:-2] + word(0x0D00) + b"".join(own) + player


def poke(address, *values):
    """Code that stores bytes from an address on."""
    return "".join(f" A9 {v:02X} 8D {word(address + n).hex()} " for n, v in enumerate(values))
