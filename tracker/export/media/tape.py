"""A program as the ROM records it on tape."""

import binascii
import io
import wave
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

RATE = 44_100

# Each symbol is one full cycle of this many seconds.
_LEADER = 470e-6
_SYNC = 736e-6
_ZERO = 552e-6
_ONE = 388e-6
_HEADER_LEADER_CYCLES = 10_240
_DATA_LEADER_CYCLES = 5_120
_TRAILER_CYCLES = 5

_HEADER_BLOCK = 0xFF
_DATA_BLOCK = 0x00
_LAST_SECTOR = 0xFF
_SECTOR_SIZE = 256
_SILENCE = 128  # 8-bit samples are unsigned
_AMPLITUDE = 100
_BITS_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def checksum(data: bytes) -> int:
    """XMODEM's CRC, fed in the order of the tape: lowest bit first."""
    return binascii.crc_hqx(data.translate(_BITS_REVERSED), 0)


def header_block(name: str, header: bytes) -> bytes:
    return _block(_HEADER_BLOCK, [bytes([len(name)]) + name.encode("ascii") + header])


def data_block(body: bytes) -> bytes:
    starts = range(0, len(body), _SECTOR_SIZE)
    return _block(_DATA_BLOCK, [body[start : start + _SECTOR_SIZE] for start in starts])


def _block(kind: int, sectors: list[bytes]) -> bytes:
    block = b""
    opening = bytes([0x00, 0x6A, kind, 0x11, 0x00, len(sectors)])  # under the first checksum
    for number, content in enumerate(sectors, 1 if kind == _DATA_BLOCK else 0):
        flag = _LAST_SECTOR if number == len(sectors) else 0
        sector = opening + bytes([number, len(content) % _SECTOR_SIZE, *content, flag])
        block += sector + checksum(sector).to_bytes(2, "little")
        opening = b""
    return block


def _samples(block: bytes, leader_cycles: int) -> NDArray[np.uint8]:
    bits = np.unpackbits(np.frombuffer(block, np.uint8), bitorder="little")
    periods = np.concatenate(
        (
            [_LEADER] * leader_cycles,
            [_SYNC],
            np.where(bits, _ONE, _ZERO),
            [_LEADER] * _TRAILER_CYCLES,
        )
    )
    # A sine keeps its zero crossings between samples, where a square wave would jitter.
    starts = np.concatenate(([0], np.cumsum(periods))) * RATE
    cycles = np.interp(np.arange(int(starts[-1])), starts, np.arange(len(starts)))
    return np.asarray(_SILENCE + 0.5 + _AMPLITUDE * np.sin(2 * np.pi * cycles), np.uint8)


def tape_of(files: Iterable[tuple[str, bytes, bytes]]) -> bytes:
    """A WAV of these files in turn, each given as its name, header and body."""
    gap, tones = bytes([_SILENCE]) * RATE, []
    for name, header, body in files:
        tones.append(_samples(header_block(name, header), _HEADER_LEADER_CYCLES).tobytes())
        tones.append(_samples(data_block(body), _DATA_LEADER_CYCLES).tobytes())
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setnchannels(1)
        wav.setsampwidth(1)
        wav.setframerate(RATE)
        wav.writeframes(gap + gap.join(tones) + gap)
    return file.getvalue()
