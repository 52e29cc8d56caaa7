"""Fuzzes one reader of chip tunes or modules with atheris.

python -m tests.fuzz.tune_readers sid2midi|siddump|psid|mod|registers -max_total_time=180
python -m tests.fuzz.tune_readers vgm|ym|ay|archive -max_total_time=180 [FOLDER OF SEEDS]
"""

import sys
import tempfile
from importlib import import_module
from itertools import pairwise
from pathlib import Path

from tests.importers import mod_files, psg_files, sid_files

# `registers` is siddump text made from the fuzzer's bytes, to reach the analysis behind the parser.
READERS = {
    "sid2midi": "sid.sid2midi",
    "siddump": "sid.siddump",
    "psid": "sid.psid",
    "mod": "mod.mod_reader",
    "registers": "sid.siddump",
    "vgm": "psg.vgm",
    "ym": "psg.ym",
    "ay": "psg.ay",
    "archive": "psg.ym",
}


def seeds(name):
    voices = [voice[:30] for voice in sid_files.tiny_tune()]
    if name == "sid2midi":
        variants = ([], ["console", "an", "eng", "cake", "ifdisp"])
        return [sid_files.sid2midi_text(voices, options=each).encode() for each in variants]
    if name == "siddump":
        variants = ([], ["s", "z", "n", "colour"], ["hex"])
        return [sid_files.siddump_text(voices, options=each).encode() for each in variants]
    if name == "psid":
        rsid = sid_files.driven(sid_files.poke(0x0314, 0, 0x0E) + "58 60", "20 40 10 4C 31 EA")
        timed = sid_files.psid_file(voices, loop=None, timer=9_000)
        return [sid_files.psid_file(voices), timed, rsid]
    if name == "mod":
        cells = ["C-2 1 047", "E-2 . 304", "... . A08", "C-3 1 E92", "... . E61", "... . D00"]
        pattern = mod_files.column(1, cells)
        untagged = mod_files.mod_file(pattern, tag=b"", slots=15)
        others = [it([0, 7]) for it in (mod_files.xm_file, mod_files.s3m_file, mod_files.it_file)]
        return [mod_files.mod_file(pattern), untagged, mod_files.tiny_mod(), *others]
    if name in psg_files.SEEDS:
        return psg_files.SEEDS[name]()
    return [bytes(range(0, 256, 3))]


def check(name, data):
    from tracker.importers.archives import unpacked
    from tracker.importers.options import ReadOptions
    from tracker.system.errors import TrackerError

    options = ReadOptions(seconds={"psid": 3, "ay": 0.3, "vgm": 20}.get(name))
    if name == "registers":
        data = _dump_of(data)
    reader = import_module(f"tracker.importers.formats.{READERS[name]}")
    if name == "archive":
        try:
            _, data = unpacked(data, reader.recognises)
        except TrackerError:
            return
    if reader.recognises(data):
        try:
            score = reader.read(data, options)
        except TrackerError:
            return
        check_score(score)


def check_score(score):
    from tests.importers.scores import with_sounds
    from tracker.song import sequences

    assert score.duration > 0
    assert score.loop_start is None or 0 <= score.loop_start < score.duration
    for part in score.parts:
        assert part.notes
        assert all(one.end <= other.start + 1e-6 for one, other in pairwise(part.notes))
        for note in part.notes:
            assert 0 <= note.start < note.end <= score.duration + 1e-6
            assert note.drum or 0 <= note.pitch <= 127
            assert 0 < note.loudness <= 1
        for sound in {note.sound for note in with_sounds(part.notes)}:
            volume, arpeggio = map(sequences.format_sequence, (sound.volume, sound.arpeggio))
            assert sequences.parse_volume(volume) == sound.volume
            assert sequences.parse_arpeggio(arpeggio) == sound.arpeggio
            assert sequences.parse_pitch(sequences.format_sequence(sound.pitch)) == sound.pitch
            assert sequences.parse_pulse(sequences.format_sequence(sound.pulse)) == sound.pulse


def _dump_of(data):
    voice = []
    for high, control, more in zip(data[::3], data[1::3], data[2::3], strict=False):
        adsr = (0x09A8, 0x0000, 0xF0F0, 0x0505)[more >> 6]
        voice += [(high << 8, control, adsr)] * (1 + more % 8)
    return sid_files.siddump_text([voice or [sid_files.SILENCE]]).encode()


def main():
    import atheris

    name = sys.argv[1]
    # atheris keeps the result of every comparison, and this module compares all 64 KB on each call.
    leaking = ["tracker.importers.chiplog.memory_watch"]
    with atheris.instrument_imports(include=["tracker"], exclude=leaking):
        import_module("tracker.importers.archives")
        import_module(f"tracker.importers.formats.{READERS[name]}")
    with tempfile.TemporaryDirectory() as folder:
        for number, seed in enumerate(seeds(name)):
            (Path(folder) / str(number)).write_bytes(seed)
        # That leak also grows with the runs, so the cap of 1 GB is on each allocation.
        limits = ["-timeout=60", "-malloc_limit_mb=1000", "-rss_limit_mb=2500"]
        arguments = [sys.argv[0], folder, *limits, *sys.argv[2:]]
        atheris.Setup(arguments, lambda data: check(name, data))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
