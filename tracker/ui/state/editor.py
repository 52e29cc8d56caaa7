"""Everything that the editor knows. Commands change it and panels draw it."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple

from tracker.audio.client import AudioClient
from tracker.engine.advice import loop_drift
from tracker.engine.mixer import ChannelId
from tracker.song.annotations import losses
from tracker.song.edits import patterns
from tracker.song.edits.clips import Copied
from tracker.song.edits.lanes import Cell, EffectLane, Lane, TrackLane
from tracker.song.edits.orders import OrderPlace
from tracker.song.edits.search import Search
from tracker.song.edits.tempo import main_speed
from tracker.song.model import Instrument, Song, Tune
from tracker.song.sequences import SEQUENCE_KEYS
from tracker.song.unroll import row_in_pass
from tracker.system.errors import TrackerError
from tracker.system.text import counted
from tracker.ui.keymap import Keymap, Prefix
from tracker.ui.piano import LAYOUTS, Layout
from tracker.ui.state.budget import Budget
from tracker.ui.state.cursor import Cursor, Focus, Spot, clamp
from tracker.ui.state.document import Document
from tracker.ui.state.left_out import LeftOut
from tracker.ui.state.questions import Question
from tracker.ui.state.roll_marks import RollMarks
from tracker.ui.state.source_state import SourceState
from tracker.ui.state.transport import Transport
from tracker.ui.state.zoom import RollLines, Zoom
from tracker.ui.styled_text import sentence
from tracker.ui.system.emulator import Emulator
from tracker.ui.system.jobs import Job
from tracker.ui.system.recovery import Autosave
from tracker.ui.system.settings import Settings
from tracker.ui.theme import pattern_colour

if TYPE_CHECKING:
    from tracker.ui.system.midi_keyboard import MidiInput


_INFO_SECONDS = 15  # then the hints come back; a warning or an error stays until a key is pressed
_ROWS_A_POLL = 32  # that are compared with the source ahead of need


class DemoEditError(Exception):
    """A key would have made the first edit of a demo."""


class Severity(Enum):
    INFO = auto()
    WARNING = auto()
    ERROR = auto()


class Message(NamedTuple):
    text: str
    severity: Severity
    keep_until: float  # before this time a key does not clear it


class ClipboardText(NamedTuple):
    """Text on its way to the system's clipboard."""

    text: str
    name: str  # for the message that says how it went; empty for no message


class Work(NamedTuple):
    label: str
    job: Job
    then: Callable[[Any], None]


class _TuneCache:
    """Panels ask many times a second, so these are worked out once after each edit."""

    def __init__(self, song: Song, tune: Tune) -> None:
        self.song, self.tune = song, tune
        self.tracks = [TrackLane(song, track) for track in tune.tracks]

    @cached_property
    def main_speed(self) -> float:
        return main_speed(self.song, self.tune)

    @cached_property
    def pattern_uses(self) -> Counter[str]:
        return patterns.uses(self.song)

    @cached_property
    def pattern_colours(self) -> dict[str, str]:
        return {each.name: pattern_colour(at) for at, each in enumerate(self.song.patterns)}


class Editor:
    def __init__(
        self, document: Document, settings: Settings, keymap: Keymap, audio: AudioClient
    ) -> None:
        self.settings = settings
        self.keymap = keymap
        self.transport = Transport(audio)
        self.autosave = Autosave()
        self.midi: MidiInput | None = None
        self.octave, self.edit_step = 4, 1
        self.demo_locked = False  # while a key is handled
        self.effect_transpose = 0
        self.copied: Copied | None = None
        self.copied_from: Document | None = None
        self.copied_lane = 0  # the leftmost
        self.message: Message | None = None
        self.prefix: Prefix | None = None
        self.selecting = False  # the cursor keys act as if Shift were down
        self.open_question: Question | None = None  # whose dialog is on the screen
        self.work: Work | None = None
        self.emulators: list[Emulator] = []
        self.import_folder: Path | None = None  # where the last import came from
        # What the app is to do next.
        self.question: Question | None = None
        self.for_clipboard: ClipboardText | None = None
        self.quitting = False
        self.budget = Budget()
        self.costs_shown = False
        self._was_over_budget = False
        self.source = SourceState()
        self.zoom = Zoom()
        self.left_out = LeftOut()
        self._marks = RollMarks(self.source)
        self._source_shown_for: object = None  # the document, and whether the Source view is open
        self._cache: _TuneCache | None = None
        self.open(document)

    def open(self, document: Document) -> None:
        self.transport.stop()
        self.transport.mute(frozenset())
        self.budget.job.cancel()
        self.document, self.cursor, self.budget = document, Cursor(), Budget()
        self.editing = not document.is_demo  # or jamming, when the piano only sounds
        self.repeat_export: Callable[[], None] | None = None
        self.search: Search | None = None
        self.export_answers: dict[str, str] = {}
        self.sync()

    def close(self) -> None:
        """Unless the user chose to quit, unsaved work stays behind to be recovered."""
        self.autosave.close(self.document if self.document.dirty and not self.quitting else None)
        self.budget.job.cancel()
        self.left_out.job.cancel()
        self.source.cancel()
        self.cancel_work()
        self.transport.audio.close(wait=2)
        if self.midi:
            self.midi.close()

    @property
    def song(self) -> Song:
        return self.document.song

    @property
    def tune(self) -> Tune:
        return self.song.tunes[self.cursor.tune]

    @property
    def instrument(self) -> Instrument:
        return self.song.instruments[self.cursor.instrument]

    @property
    def layout(self) -> Layout:
        return LAYOUTS[self.settings.layout]

    @property
    def lowest_note(self) -> int:
        """Of the piano."""
        return 12 * (self.octave + 1)

    @property
    def tracks(self) -> list[TrackLane]:
        return self._cached_tune().tracks

    @property
    def main_speed(self) -> float:
        return self._cached_tune().main_speed

    @property
    def pattern_uses(self) -> Counter[str]:
        return self._cached_tune().pattern_uses

    @property
    def pattern_colours(self) -> dict[str, str]:
        return self._cached_tune().pattern_colours

    def _cached_tune(self) -> _TuneCache:
        song, tune, known = self.song, self.tune, self._cache
        if known is None or known.song is not song or known.tune is not tune:
            known = self._cache = _TuneCache(song, tune)
        return known

    @property
    def shown_tracks(self) -> list[int]:
        """Those that have patterns, and the cursor's."""
        here = self.cursor.music.lane
        return [at for at, track in enumerate(self.tune.tracks) if track.orders or at == here]

    @property
    def shown_lanes(self) -> list[int]:
        return [0] if self.cursor.focus in Focus.EFFECTS else self.shown_tracks

    @property
    def on_drum_track(self) -> bool:
        return self.cursor.focus in Focus.TRACKS and self.cursor.music.lane == ChannelId.DRUMS

    def is_left_out(self, track: int, row: int) -> bool:
        """Whether the tune's mixing never plays the note that starts here."""
        lane = self.tracks[track]
        return row_in_pass(row, lane.length, lane.loop_row) in self.left_out.rows.get(track, ())

    @property
    def marks(self) -> RollMarks:
        self._marks.update(self.tracks)
        return self._marks

    @property
    def roll_lines(self) -> RollLines:
        return self.zoom.lines(self.tune, self.rows)

    @property
    def rows(self) -> int:
        """The length of the tune."""
        return max(lane.length for lane in self.tracks)

    @property
    def lanes(self) -> list[Lane]:
        """The columns of the grid in view: all tracks, shown or not, or one effect."""
        if self.cursor.focus not in Focus.EFFECTS:
            return [*self.tracks]
        return [EffectLane(self.song, self.cursor.effect)] if self.song.effects else []

    @property
    def lane_rows(self) -> int:
        """The length of the tune, or of the effect that is in view."""
        return max((lane.length for lane in self.lanes), default=0)

    @property
    def spot(self) -> Spot:
        return self.cursor.effect_spot if self.cursor.focus in Focus.EFFECTS else self.cursor.music

    @property
    def cell(self) -> Cell:
        lanes = self.lanes
        if lanes and (cell := lanes[self.spot.lane].cell(self.spot.row)):
            return cell
        if not lanes:
            raise TrackerError(f"there is no effect yet; {self.keymap.label('new')} makes one")
        raise TrackerError(f"this track has ended; {self.keymap.label('new_pattern')} adds to it")

    @property
    def order_place(self) -> OrderPlace:
        """The order under the cursor, or the last one if the cursor is past the track's end."""
        spot = self.cursor.music
        lane = self.tracks[spot.lane]
        cell = lane.cell(spot.row) if spot.row < lane.length else None
        order = cell.order if cell else len(lane.track.orders) - 1
        return OrderPlace(self.cursor.tune, spot.lane, order)

    @property
    def redraw_key(self) -> object:
        """Changes when the roll, the dimmed notes or the costs must be drawn again."""
        source, budget = self.source, self.budget
        costs = self.costs_shown and (id(budget.measures), budget.bytes_fresh)
        roll = id(source.link), id(source.file), source.choice, source.problem, self.zoom.level
        return roll, self.left_out.rows, costs

    @property
    def budget_advice(self) -> str:
        costs, fit = map(self.keymap.label, ("show_costs", "fit_song"))
        return f"See {fit}, or {costs}"

    def guard_demo(self) -> None:
        if self.demo_locked:
            raise DemoEditError

    def apply(self, label: str, song: Song, merge: bool = False) -> None:
        """Make an edit that can be undone. An invalid song is refused with a TrackerError."""
        self.guard_demo()
        before = self._loop_rows()
        self.document.history.commit(song, label, deepcopy(self.cursor), merge)
        self.sync()
        loops = self._loop_rows()
        shown = self.cursor.focus is Focus.ORDERS  # that view has a warning of its own
        if loops != before and not shown and loop_drift(self.song, self.tune):
            offer = f"see {self.keymap.label('pad_loops')}"
            lengths = " and ".join(map(str, dict.fromkeys(loops)))
            self.say(f"Loops of {lengths} rows drift apart; {offer}", Severity.WARNING)

    def _loop_rows(self) -> list[int]:
        return [it.length - it.loop_row for it in self.tracks if it.loop_row is not None]

    def sync(self) -> None:
        """Clamp the cursor to the song, and send the song to the audio process."""
        song, cursor = self.song, self.cursor
        cursor.tune = clamp(cursor.tune, 0, len(song.tunes) - 1)
        cursor.instrument = clamp(cursor.instrument, 0, len(song.instruments) - 1)
        cursor.effect = clamp(cursor.effect, 0, len(song.effects) - 1)
        cursor.step = clamp(
            cursor.step, 0, len(SEQUENCE_KEYS[cursor.sequence].of(self.instrument).steps)
        )
        cursor.music.row = clamp(cursor.music.row, 0, self.rows - 1)
        rows = len(song.effects[cursor.effect].rows) if song.effects else 0
        cursor.effect_spot.row = clamp(cursor.effect_spot.row, 0, rows - 1)
        if cursor.focus is Focus.EFFECT_ROWS and not song.effects:
            cursor.focus = Focus.EFFECT_LIST
        self.transport.load(song, cursor.tune)

    def go_to_row(self, row: int) -> None:
        """Moving by hand stops the cursor following the music, until playback starts again."""
        if row < self.lane_rows:
            self.spot.overrun = None
        self.spot.row = row
        if self.spot is self.cursor.music:
            self.transport.cursor_moved = True
        self.sync()

    def jump_to(self, row: int) -> None:
        """Go there, and leave no selection behind."""
        self.spot.marked = None
        self.go_to_row(row)

    def say(self, text: str, severity: Severity = Severity.INFO, seconds: float = 0) -> None:
        self.message = Message(sentence(text), severity, monotonic() + seconds)

    def add_warning(self, text: str, seconds: float = 0) -> None:
        """For a warning that no key caused: it goes under the message that is showing."""
        earlier = f"{self.message.text}\n" if self.message else ""
        self.say(earlier + sentence(text), Severity.WARNING, seconds)

    def say_losses(self, before: Song) -> None:
        """Name the comments and names that an edit took away, ahead of any other message."""
        if lost := losses(before, self.song):
            self.say(f"{lost}. {self.message.text}" if self.message else lost, Severity.WARNING)

    def ask(self, question: Question) -> None:
        self.question = question

    def copy_text(self, text: str, name: str = "") -> None:
        self.for_clipboard = ClipboardText(text, name)

    @contextmanager
    def user_action(self) -> Iterator[None]:
        """Wraps a key or a click: an error becomes a message."""
        self.prefix, self.selecting = None, False
        if self.message and monotonic() >= self.message.keep_until:
            self.message = None
        try:
            yield
        except (TrackerError, OSError) as error:
            self.say(str(error), Severity.ERROR)
        self.sync()

    def start_work(
        self, label: str, then: Callable[[Any], None], task: Callable[..., object], *values: object
    ) -> None:
        if self.work:
            raise TrackerError(f"still busy: {self.work.label.lower()}")
        self.work = Work(label, Job(task, *values), then)

    def cancel_work(self) -> None:
        if self.work:
            self.work.job.cancel()
        self.work = None

    def poll(self, take_results: bool = True) -> None:
        """Catch up with sound, jobs and autosave. A result must not change the song mid-dialog."""
        self.transport.poll()
        if self.transport.following and self.transport.row != self.cursor.music.row:
            self.cursor.music.row = self.transport.row or 0
            self.sync()
        for notice in self.transport.audio.take_notices():
            self.add_warning(notice, seconds=4)
        message = self.message
        if (
            message
            and message.severity is Severity.INFO
            and monotonic() > message.keep_until + _INFO_SECONDS
        ):
            self.message = None
        self._poll_budget()
        self.left_out.poll(self.song, self.tune)
        self._poll_source()
        self._poll_recording()
        try:
            self.autosave.poll(self.document)
            for emulator in [each for each in self.emulators if each.ended]:
                self.emulators.remove(emulator)
                emulator.check()
            if self.work and take_results:
                self.work.job.poll(self.work.then)
        except (TrackerError, OSError) as error:
            self.say(str(error), Severity.ERROR, seconds=2)
        if self.work and self.work.job.finished:
            self.work = None

    def follow_source(self) -> None:
        """Load the tune's source, and check its file again when the Source view opens."""
        self.source.follow(self.tune.source, self.document.path)
        shown_for = self.document, self.cursor.focus is Focus.SOURCE
        if shown_for != self._source_shown_for:
            self._source_shown_for = shown_for
            self.source.reload_if_changed()

    def _poll_source(self) -> None:
        self.follow_source()
        if self.cursor.focus is Focus.SOURCE:
            self.source.look_for_doubts()
        self.source.poll()
        if part := self.source.part:
            self.transport.audio.set(part.sound)
            self.marks.prepare(_ROWS_A_POLL)
        else:
            self.transport.hear_source(False)

    def _poll_budget(self) -> None:
        self.budget.poll(self.song)
        if self.budget.bytes_fresh and not self.message:
            over = self.budget.over(self.song)
            if over and not self._was_over_budget:
                self.say(f"{over:,} bytes over budget. {self.budget_advice}", Severity.WARNING)
            self._was_over_budget = bool(over)

    def _poll_recording(self) -> None:
        if self.cursor.focus not in Focus.TRACKS:
            self.transport.end_recording()
        if notes := self.transport.take_recorded_count():
            undo = self.keymap.label("undo")
            self.say(f"Recorded {counted(notes, 'note')}; {undo} undoes the take")
