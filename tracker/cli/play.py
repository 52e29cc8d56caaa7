import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tracker.cli import arguments
from tracker.engine.render_options import OPTIONS
from tracker.system.errors import TrackerError, located
from tracker.system.option_kinds import COUNT
from tracker.system.text import strip_control_chars

if TYPE_CHECKING:
    from tracker.audio.client import AudioClient
    from tracker.audio.messages import Status
    from tracker.song.model import Song, Tune

_POLL_SECONDS = 0.05


def _list_devices(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if not wanted:
        return
    from tracker.audio.client import list_devices

    for number, name, system, default in list_devices():
        mark = ", the default" * default
        click.echo(f"{number:3}  {strip_control_chars(name)} ({system}){mark}")
    context.exit()


@click.command()
@arguments.song_argument
@arguments.tune_option
@arguments.mix_option
@click.option("--row", type=arguments.Value(COUNT), default=0, help="Start from this row.")
@arguments.flags(OPTIONS, "passes", "seconds")
@click.option("--loop", is_flag=True, help="Go on until Ctrl+C.")
@click.option("--device", metavar="DEVICE", help="A sound device's number, or part of its name.")
@click.option(
    "--list-devices",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_list_devices,
    help="Show the sound devices and exit.",
)
def play(
    song_path: Path,
    tune: int | None,
    mix: str | None,
    row: int,
    passes: int | None,
    seconds: float | None,
    loop: bool,
    device: str | None,
) -> None:
    """Play a tune through the sound card: one pass, unless told otherwise. Ctrl+C stops it.

    \b
    Example:
      tvctracker play demo:first-light
      tvctracker play demo:game-set --tune 1 --loop
    """
    from tracker.audio.client import AudioClient
    from tracker.engine.timing import loop_rows

    if sum(map(bool, (passes, seconds, loop))) > 1:
        raise click.UsageError("give only one of --passes, --seconds and --loop")
    song = arguments.open_song(song_path, tune, mix)
    chosen = song.tunes[tune or 0]
    with located(song_path):
        frames = _frames_to_play(song, chosen, row, passes or 1, seconds)
    title = song.title or song_path.name
    if len(song.tunes) > 1:
        title += f": {chosen.name}"
    try:
        with AudioClient(device, restart=False) as client:
            client.set_song(song, tune or 0)
            _wait_for_sound(client)
            if loop and not loop_rows(song, chosen):
                client.loop(0, song.tune_rows(chosen), row)
            else:
                client.play(row, None if loop else frames)
            _follow(client, title, None if loop else frames)
    except KeyboardInterrupt:
        click.echo("Stopped.", err=True)


def _frames_to_play(
    song: "Song", tune: "Tune", row: int, passes: int, seconds: float | None
) -> int:
    from tracker.engine.machine import FRAME_HZ
    from tracker.engine.timing import row_frames, tune_frames
    from tracker.song.limits import MAX_SECONDS

    rows = song.tune_rows(tune)
    if not rows:
        raise TrackerError(f"tune {tune.name!r} has no patterns to play")
    if row >= rows:
        raise TrackerError(f"there is no row {row}; tune {tune.name!r} has 0 to {rows - 1}")
    if seconds is None:
        return tune_frames(song, tune, passes) - row_frames(song, tune, row)[-1]
    if not seconds <= MAX_SECONDS:
        raise TrackerError(f"--seconds is at most {MAX_SECONDS:,}; --loop plays without end")
    return ceil(seconds * FRAME_HZ)


def _wait_for_sound(client: "AudioClient") -> None:
    from tracker.audio.client import State

    while client.state is State.STARTING:
        time.sleep(_POLL_SECONDS / 5)
    if client.problem:
        raise TrackerError(
            f"{client.problem}.\n'tvctracker render SONG -o OUT.wav' needs no sound card."
        )


def _follow(client: "AudioClient", title: str, frames: int | None) -> None:
    with _progress(title, frames) as show:
        while client.playing:
            show(client.status)
            time.sleep(_POLL_SECONDS)

    if client.problem:
        raise TrackerError(client.problem)
    if dropouts := client.status.dropouts:
        times = "once" if dropouts == 1 else f"{dropouts} times"
        click.echo(f"The sound broke off {times}; the computer may be too busy.", err=True)


@contextmanager
def _progress(title: str, frames: int | None) -> Iterator[Callable[["Status"], None]]:
    from tracker.engine.machine import FRAME_HZ
    from tracker.engine.timing import clock_text

    title = strip_control_chars(title)
    length = "" if frames is None else f" / {clock_text(frames / FRAME_HZ)}"
    about = "in a loop" if frames is None else f"({length.removeprefix(' / ')})"
    click.echo(f"Playing {title} {about}. Ctrl+C stops.", err=True)
    if not sys.stderr.isatty():
        yield lambda status: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress

    with Progress(
        BarColumn(),
        "{task.description}",
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=5,
    ) as bar:
        task = bar.add_task("", total=frames)

        def show(status: "Status") -> None:
            place = f"{clock_text(status.frames / FRAME_HZ)}{length}  row {status.row or 0}"
            bar.update(task, completed=status.frames, description=place)

        yield show
