"""What to render, for the flags, the editor's form and `render_song`. It loads no numpy."""

from dataclasses import dataclass

from tracker.song.model import TRACK_NAMES
from tracker.system import option_kinds as kinds
from tracker.system.errors import TrackerError, option
from tracker.system.option_tables import declare, option_table, read_options

DEFAULT_RATE = 48_000


@dataclass(frozen=True)
class RenderOptions:
    tune: int = declare(kinds.COUNT, "Which tune, counted from 0", default=0)
    passes: int | None = declare(kinds.whole(1, 100), "One pass, then laps of the loop")
    seconds: float | None = declare(
        kinds.LENGTH, "A length instead, like 20 or 1:30", label="Length"
    )
    track: str | None = declare(kinds.choice(*TRACK_NAMES), "Only this track", if_empty="all")
    rate: int = declare(kinds.whole(8_000, 192_000), "Samples a second", default=DEFAULT_RATE)
    fade: float | None = declare(kinds.TIME, "Play on for this long, fading out", if_empty="none")


OPTIONS = option_table(RenderOptions)


def render_options(**given: object) -> RenderOptions:
    options = RenderOptions(**read_options(OPTIONS, given))
    if options.passes and options.seconds:
        raise TrackerError(f"give {option('passes')} or {option('seconds')}, not both")
    return options
