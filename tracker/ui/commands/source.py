"""Comparing a tune with its source, and taking parts from it."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from tracker.engine.machine import FRAME_HZ
from tracker.engine.mixer import ChannelId
from tracker.engine.timing import row_frames
from tracker.song.bars import bar_at
from tracker.song.edits.parts import change_tune
from tracker.song.edits.selections import Selection
from tracker.song.model import TRACK_NAMES, Song, SourceLink
from tracker.song.sources import link_path
from tracker.song.timeline import spans_from
from tracker.system.errors import TrackerError
from tracker.ui.commands.bar_edits import bars_name
from tracker.ui.commands.files import CANCEL, folder
from tracker.ui.commands.importing import ask_for_source
from tracker.ui.keymap import Group
from tracker.ui.state.cursor import Focus, lane_columns
from tracker.ui.state.editor import Editor, Severity
from tracker.ui.state.questions import Choice, Picker
from tracker.ui.state.source_state import SourceState
from tracker.ui.system.source_file import SourceFile, SourcePart, read_source

SOURCE = Group("Source")
SOURCE_VIEW = Group("In the Source view", Focus.SOURCE)


def chosen_rows(editor: Editor) -> range:
    """The selection, or else the bar under the cursor."""
    spot = editor.cursor.music
    bar = bar_at(editor.tune, spot.row)
    rows = spot.marked.rows if spot.marked else range(bar.start, bar.stop)
    return range(rows.start, max(min(rows.stop, editor.rows), rows.start + 1))


def bars_text(editor: Editor, rows: range) -> str:
    first, last = bar_at(editor.tune, rows.start), bar_at(editor.tune, rows[-1])
    whole = first.start == rows.start and rows.stop in (last.stop, editor.rows)
    return "part of " * (not whole) + bars_name(editor, rows)


def why_no_source(editor: Editor) -> str:
    """Empty once the source has been read."""
    source, locate = editor.source, editor.keymap.label("locate_source")
    if source.link is None:
        return f"this tune has no source; see {locate}"
    if source.problem:
        return f"{source.problem}; see {locate}"
    done = f" ({source.reading.fraction:.0%})" if source.reading.fraction else ""
    return "" if source.file else f"still reading {source.name}{done}"


def _read_source(editor: Editor) -> tuple[SourceState, SourceFile]:
    source = editor.source
    editor.follow_source()
    source.reload_if_changed()
    if source.file is None:
        raise TrackerError(why_no_source(editor))
    return source, source.file


@SOURCE.command("\\", "Hear the source or the arrangement", words="original compare a/b switch")
def switch_source(editor: Editor) -> None:
    source, file = _read_source(editor)
    transport, spot = editor.transport, editor.cursor.music
    if not transport.playing and spot.marked:
        transport.loop(spot.marked.rows)
    elif not transport.playing:
        transport.play(spot.row)
    transport.audio.set(file.parts[source.choice].sound)
    transport.hear_source(not transport.hearing_source)
    if editor.cursor.focus is not Focus.SOURCE:
        heard = f"{source.name}: {file.parts[source.choice].name}"
        editor.say(f"Hearing {heard if transport.hearing_source else 'the arrangement'}")


@SOURCE.command(
    "",
    "Take a part from the source",
    Focus.TRACKS,
    words="original melody line drums mend bars",
)
def take_part(editor: Editor) -> None:
    """Each choice is heard in its place, with the other tracks, while it is highlighted."""
    source, file = _read_source(editor)
    rows, track, tune = chosen_rows(editor), editor.cursor.music.lane, editor.cursor.tune
    place = f"{bars_text(editor, rows)} of the {TRACK_NAMES[track]}"
    notes = editor.marks.notes_in(rows)
    offered = [(at, way) for at, part in enumerate(file.parts) if at for way in notes.ways(part)]
    if not offered:
        raise TrackerError(f"the source has no notes in {bars_text(editor, rows)}")

    @cache
    def taken(at: int) -> Song:
        return _with_part(editor.song, tune, track, rows, file, offered[at][1])

    def hear(at: int) -> None:
        try:
            editor.transport.audition(taken(at), tune, rows)
        except TrackerError:  # choosing it says why
            editor.transport.stop()

    def take(at: int) -> None:
        editor.apply("take from the source", taken(at))
        if editor.cursor.focus is Focus.SOURCE:
            source.choice = offered[at][0]
        editor.say(f"Took {offered[at][1].name} into {place}")

    choices = [
        Choice(
            f"  {way.selection}" if at and offered[at - 1][0] == part else way.name,
            partial(take, at),
            notes.text(way),
            partial(hear, at),
        )
        for at, (part, way) in enumerate(offered)
    ]
    start = next((at for at, (part, _) in enumerate(offered) if part == source.choice), 0)
    title, stop = f"Take into {place}", editor.transport.stop
    editor.ask(Picker(title, choices, start=start, closed=stop, previews_start=True))


def _with_part(
    song: Song, tune: int, track: int, rows: range, file: SourceFile, part: SourcePart
) -> Song:
    from tracker.importers.passage import Passage, take_passage  # loads numpy

    assert part.part
    shift = file.transpose + 12 * file.bass_octave * (track == ChannelId.BASS)
    passage = Passage(tune, track, rows, shift)
    return take_passage(song, passage, file.score, part.part, part.selection, part.line)


@SOURCE.command("", "Choose the source file", words="locate point relink missing")
def locate_source(editor: Editor) -> None:
    old, number = editor.tune.source, editor.cursor.tune

    def accept(path: Path) -> None:
        link = replace(old or SourceLink("", true_clock=True), path=link_path(path))
        editor.start_work(f"Reading {path.name}", partial(point, link), read_source, link)

    def point(link: SourceLink, file: SourceFile) -> None:
        if editor.cursor.tune != number or editor.tune.source != old:
            raise TrackerError("the tune changed while its source was read; choose the file again")
        link = replace(link, checksum=file.checksum)
        if old is None:  # the importer keeps the source's time, so an unedited import lines up
            frames = row_frames(editor.song, editor.tune)
            link = replace(link, spans=spans_from(frame / FRAME_HZ for frame in frames))
        editor.source.remember(link, file)
        editor.apply("source file", change_tune(editor.song, number, source=link))
        name = Path(link.path).name
        if old and old.checksum not in ("", link.checksum):
            editor.say(
                f"{name} is not the file that was imported, so it may not line up", Severity.WARNING
            )
        else:
            editor.say(f"The tune's source is {name}")

    def browse(start: Path) -> None:
        ask_for_source(editor, "Source", accept, start if start.is_dir() else folder(editor))

    editor.follow_source()
    if old and editor.source.needs_consent:
        choices = [
            Choice("Read it", partial(accept, Path(old.path))),
            Choice("Another file", partial(browse, folder(editor))),
            CANCEL,
        ]
        editor.ask(Picker("Source", choices, f"The song names {old.path}, outside its folder."))
    else:
        browse(Path(old.path).parent if old else folder(editor))


@SOURCE.command("", "Forget the tune's source", words="unlink remove")
def forget_source(editor: Editor) -> None:
    if editor.tune.source is None:
        raise TrackerError("this tune has no source")
    editor.apply("forget the source", change_tune(editor.song, editor.cursor.tune, source=None))
    editor.say("The tune has no source now")


@SOURCE.command("# ctrl+down", "Go to the import's next doubt", Focus.SOURCE, "unsure check jump")
def next_doubt(editor: Editor) -> None:
    """The place is selected, ready to be heard or to take another part."""
    source, file = _read_source(editor)
    if file.doubts is None:
        raise TrackerError("still looking for the import's doubts")
    spot, doubts = editor.spot, [it for it in source.doubts if it.track in editor.shown_tracks]
    if not doubts:
        raise TrackerError("the import left no place in doubt")
    here = (spot.marked.rows.start, spot.lane) if spot.marked else (spot.row, -1)
    at = next((at for at, it in enumerate(doubts) if (it.rows.start, it.track) > here), 0)
    track, rows = doubts[at]
    spot.lane, spot.stop, spot.marked = track, 0, Selection(rows, lane_columns(track))
    spot.anchor = (rows[-1], spot.column)
    editor.go_to_row(rows.start)
    place, take = bars_text(editor, rows), editor.keymap.label("take_source_part")
    count = f"Doubt {at + 1} of {len(doubts)}"
    editor.say(f"{count}: the {TRACK_NAMES[track]} in {place}; {take} takes another part")


def _choose_part(editor: Editor, by: int) -> None:
    source, file = _read_source(editor)
    source.choice = (source.choice + by) % len(file.parts)
    editor.transport.audio.set(file.parts[source.choice].sound)


SOURCE_VIEW.add("previous_source_part", "left", "Previous part", partial(_choose_part, by=-1))
SOURCE_VIEW.add("next_source_part", "right", "Next part", partial(_choose_part, by=1))
SOURCE_VIEW.motion("hear_source_part", "space", "Hear this part, or the arrangement", switch_source)
SOURCE_VIEW.motion("take_source_part", "+ alt+w", "Take this part into the track", take_part)
