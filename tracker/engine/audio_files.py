"""The audio formats that a tune can be rendered to, each written block by block."""

import sys
import unicodedata
import wave
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from tracker.errors import TrackerError, option
from tracker.outputs import check_ending

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

ENDINGS = (".wav", ".ogg", ".mp3", ".flac")
_SUBTYPES = {".ogg": "VORBIS", ".mp3": "MPEG_LAYER_III", ".flac": "PCM_16"}
_MP3_RATES = (8_000, 11_025, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000)

Write = Callable[["NDArray[np.int16]"], object]


def audio_format(path: Path, rate: int) -> str:
    """One of ENDINGS. A name with no known ending gets WAV."""
    check_ending(path, "a rendered tune", ENDINGS)
    ending = path.suffix.lower()
    if ending == ".mp3" and rate not in _MP3_RATES:
        rates = ", ".join(map(str, _MP3_RATES))
        raise TrackerError(f"{path}: MP3 cannot have {option('rate', rate)}; it has {rates}")
    return ending if ending in ENDINGS else ".wav"


@contextmanager
def encoder(file: BinaryIO, ending: str, rate: int, title: str, author: str) -> Iterator[Write]:
    """Gives a function that takes mono samples. It raises OSError if they cannot be stored."""
    if ending == ".wav":
        with wave.open(file, "wb") as wav:
            wav.setparams((1, 2, rate, 0, "NONE", ""))
            yield lambda samples: wav.writeframesraw(samples.tobytes())
        return
    try:
        import soundfile
    except OSError as error:
        raise TrackerError(
            f"{ending} needs the libsndfile library. Install your system's package of that name,"
            " or write a .wav"
        ) from error

    # Not the file object: libsndfile would call back into Python, where Ctrl+C and a full disk
    # go unheeded. On Windows it has a C library of its own, which does not know our descriptors.
    place = file.name if sys.platform == "win32" else file.fileno()
    try:
        with soundfile.SoundFile(
            place, "w", rate, 1, _SUBTYPES[ending], format=ending[1:], closefd=False
        ) as sound:
            for tag, text in (("title", title), ("artist", author)):
                if text:
                    setattr(sound, tag, _as_ascii(text) if ending == ".mp3" else text)
            yield sound.write
    except (soundfile.SoundFileError, AssertionError) as error:  # it asserts on a short write
        raise OSError(f"the encoder failed; is the disk full? {error}".strip()) from error
    _check_room(file)


def _as_ascii(text: str) -> str:
    """libsndfile would label the UTF-8 of an MP3's tags as Latin-1."""
    letters = (it for it in unicodedata.normalize("NFKD", text) if not unicodedata.combining(it))
    return "".join(letters).encode("ascii", "replace").decode()


def _check_room(file: BinaryIO) -> None:
    """libsndfile reports no failure of its last writes. If there was one, this fails too."""
    size = file.seek(0, 2)
    file.write(bytes(1 << 16))
    file.flush()
    file.truncate(size)
