import io
import wave

import numpy as np
import pytest

from tracker.export.media.cas import cas_file, program_header
from tracker.export.media.tape import checksum, data_block, header_block, tape_of

# 10 PRINT USR(6704), and what the ROM records for SAVE"abc".
BODY = bytes.fromhex("0F 0A00 DD 20 555352 96 36373034 95 FF 00")
ROM_HEADER_BLOCK = bytes.fromhex(
    "00 6A FF 11 00 01"  # a header block of one sector
    "00 14 03 414243"  # sector 0, of 20 bytes: the name
    "00 01 1000 00 0000000000000000000000"  # a program of 16 bytes that does not start itself
    "00 ACBB"  # end flag and checksum
)
ROM_DATA_BLOCK = bytes.fromhex("00 6A 00 11 00 01 01 10") + BODY + bytes.fromhex("FF 1B38")


def test_blocks_match_the_roms_own():
    header = bytearray(program_header(BODY))
    header[4] = 0  # SAVE leaves autostart off
    assert header_block("ABC", bytes(header)) == ROM_HEADER_BLOCK
    assert data_block(BODY) == ROM_DATA_BLOCK


def test_checksum():
    assert checksum(b"123456789") == 0x9184


@pytest.mark.parametrize(("size", "lengths"), [(256, [0]), (257, [0, 1]), (512, [0, 0])])
def test_only_the_last_sector_is_flagged_and_none_is_empty(size, lengths):
    block = data_block(b"\x55" * size)
    assert block[5] == len(lengths)
    rest = block[6:]
    for number, length in enumerate(lengths, 1):
        end = 2 + (length or 256)
        assert (rest[0], rest[1], rest[end]) == (number, length, 255 * (number == len(lengths)))
        if number > 1:
            assert rest[end + 1 : end + 3] == checksum(rest[: end + 1]).to_bytes(2, "little")
        rest = rest[end + 3 :]
    assert rest == b""


def test_the_wav_decodes_to_the_blocks():
    body = bytes(range(256)) + BODY
    with wave.open(io.BytesIO(tape_of([("A", program_header(body), body)]))) as wav:
        assert (wav.getnchannels(), wav.getsampwidth()) == (1, 1)
        rate, samples = wav.getframerate(), np.frombuffer(wav.readframes(wav.getnframes()), "u1")
    rising = np.flatnonzero((samples[:-1] <= 128) & (samples[1:] > 128))
    microseconds = np.diff(rising) * 1e6 / rate
    symbols = "".join(np.array(list("1L0S "))[np.digitize(microseconds, [429, 511, 644, 900])])

    def spelt(block):
        return "".join(f"{byte:08b}"[::-1] for byte in block)

    assert symbols.split() == [
        "L" * 10240 + "S" + spelt(header_block("A", program_header(body))) + "L" * 4,
        "L" * 5120 + "S" + spelt(data_block(body)) + "L" * 4,
    ]


def test_a_cas_file_counts_its_own_header():
    cas = cas_file(bytes([7]) * 300)
    assert cas[:128] == bytes.fromhex("11 00 0300 3C").ljust(128, b"\0")  # 444 = 3 * 128 + 60
    assert cas[128:144] == bytes.fromhex("00 01 2C01 FF").ljust(16, b"\0")
    assert cas[144:] == bytes([7]) * 300
