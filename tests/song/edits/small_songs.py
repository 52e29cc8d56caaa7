"""Songs with bars of two rows, and their tracks as short text."""

from tracker.song.edits.lanes import TrackLane
from tracker.song.order_text import format_track
from tracker.song.reader import loads
from tracker.song.rows import format_row


def song_with(lead, bass, **rows):
    """Orders are parted by spaces, and a pattern's rows by commas."""
    text = "format = 2\n" + "".join(f'[[instrument]]\nname = "{n}"\n' for n in "abc")
    text += '[[tune]]\nname = "t"\nbeat = 1\nbar = 2\n'
    text += f"lead = {lead.split()}\nbass = {bass.split()}\n".replace("+", " +")
    for name, body in rows.items():
        lines = body.replace(",", "\n")
        text += f'[[pattern]]\nname = "{name}"\nrows = """\n{lines}\n"""\n'
    return loads(text)


SONG = song_with("a | b b+2", "| c", a="C-4 01,D-4,E-4 02,F-4", b="G-4,A-4,B-4,C-5", c="C-2 00,...")


def orders(song, tune=0):
    return [" ".join(format_track(track)) for track in song.tunes[tune].tracks[:2]]


def written(song, track=0, tune=0):
    lane = TrackLane(song, song.tunes[tune].tracks[track])
    return [format_row(lane.cell(row).sounding).rstrip(" .") for row in range(lane.length)]
