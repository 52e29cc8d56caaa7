"""Builds VGM, YM and AY files, and archives of them. A frame is a list of the AY's registers."""

import gzip
import struct
import zipfile
from io import BytesIO

from tracker.song.notes import note_hz

MELODY = [60, 64, 67, 72, 67, 67, 62, 65]
DECAY = [15, 14, 13, 12, 11, 11, 10, 10, 9, 9]
ST_HZ, MSX_HZ, SPECTRUM_HZ, CPC_HZ, SEGA_HZ = 2_000_000, 1_789_772, 1_773_400, 1_000_000, 3_579_545
TONE_A, NOISE_A, NEITHER, NO_SHAPE = 0x3E, 0x37, 0x3F, 0xFF


def frame(pitch=60, level=15, mixer=TONE_A, noise=0, envelope=0, shape=NO_SHAPE, clock=ST_HZ):
    """Channel A alone."""
    high, low = divmod(round(clock / 16 / note_hz(pitch)), 256)
    return [low, high, 0, 0, 0, 0, noise, mixer, level, 0, 0, envelope & 255, envelope >> 8, shape]


def line(pitches=MELODY, levels=DECAY, clock=ST_HZ):
    return [frame(pitch, level, clock=clock) for pitch in pitches for level in levels]


def ym_file(frames, tag=b"YM5!", clock=ST_HZ, rate=50, loop=0, interleaved=True, samples=()):
    if tag in (b"YM2!", b"YM3!", b"YM3b"):
        body = b"".join(map(bytes, zip(*frames, strict=True)))
        return tag + body + struct.pack("<I", loop) * (tag == b"YM3b")
    rows = [[*each, 0, 0][:16] for each in frames]
    return b"".join(
        [
            tag + b"LeOnArD!",
            struct.pack(">IIHIHIH", len(rows), interleaved, len(samples), clock, rate, loop, 0),
            *(struct.pack(">I", len(sample)) + sample for sample in samples),
            b"Road\0Anon\0A comment\0",
            *map(bytes, zip(*rows, strict=True) if interleaved else rows),
            b"End!",
        ]
    )


def wait(samples):
    return b"\x61" + struct.pack("<H", samples)


def ay_commands(frames, code=0xA0, second=False, between=b""):
    """For each frame, the VGM commands that write it."""
    return [
        b"".join(
            bytes([code, register | second << 7, value]) + between
            for register, value in enumerate(each)
            if (register, value) != (13, NO_SHAPE)
        )
        for each in frames
    ]


def sn_commands(pitches=MELODY, levels=DECAY, code=0x50, channel=0, attenuator=0, divider=32):
    commands = []
    for pitch in pitches:
        high, low = divmod(round(SEGA_HZ / divider / note_hz(pitch)), 16)
        period = bytes([code, 0x80 | channel << 5 | low, code, high])
        commands += [period + bytes([code, 0x9F - level | attenuator << 5]) for level in levels]
    return commands


def vgm_file(commands, fields, pause=b"\x62", loop=0, tag=("Road", "", "", "", "", "", "Anon")):
    """`fields` are header words by their place, and `loop` is a length in samples."""
    body = b"".join(each + pause for each in commands) + b"\x66"
    header = bytearray(b"Vgm ".ljust(0x100, b"\0"))
    usual = {0x08: 0x171, 0x14: 0x100 + len(body) - 0x14, 0x18: 735 * len(commands), 0x34: 0xCC}
    for at, value in (usual | {0x1C: loop and 0xE4, 0x20: loop} | fields).items():
        struct.pack_into("<I", header, at, value)
    texts = "".join(f"{text}\0" for text in tag).encode("utf-16le")
    return bytes(header) + body + b"Gd3 " + struct.pack("<II", 0x100, len(texts)) + texts


# Each sends register D the value E.
SPECTRUM_OUT = "01 FD FF ED 51 06 BF ED 59 C9"  # select at FFFDh, write at BFFDh
CPC_OUT = (
    "06 F4 ED 51 01 C0 F6 ED 49 0E 00 ED 49"  # D to the 8255's port A; select; rest
    "06 F4 ED 59 01 80 F6 ED 49 0E 00 ED 49 C9"  # E; write; rest
)


def table_player(frames, loop=0, out=SPECTRUM_OUT):
    """Code for 8000h that writes 13 registers a call from a table, and then goes back to `loop`."""
    again = 0x8102 + 14 * loop + 1
    code = (
        "2A 00 81 7E 23 B7 28 03"  # ld hl,(8100h); a frame starts with 0, the table's end with 1
        f"21 {struct.pack('<H', again).hex()}"
        "16 00 5E 23 CD 40 80 14 7A FE 0D 20 F5"  # each register through the routine at 8040h
        "22 00 81 C9"
    )
    table = b"".join(bytes([0, *each[:13]]) for each in frames) + b"\1"
    program = bytes.fromhex(code).ljust(0x40, b"\0") + bytes.fromhex(out)
    return program.ljust(0xFF, b"\0") + b"\xc9\x02\x81" + table  # 80FFh is a ret, for init


def ay_file(programs, init=0x80FF, play=0x8000, first=0, frames=0, registers=0):
    """A subtune for each program, which is loaded at 8000h."""
    data = bytearray(b"ZXAYEMUL\0\3\0\0\0\0\0\0" + bytes([len(programs) - 1, first]) + b"\0\2")
    data += bytes(4 * len(programs))

    def append(pointer, content):
        struct.pack_into(">H", data, pointer, len(data) - pointer)
        data.extend(content)
        return len(data) - len(content)

    append(12, b"Anon\0")
    for number, program in enumerate(programs):
        append(20 + 4 * number, f"Level {number + 1}\0".encode())
        song = append(22 + 4 * number, struct.pack(">4xH2xH4x", frames, registers))
        append(song + 10, struct.pack(">3H", 0xF000, init, play))
        blocks = append(song + 12, struct.pack(">2H4x", 0x8000, len(program)))
        append(blocks + 4, program)
    return bytes(data)


def zip_file(files, method=zipfile.ZIP_DEFLATED):
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def lha_file(content, size=None):
    """Method lh5 with no matches, and a code of eight bits for each byte."""
    # The count of codes; one length, 8, for all; 256 of them; no distances.
    bits = f"{len(content):016b}{0:05b}{10:05b}{256:09b}{0:04b}{0:04b}"
    bits += "".join(f"{byte:08b}" for byte in content) + "0" * 5
    body = int(bits, 2).to_bytes(len(bits) // 8)
    sizes = struct.pack("<II", len(body), size or len(content))
    header = b"-lh5-" + sizes + b"\0\0\0\0\x20\0\4TUNE" + struct.pack("<H", _crc16(content))
    return bytes([len(header), sum(header) & 255]) + header + body + b"\0"


def _crc16(data):
    crc = 0
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0xA001 * (crc & 1)
    return crc


def _short():
    return [*line(MELODY[:2], DECAY[:5]), frame(level=16, envelope=90, shape=10), frame(mixer=0x36)]


SEEDS = {
    "vgm": lambda: [
        vgm_file(sn_commands(MELODY[:2]), {0x0C: SEGA_HZ}, loop=735),
        vgm_file(ay_commands(_short()), {0x74: MSX_HZ}, pause=wait(800)),
        vgm_file(ay_commands(_short(), 0x55), {0x44: 4_000_000}, pause=b"\x7f\x81\x63"),
    ],
    "ym": lambda: [
        *(ym_file(_short(), tag) for tag in (b"YM2!", b"YM3b", b"YM5!")),
        ym_file(
            [[9, 0x51, 9, 0xE0, 0, 0, 0x20, 0, 0x20, 16, 0, 0, 0, 8, 50, 99]] * 4,
            b"YM6!",
            samples=[bytes(range(99))],
        ),
    ],
    "ay": lambda: [ay_file([table_player(_short(), out=out)]) for out in (SPECTRUM_OUT, CPC_OUT)],
    "archive": lambda: [
        gzip.compress(ym_file(_short())),
        lha_file(ym_file(_short())),
        zip_file({"a.ym": lha_file(ym_file(_short())), "a.txt": "words"}),
    ],
}
