"""Records a music file in Debian's player for its format."""

import subprocess
import tempfile
import time
from pathlib import Path

import lhafile
import soundfile

_YM_HEADER, _YM_NAMES = 34, 3
_PATIENCE = 300  # seconds


class NoRecording(Exception):
    pass


def original_sound(path, seconds, cache):
    """Mono samples and their rate. The recording is kept in the folder `cache`."""
    wav = cache / f"{path.name}.wav"
    if not wav.exists():
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            new = Path(folder, "new.wav")
            _run(_command(path, new, seconds), new, seconds)
            new.rename(wav)
    with soundfile.SoundFile(wav) as file:
        sound, rate = file.read(seconds * file.samplerate, always_2d=True), file.samplerate
    if not len(sound) or sound.std() < 1e-3:
        raise NoRecording("its player is silent")
    return sound.mean(axis=1), rate


def _command(path, wav, seconds):
    data = path.read_bytes()
    if data[1:4] == b"SID":
        options = f"-q --delay=0 -os -t{seconds} -m -f44100 --resid -rif"
        return ["sidplayfp", *options.split(), f"-w{wav}", path]
    if data.startswith((b"ZXAY", b"Vgm ", b"\x1f\x8b")):
        return ["ffmpeg", "-f", "libgme", "-i", path, "-t", str(seconds), "-ac", "1", wav]
    if data[2:5] == b"-lh":
        archive = lhafile.LhaFile(str(path))
        data = archive.read(archive.namelist()[0])
    if data.startswith(b"YM"):
        wav.with_suffix(".ym").write_bytes(_without_names(data))
        return ["ym2wav", wav.with_suffix(".ym"), wav]
    options = f"--quiet --batch --channels 1 --no-float --subsong 0 --end-time {seconds}"
    return ["openmpt123", *options.split(), "-o", wav, path]


def _without_names(ym):
    """ym2wav would play the title, author and comment of a YM5 or YM6 as registers."""
    if ym[2:3] not in b"56" or any(ym[20:22]):  # samples come before the names
        return ym
    return ym[:_YM_HEADER] + ym[_YM_HEADER:].split(b"\0", _YM_NAMES)[-1]


def _run(command, wav, seconds):
    """sidplayfp 2.4 never stops on some tunes, and would fill the disk."""
    nowhere, deadline = subprocess.DEVNULL, time.monotonic() + _PATIENCE
    largest = (seconds + 5) * 2 * 44_100 if command[0] == "sidplayfp" else float("inf")
    with subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere) as player:
        while player.poll() is None:
            if time.monotonic() > deadline or (wav.exists() and wav.stat().st_size > largest):
                player.kill()
                raise NoRecording(f"{command[0]} does not stop")
            time.sleep(0.1)
    if not wav.exists():
        raise NoRecording(f"{command[0]} does not play it")
