from pathlib import Path
from typing import TYPE_CHECKING

import click

from tracker.cli import arguments
from tracker.system.errors import TrackerError
from tracker.system.text import strip_control_chars

if TYPE_CHECKING:
    from tracker.song.model import Song


@click.command()
@click.argument("name", required=False)
@click.option(
    "-o", "--output", type=arguments.OUTPUT, help="Copy the demo to this new file or folder."
)
def songs(name: str | None, output: Path | None) -> None:
    """List the demo songs, show what one holds, or copy one out as your own.

    NAME is a demo or a song file. Any command takes a demo as demo:NAME.

    \b
    Example:
      tvctracker songs
      tvctracker songs game-set
      tvctracker songs first-light -o mine.tvcsong
    """
    from tracker.song.demos import PREFIX, demo_paths, locate

    if name is None:
        if output:
            raise click.UsageError("name the demo to copy: tvctracker songs NAME -o FILE")
        _list_demos()
        return
    is_file = name not in demo_paths() and (Path(name).suffix or Path(name).exists())
    path = Path(name if is_file else PREFIX + name.removeprefix(PREFIX))
    song = arguments.open_song(path)
    if output:
        _copy(song, locate(path).name, output)
    else:
        _show_contents(song)


def _length(song: "Song", tune: int) -> str:
    from tracker.engine.machine import FRAME_HZ
    from tracker.engine.timing import clock_text, tune_frames

    return clock_text(tune_frames(song, song.tunes[tune]) / FRAME_HZ)


def _list_demos() -> None:
    from tracker.song.demos import PREFIX, demo_paths
    from tracker.song.file import load

    paths = demo_paths()
    width = max(map(len, paths), default=0) + len(PREFIX)
    for name, path in paths.items():
        song = load(path)
        lengths = ", ".join(_length(song, tune) for tune in range(len(song.tunes)))
        effects = f"; {len(song.effects)} effects" if song.effects else ""
        click.echo(f"{PREFIX + name:{width}}  {song.title} ({lengths}{effects})")
        click.echo(f"{'':{width}}  {song.author}")
    click.echo(
        "\nOpen one:      tvctracker demo:first-light"
        "\nPlay it:       tvctracker play demo:first-light"
        "\nMake it yours: tvctracker songs first-light -o mine.tvcsong"
    )


def _show_contents(song: "Song") -> None:
    click.echo("\n".join(map(strip_control_chars, filter(None, [song.title, song.author]))))
    click.echo("\nTunes")
    for number, tune in enumerate(song.tunes):
        click.echo(
            f"  {number:2}  {strip_control_chars(tune.name)} ({_length(song, number)}, {tune.mix})"
        )
    click.echo("\nInstruments")
    for number, instrument in enumerate(song.instruments):
        click.echo(f"  {number:02X}  {strip_control_chars(instrument.name)}")
    if song.effects:
        click.echo("\nEffects")
    for number, effect in enumerate(song.effects):
        click.echo(f"  {number:2}  {strip_control_chars(effect.name)} (priority {effect.priority})")


def _copy(song: "Song", name: str, output: Path) -> None:
    from tracker.song.file import check_name, save
    from tracker.system.files import is_stream
    from tracker.system.outputs import SONG_ENDING

    if output.is_dir():
        output /= name
    elif not output.suffix and not is_stream(output):
        output = output.with_suffix(SONG_ENDING)
    check_name(output)
    if output.exists() and not is_stream(output):
        raise TrackerError(f"{output}: this file exists already; choose another name")
    save(song, output)
    click.echo(f"Wrote {arguments.shown(output)}")
