"""Fuzzes the MIDI reader, and the pipeline behind it, with atheris.

python -m tests.fuzz.midi_import reader|pipeline -max_total_time=180
"""

import sys
import tempfile
from pathlib import Path

from tests.importers.midi_files import control, meta, midi_file, run, tempo, tiny_midi


def seeds():
    loose = [event for beat in (0.1, 0.83, 1.5, 2.26, 2.9) for event in run(1, [60], start=beat)]
    marks = [(0, meta(0x58, b"\3\2\x18\x08")), (1, meta(6, b"loopStart")), (1.5, tempo(200))]
    pedal = [(0, control(1, 64, 127)), (0.5, b"\xe0\0\0"), (0, b"\xf0\3\x41\x10\xf7")]
    return [tiny_midi(), midi_file(loose), midi_file(marks, pedal + run(1, [20, 60, 120]))]


def check_reader(data):
    from tracker.importers.formats.midi import midi_reader as midi
    from tracker.importers.options import ReadOptions
    from tracker.system.errors import TrackerError

    try:
        score = midi.read(data, ReadOptions())
    except TrackerError:
        return
    assert all(0 <= n.start <= n.end <= score.duration for p in score.parts for n in p.notes)


def check(data):
    """Any bytes give a sound song that accounts for every note, or a refusal."""
    from tracker.importers.formats.midi import midi_reader as midi
    from tracker.importers.options import ReadOptions
    from tracker.importers.pipeline import arrange_score
    from tracker.song.reader import loads
    from tracker.song.validation import InvalidSongError
    from tracker.song.writer import dumps
    from tracker.system.errors import TrackerError

    try:
        song, report, _ = arrange_score(
            midi.read(data, ReadOptions(seconds=20))
        )  # keeps runs short
    except InvalidSongError:
        raise
    except TrackerError:
        return
    assert loads(dumps(song)) == song
    assert len(report.kept) + sum(report.dropped.values()) == report.notes
    assert report.lines()


def main():
    import atheris

    with atheris.instrument_imports(include=["tracker.importers"]):
        import tracker.importers.formats.midi.midi_reader
        import tracker.importers.pipeline  # noqa: F401

    target = {"reader": check_reader, "pipeline": check}[sys.argv[1]]
    with tempfile.TemporaryDirectory() as folder:
        for number, seed in enumerate(seeds()):
            Path(folder, str(number)).write_bytes(seed)
        atheris.Setup([sys.argv[0], folder, "-timeout=30", "-max_len=1000", *sys.argv[2:]], target)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
