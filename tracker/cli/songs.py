from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tracker.cli import options
from tracker.errors import TrackerError, located, suggestion

if TYPE_CHECKING:
    from tracker.song.model import Effect, Instrument, Song


@click.command()
@click.argument("name", required=False)
@click.option("-o", "--output", type=options.FILE, help="Copy the demo to this new file or folder.")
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
    song = options.open_song(path)
    if output:
        _copy(locate(path), output)
    else:
        _show_contents(song)


@click.command()
@click.argument("source_path", metavar="FROM", type=options.FILE)
@click.option(
    "--instrument",
    "instruments",
    multiple=True,
    metavar="X",
    help="An instrument's name, or its hexadecimal number as in patterns. May be repeated.",
)
@click.option(
    "--effect",
    "effects",
    multiple=True,
    metavar="Y",
    help="An effect's name or number; its instruments come along. May be repeated.",
)
@click.option("--all-effects", is_flag=True, help="The whole effect bank.")
@click.option(
    "--into", required=True, metavar="SONG", type=options.FILE, help="The song to add them to."
)
def take(
    source_path: Path,
    instruments: tuple[str, ...],
    effects: tuple[str, ...],
    all_effects: bool,
    into: Path,
) -> None:
    """Copy instruments and effects from one song into another.

    Whatever the song already has is not added twice. 'tvctracker songs FROM' shows the choice.

    \b
    Example:
      tvctracker take demo:game-set --instrument Kick --effect Jump --into mine.tvcsong
    """
    from tracker.song.borrowing import find_effect, find_instrument, take_effect, take_instrument
    from tracker.song.demos import is_demo, locate
    from tracker.song.file import save

    if not (instruments or effects or all_effects):
        raise click.UsageError("say what to take: --instrument, --effect or --all-effects")
    if is_demo(locate(into)):
        raise TrackerError(
            f"{into}: a demo cannot be changed; copy it first with 'tvctracker songs NAME -o FILE'"
        )
    source = options.open_song(source_path)
    song = before = options.open_song(into)
    with located(source_path):
        instrument_numbers = [_find("instrument", it, source.instruments) for it in instruments]
        effect_numbers = [_find("effect", it, source.effects) for it in effects]
        if all_effects and not source.effects:
            raise TrackerError("it has no effects")
    if all_effects:
        effect_numbers += range(len(source.effects))
    with located(into):
        for number in instrument_numbers:
            song = take_instrument(song, source, number)
        for number in effect_numbers:
            song = take_effect(song, source, number)
    if song != before:
        save(song, into)
    for number in instrument_numbers:
        if (found := find_instrument(before, source.instruments[number])) is not None:
            click.echo(f"Already there: instrument {found:02X} {before.instruments[found].name}")
    for number in effect_numbers:
        if (found := find_effect(before, source, number)) is not None:
            click.echo(f"Already there: effect {found} {before.effects[found].name}")
    for number in range(len(before.instruments), len(song.instruments)):
        click.echo(f"Added instrument {number:02X} {song.instruments[number].name}")
    for number in range(len(before.effects), len(song.effects)):
        click.echo(f"Added effect {number} {song.effects[number].name}")


def _find(kind: str, wanted: str, parts: "Sequence[Instrument | Effect]") -> int:
    """Names come first, as a name such as 'Bad' is a hexadecimal number too."""
    from string import hexdigits
    from unicodedata import normalize

    names = [part.name for part in parts]
    if wanted in names:
        return names.index(wanted)
    loose = [normalize("NFC", name).strip().casefold() for name in (*names, wanted)]
    if (number := loose.index(loose[-1])) < len(parts):
        return number
    base = 16 if kind == "instrument" else 10
    is_number = 0 < len(wanted) <= 2 and set(wanted.lower()) <= set(hexdigits[:base])
    if is_number and int(wanted, base) < len(parts):
        return int(wanted, base)
    hint = suggestion(wanted, names) or f" It has {', '.join(map(repr, names)) or 'none'}."
    raise TrackerError(f"there is no {kind} {wanted!r}.{hint}")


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
    click.echo("\n".join(filter(None, [song.title, song.author])))
    click.echo("\nTunes")
    for number, tune in enumerate(song.tunes):
        click.echo(f"  {number:2}  {tune.name} ({_length(song, number)}, {tune.mix})")
    click.echo("\nInstruments")
    for number, instrument in enumerate(song.instruments):
        click.echo(f"  {number:02X}  {instrument.name}")
    if song.effects:
        click.echo("\nEffects")
    for number, effect in enumerate(song.effects):
        click.echo(f"  {number:2}  {effect.name} (priority {effect.priority})")


def _copy(source: Path, output: Path) -> None:
    from tracker.files import write_atomically
    from tracker.song.file import SUFFIX

    if output.is_dir():
        output /= source.name
    elif not output.suffix:
        output = output.with_suffix(SUFFIX)
    if output.exists():
        raise TrackerError(f"{output}: this file exists already; choose another name")
    write_atomically(output, source.read_bytes())
    click.echo(f"Wrote {click.format_filename(output)}")
