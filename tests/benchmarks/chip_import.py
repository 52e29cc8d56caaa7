"""Times the real command on VGM, YM and AY files: real ones, long ones, and ones past the limits.

python -m tests.benchmarks.chip_import [FOLDER]

Each run has 1 GB of address space, so this needs Linux.
"""

import gzip
import multiprocessing
import os
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.importers import psg_files as files

MEMORY_CAP = 1 << 30
SN = {0x0C: files.SEGA_HZ}


def made_tunes():
    """Three voices of notes that never repeat, at two lengths."""
    for minutes in (3, 30):
        scale = random.Random(1)
        lines = [
            [root + scale.choice((0, 2, 4, 7, 9)) for _ in range(minutes * 300)]
            for root in (72, 60, 48)
        ]
        voices = [files.sn_commands(it, channel=n, attenuator=n) for n, it in enumerate(lines)]
        commands = list(map(b"".join, zip(*voices, strict=True)))
        yield f"{minutes} minutes.vgm", files.vgm_file(commands, SN, pause=b"\x63")
        frames = [
            [*a[:2], *b[:2], *c[:2], 0, 0x38, a[8], b[8], c[8], *a[11:]]
            for a, b, c in zip(*map(files.line, lines), strict=True)
        ]
        yield f"{minutes} minutes.ym", files.ym_file(frames)


def files_past_the_limits():
    yield "500 MB of zeros.vgz", gzip.compress(bytes(500_000_000), 1)
    yield "40 MB of zeros.zip", files.zip_file({"a.vgm": bytes(40_000_000)})
    yield "50,000 files.zip", files.zip_file({str(n): "" for n in range(50_000)})
    yield "15 million writes.vgz", gzip.compress(files.vgm_file([b"\x50\x90" * 15_000_000], SN))
    yield "40 hours.vgm", files.vgm_file([b"\x50\x90" + files.wait(65_535) * 100_000], SN)
    yield "2 hours of noise.ym", b"YM3!" + random.Random(1).randbytes(14 * 359_000)
    yield "endless init.ay", files.ay_file([b"\x18\xfe"], init=0x8000)
    # Counts in HL for good, and writes the count to each register.
    busy = bytes.fromhex("23 7C E6 0F 57 5D CD 0B 80 18 F5" + files.SPECTRUM_OUT)
    yield "endless writes.ay", files.ay_file([busy], init=0x8000)


def measure(path, output):
    command = [sys.executable, "-m", "tracker", "import", path, "-o", output, "--force"]
    with tempfile.TemporaryFile("w+") as said:
        process = subprocess.Popen(
            command,
            stdout=said,
            stderr=said,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
        )
        _, status, usage = os.wait4(process.pid, 0)
        said.seek(0)
        lines = said.read().replace(f"{path}: ", "").splitlines()
    result = lines[-1] if status else next(it for it in lines if it.startswith("Source"))
    seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000
    print(f"{path.name:28} {seconds:5.1f} s {megabytes:4.0f} MB  {result[:90]}", flush=True)


def write_files(folder):
    for number, (name, data) in enumerate([*made_tunes(), *files_past_the_limits()]):
        Path(folder, f"{number:02} {name}").write_bytes(data)


def main():
    with tempfile.TemporaryDirectory() as folder:
        # A child starts with its parent's peak of memory, so another process builds the files.
        builder = multiprocessing.Process(target=write_files, args=(folder,))
        builder.start()
        builder.join()
        for path in [it for each in (*sys.argv[1:], folder) for it in sorted(Path(each).iterdir())]:
            measure(path, Path(folder, "out.tvcsong"))


if __name__ == "__main__":
    main()
