"""What libsndfile cannot write: loop points, and an MP3's title in Unicode."""

import struct
from typing import BinaryIO

_HEAD_BYTES = 1 << 17  # holds the tags, and any Ogg page that starts among them
_OGG_POLYNOMIAL = 0x104C11DB7
_MIDDLE_C = 60


def add_sampler_chunk(wav: BinaryIO, rate: int, loop: range) -> None:
    """One endless forward loop. Its end is the last sample that is played."""
    header = struct.pack("<9I", 0, 0, round(1e9 / rate), _MIDDLE_C, 0, 0, 0, 1, 0)
    chunk = header + struct.pack("<6I", 0, 0, loop[0], loop[-1], 0, 0)
    wav.seek(0, 2)
    wav.write(b"smpl" + struct.pack("<I", len(chunk)) + chunk)
    size = wav.tell() - 8
    wav.seek(4)
    wav.write(struct.pack("<I", size))


def prepend_id3(mp3: BinaryIO, title: str, author: str) -> None:
    """Version 2.3 with UTF-16, which Windows shows too."""
    frames = b""
    for name, text in ((b"TIT2", title), (b"TPE1", author)):
        if text:
            body = b"\x01" + text.encode("utf-16")
            frames += name + struct.pack(">IH", len(body), 0) + body
    if frames:
        size = bytes(len(frames) >> shift & 0x7F for shift in (21, 14, 7, 0))
        mp3.seek(0)
        audio = mp3.read()
        mp3.seek(0)
        mp3.writelines([b"ID3\x03\x00\x00", size, frames, audio])


def loop_comments(loop: range) -> dict[str, str]:
    """Each Vorbis comment, by the tag of libsndfile's that keeps its room."""
    return {"album": f"LOOPSTART={loop.start}", "genre": f"LOOPLENGTH={len(loop)}"}


def placeholder(tag: str, comment: str) -> str:
    return "#" * (len(comment) - len(f"{tag}="))


def fill_placeholders(file: BinaryIO, comments: dict[str, str]) -> None:
    """In a FLAC or Ogg file. No byte moves."""
    file.seek(0)
    head = bytearray(file.read(_HEAD_BYTES))
    for tag, comment in comments.items():
        held = struct.pack("<I", len(comment)) + f"{tag}={placeholder(tag, comment)}".encode()
        at = head.lower().index(held) + 4
        head[at : at + len(comment)] = comment.encode()
    if head.startswith(b"OggS"):
        _mend_checksum(head, _page_end(head, 0))  # the comments open the second page
    file.seek(0)
    file.write(head)


def _page_end(ogg: bytearray, start: int) -> int:
    body = start + 27 + ogg[start + 26]
    return body + sum(ogg[start + 27 : body])


def _mend_checksum(ogg: bytearray, start: int) -> None:
    struct.pack_into("<I", ogg, start + 22, 0)
    crc = 0
    for byte in ogg[start : _page_end(ogg, start)]:
        crc ^= byte << 24
        for _ in range(8):
            crc = crc << 1 ^ _OGG_POLYNOMIAL * (crc >> 31)
    struct.pack_into("<I", ogg, start + 22, crc)
