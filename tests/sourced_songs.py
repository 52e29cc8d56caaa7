"""An imported song beside its source file."""

from tests.importers.midi_files import meta, midi_file, note, program, run, tempo
from tracker import import_song, save_song
from tracker.song.edits.lanes import TrackLane

FIGURE = [72, 74, 76, 79]  # the flute's, in every bar
ANSWER = [67, 65, 64, 62, 64, 65, 67, 69]  # the guitar's, in bars 3 and 4


def write_source(path):
    """Eight bars at 120 BPM. The horn holds one note from bar 6 into bar 7."""
    chords = [event for pitch in (52, 55, 60) for event in run(3, [pitch] * 8, 4, length=3)]
    path.write_bytes(
        midi_file(
            [(0, tempo(120))],
            [(0, meta(3, b"Flute")), (0, program(1, 73)), *run(1, FIGURE * 8)],
            [(0, meta(3, b"Bass")), (0, program(2, 33)), *run(2, [36, 43] * 8, 2)],
            [(0, meta(3, b"Piano")), *chords],
            [(0, meta(3, b"Guitar")), (0, program(4, 25)), *run(4, ANSWER, start=8)],
            [(0, meta(3, b"Horn")), (0, program(5, 60)), *note(5, 22, 4, 58)],
            [(0, meta(3, b"Drums")), *run(10, [36, 38] * 16, length=0.25)],
        )
    )


def sourced_song(folder, **options):
    """Writes tune.mid and song.tvcsong. A bar has 16 rows."""
    write_source(folder / "tune.mid")
    song = import_song(folder / "tune.mid", lead=1, bass=2, fill=False, grid=4, **options)
    save_song(song, folder / "song.tvcsong")
    return song


def track_notes(song, track, rows):
    """By row, as they sound."""
    lane = TrackLane(song, song.tunes[0].tracks[track])
    cells = {row: lane.cell(row).sounding.note for row in rows}
    return {row: note for row, note in cells.items() if note is not None}
