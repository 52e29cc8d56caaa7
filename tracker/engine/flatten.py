"""An unrolled track as one step a row, for the sequencer and the packer.

Everything that depends on earlier rows is settled here, on the first pass, so that each lap of a
loop plays the same.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from tracker.song.limits import HIGHEST_NOTE, LOWEST_NOTE, MAX_VOLUME
from tracker.song.model import (
    EMPTY_ROW,
    NOTE_OFF,
    Command,
    CommandKind,
    Instrument,
    Row,
    Song,
    Track,
)
from tracker.song.rows import volume_slide
from tracker.song.unroll import loop_row, row_in_pass, sounding_rows


class Slide(NamedTuple):
    rate: int  # sixteenths of a semitone a frame
    target: int  # the note at which it stops


NO_SLIDE = Slide(0, LOWEST_NOTE)
ORNAMENTS = (CommandKind.ARPEGGIO, CommandKind.VIBRATO)


class Fill(NamedTuple):
    """A note that lead or bass plays for a further voice: see fills.py."""

    track: int
    softening: int  # what is taken off its volume


NO_FILL = Fill(0, 0)


class Step(NamedTuple):
    """What a row changes; None leaves a thing as it is."""

    note: int | None = None
    attack: int | None = None  # the instrument to start
    off: bool = False  # starts the instrument's release, or silences a note that has none
    volume: int | None = None
    slide: Slide | None = None
    speed: float | None = None
    cue: int | None = None
    cut: bool = False  # with `off`: no release
    # More steps within the row, each that many frames after the one before. Those that are
    # still to come when the next row starts are played then.
    later: tuple[tuple[int, "Step"], ...] = ()
    tail: int = 0  # the frames of a row after the tune's last, whatever the speed and the swing
    counters: bytes = b""  # set by the exporter: see export/pack/counters.py
    # Set by the reduction, the first with each volume and the second with a drum's attack:
    fill: Fill | None = None
    cut_in: int | None = None  # the frames for which a drum takes the voice from a note
    # An arpeggio or vibrato command, until ornaments.py settles it as the next two:
    ornament: Command | None = None
    variant: Instrument | None = None  # of the instrument of `attack`, to play in its place
    tied: bool = False  # the attack only changes the variant of a held note

    def instrument(self, song: Song) -> Instrument:
        """The one that its attack starts."""
        return self.variant or song.instruments[self.attack or 0]

    @property
    def has_note(self) -> bool:
        """Whether it starts, ties or glides to one, now or later in the row."""
        if self.attack is not None or self.note is not None:
            return True
        glides = self.slide and LOWEST_NOTE < self.slide.target < HIGHEST_NOTE
        return bool(glides) or any(part.has_note for _, part in self.later)


EMPTY_STEP = Step()
CUT_STEP = Step(off=True, cut=True)


def merged_steps(first: Step, second: Step) -> Step:
    """One step for two that fall on the same frame. The first has nothing later."""
    if first == EMPTY_STEP:
        return second
    if second.off or second.attack is not None:
        cut = second.cut or (second.off and (first.off or first.attack is not None))
        first = first._replace(note=None, attack=None, variant=None, cut_in=None)
        first = first._replace(off=second.off, cut=cut, tied=second.tied)
    fields = zip(first, second, EMPTY_STEP, strict=True)
    return Step._make(old if new == unset else new for old, new, unset in fields)


@dataclass(frozen=True)
class FlatTrack:
    steps: tuple[Step, ...]
    loop: int | None = None  # a row
    tail: int = 0  # the last steps, which are not written rows but let a release play out

    @property
    def rows(self) -> int:
        return len(self.steps) - self.tail

    @property
    def has_notes(self) -> bool:
        return any(step.attack is not None for step in self.distinct_steps())

    def only_commands(self) -> "FlatTrack":
        """Its speeds and cues, which count even where its notes are not played."""
        return self.with_steps(lambda step: Step(speed=step.speed, cue=step.cue))

    def with_steps(self, change: Callable[[Step], Step]) -> "FlatTrack":
        changed = {step: change(step) for step in set(self.steps)}
        return FlatTrack(tuple(map(changed.__getitem__, self.steps)), self.loop, self.tail)

    def with_tail(self, steps: list[Step]) -> "FlatTrack":
        return FlatTrack((*self.steps, *steps), self.loop, len(steps)) if steps else self

    def position(self, row: int) -> int | None:
        """The step that plays on a tune's row, or None once the track has ended."""
        return row_in_pass(row, len(self.steps), self.loop)

    def written_position(self, row: int) -> int | None:
        """Likewise, but None in the tail too."""
        return None if self.loop is None and row >= self.rows else self.position(row)

    def distinct_steps(self) -> list[Step]:
        """In the order in which they first play, with those that come later in a row."""
        steps = dict.fromkeys(self.steps)
        return [part for step in steps for _, part in ((0, step), *step.later)]

    def step_at(self, row: int) -> Step:
        position = row if row < len(self.steps) else self.position(row)  # it is asked often
        if position is not None:
            return self.steps[position]
        return CUT_STEP if row == len(self.steps) else EMPTY_STEP


def flatten_track(song: Song, track: Track) -> FlatTrack:
    return FlatTrack(_resolve(song, sounding_rows(song, track)), loop_row(song, track))


def flatten_rows(song: Song, rows: Iterable[Row]) -> FlatTrack:
    """Rows that stand alone, as an effect's do."""
    return FlatTrack(_resolve(song, rows))


def _resolve(song: Song, rows: Iterable[Row]) -> tuple[Step, ...]:
    steps = []
    instrument, volume = 0, MAX_VOLUME
    held: Step | None = None  # the attack that would start the sounding note again
    coming: list[int] = []  # the volumes of a volume slide's rows, the last first
    known: dict[tuple[Row, int, bool], Step] = {}
    for row in rows:
        if row == EMPTY_ROW and not coming:
            steps.append(EMPTY_STEP)
            continue
        if row.instrument is not None:
            instrument = row.instrument
        # Legato and glides carry on from a pitched note only.
        key = (row, instrument, held is not None and held.note is not None)
        if key not in known:
            known[key] = _step(*key, drum=song.instruments[instrument].is_drum)
        step = known[key]
        if step.volume is not None:
            volume, coming = step.volume, []
        elif coming and (level := coming.pop()) != volume:
            step, volume = step._replace(volume=level), level
        held = _held_after(step, held)
        if row.command:
            kind, value = row.command
            if kind is CommandKind.GLIDE and held and step.slide and step.slide.rate:
                held = held._replace(note=step.slide.target)
            if kind is CommandKind.VOLUME_SLIDE:
                coming = volume_slide(volume, int(value))
            step = _within_row(step, row.command, held)
            held = None if kind is CommandKind.CUT else held
        steps.append(EMPTY_STEP if step == EMPTY_STEP else step)
    return tuple(steps)


def _held_after(step: Step, held: Step | None) -> Step | None:
    if step.off:
        return None
    if step.attack is not None:
        return step
    return held._replace(note=step.note) if held and step.note is not None else held


def _within_row(step: Step, command: Command, held: Step | None) -> Step:
    """The step as the commands that count frames leave it."""
    value = int(command.value)
    match command.kind:
        case CommandKind.DELAY if value and step != EMPTY_STEP:
            return Step(later=((value, step),))
        case CommandKind.CUT if value:
            return step._replace(later=((value, CUT_STEP),))
        case CommandKind.CUT:
            return CUT_STEP._replace(volume=step.volume)
        case CommandKind.RETRIGGER if held and value % 16:
            again = Step(held.note, held.attack, slide=NO_SLIDE)
            return step._replace(later=((value % 16, again),) * max(value // 16, 1))
    return step


def _step(row: Row, instrument: int, pitched: bool, drum: bool) -> Step:
    kind, value = row.command or (None, 0)
    step = Step(
        off=row.note == NOTE_OFF,
        volume=row.volume,
        speed=value if kind is CommandKind.SPEED else None,
        cue=int(value) if kind is CommandKind.CUE else None,
        ornament=row.command if kind in ORNAMENTS else None,
    )
    if row.note is not None and not step.off:
        note = row.note
        if pitched and kind is CommandKind.GLIDE and value:
            return step._replace(slide=Slide(int(value), note))
        step = step._replace(note=note, slide=NO_SLIDE)
        if not (pitched and (row.legato or kind is CommandKind.GLIDE)):
            volume = MAX_VOLUME if row.volume is None else row.volume
            step = step._replace(note=None if drum else note, attack=instrument, volume=volume)
    if kind in (CommandKind.UP, CommandKind.DOWN):
        target = HIGHEST_NOTE if kind is CommandKind.UP else LOWEST_NOTE
        step = step._replace(slide=Slide(int(value), target) if value else NO_SLIDE)
    return step
