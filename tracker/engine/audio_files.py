"""The audio formats that a tune can be rendered to, each written block by block."""

import sys
import wave
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from tracker.engine import audio_tags
from tracker.system.errors import TrackerError, option
from tracker.system.files import is_stream
from tracker.system.outputs import check_ending

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

ENDINGS = (".wav", ".ogg", ".mp3", ".flac")
_SUBTYPES = {".ogg": "VORBIS", ".mp3": "MPEG_LAYER_III", ".flac": "PCM_16"}
_MP3_RATES = (8_000, 11_025, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000)
_FLAC_EXACT_RATES = 65_535  # above this, its frames count in tens

Write = Callable[["NDArray[np.int16]"], object]


def audio_format(path: Path, rate: int) -> str:
    """One of ENDINGS. A pipe, or a name with no ending, gets WAV."""
    check_ending(path, "a rendered tune", ENDINGS, only=not is_stream(path))
    ending = path.suffix.lower()
    if ending == ".mp3" and rate not in _MP3_RATES:
        rates = ", ".join(map(str, _MP3_RATES))
        raise TrackerError(f"{path}: MP3 cannot have {option('rate', rate)}; it has {rates}")
    if ending == ".flac" and rate > _FLAC_EXACT_RATES and rate % 10:
        raise TrackerError(
            f"{path}: FLAC cannot have {option('rate', rate)};"
            f" above {_FLAC_EXACT_RATES:,} its rate is a multiple of 10"
        )
    return ending if ending in ENDINGS else ".wav"


@contextmanager
def encoder(
    file: BinaryIO, ending: str, rate: int, title: str, author: str, loop: range | None
) -> Iterator[Write]:
    """Gives a function that takes mono samples. It raises OSError if they cannot be stored."""
    if ending == ".wav":
        with wave.open(file, "wb") as wav:
            wav.setparams((1, 2, rate, 0, "NONE", ""))
            yield lambda samples: wav.writeframesraw(samples.tobytes())
        if loop:
            audio_tags.add_sampler_chunk(file, rate, loop)
    elif ending == ".mp3":
        with _compressor(file, ending, rate, {}) as write:
            yield write
        audio_tags.prepend_id3(file, title, author)
    else:
        comments = audio_tags.loop_comments(loop) if loop else {}
        tags = {tag: audio_tags.placeholder(tag, text) for tag, text in comments.items()}
        with _compressor(file, ending, rate, {"title": title, "artist": author} | tags) as write:
            yield write
        audio_tags.fill_placeholders(file, comments)


@contextmanager
def _compressor(file: BinaryIO, ending: str, rate: int, tags: dict[str, str]) -> Iterator[Write]:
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
            for tag, text in tags.items():
                if text:
                    setattr(sound, tag, text)
            yield sound.write
    except (soundfile.SoundFileError, AssertionError) as error:  # it asserts on a short write
        _check_room(file)
        raise OSError(f"the encoder failed. {error}".strip()) from error
    _check_room(file)


def _check_room(file: BinaryIO) -> None:
    """libsndfile hides why a write failed, or that its last did. This fails for the same cause."""
    size = file.seek(0, 2)
    file.write(bytes(1 << 16))
    file.flush()
    file.truncate(size)
