"""Telling a file that we wrote, and that nobody has edited since, from any other.

Only content counts, never a name or a date. Its fingerprint is looked for in three places:

- The register, in the user's state folder. It has an empty file for each fingerprint, so parallel
  builds need no lock, and a project can be moved or copied.
- An extended attribute of the file, on Linux, for builds whose home is new or read-only.
- A seal, the last line of generated source text, which goes along into other people's checkouts.

Where all three fail the file counts as someone else's, which costs a backup and loses nothing.
"""

import hashlib
import os
import re
import sys
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

_ATTRIBUTE = "user.tvctracker.fingerprint"
_REGISTER_SIZE = 5000
_SEAL = "Written by TVC Tracker, which replaces this file while it is unedited: "
_SEAL_LINE = re.compile(
    rb"(?m)^[;/* ]*" + re.escape(_SEAL.encode()) + rb"([0-9a-f]{16})[ */]*\r?\n?\Z"
)
_MAX_TEXT_BYTES = 8_000_000


def sealed(text: str, comment: str = "; {}") -> str:
    """The text and a last line with its checksum. For C, `comment` is "/* {} */"."""
    return text + comment.format(_SEAL + _fingerprint(BytesIO(text.encode()))[:16]) + "\n"


def is_own(data: bytes) -> bool:
    """For content that is not a file of its own, such as a program on a disk image."""
    return _is_registered(_fingerprint(BytesIO(data)))


def claim(data: bytes) -> None:
    _register(_fingerprint(BytesIO(data)))


def is_own_file(path: Path) -> bool:
    with path.open("rb") as file:
        fingerprint = _fingerprint(file)
        if _is_registered(fingerprint) or _attribute(path) == fingerprint:
            return True
        file.seek(0)
        text = file.read(_MAX_TEXT_BYTES)
        seal = None if file.read(1) else _SEAL_LINE.search(text, max(len(text) - 200, 0))
    return bool(seal and _fingerprint(BytesIO(text[: seal.start()])).startswith(seal[1].decode()))


def claim_file(path: Path) -> None:
    with path.open("rb") as file:
        fingerprint = _fingerprint(file)
    _register(fingerprint)
    if sys.platform == "linux":
        with suppress(OSError):
            os.setxattr(path, _ATTRIBUTE, fingerprint.encode())


def _fingerprint(file: BinaryIO) -> str:
    """Text has the same one with either line end, since git changes them on Windows."""
    start = file.read(_MAX_TEXT_BYTES)
    digest = hashlib.sha256(start if b"\0" in start else start.replace(b"\r\n", b"\n"))
    while block := file.read(1 << 20):
        digest.update(block)
    return digest.hexdigest()[:32]


def _attribute(path: Path) -> str | None:
    if sys.platform == "linux":
        with suppress(OSError):
            return os.getxattr(path, _ATTRIBUTE).decode("latin-1")
    return None


def register_folder() -> Path:
    import platformdirs

    return platformdirs.user_state_path("tvctracker", appauthor=False) / "written"


def _is_registered(fingerprint: str) -> bool:
    with suppress(OSError):
        return (register_folder() / fingerprint).exists()
    return False


def _register(fingerprint: str) -> None:
    folder = register_folder()
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / fingerprint).touch()
        if fingerprint.startswith("00"):  # now and then
            by_age = sorted(folder.iterdir(), key=os.path.getmtime)
            for entry in by_age[:-_REGISTER_SIZE]:
                entry.unlink()
