"""tvctracker take"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from tracker.cli import arguments
from tracker.system.errors import TrackerError, located, suggestion
from tracker.system.text import strip_control_chars

if TYPE_CHECKING:
    from tracker.song.model import Effect, Instrument, Song, Tune


class _Choice(NamedTuple):
    """Numbers in the song that they are taken from."""

    instruments: Sequence[int]
    effects: Sequence[int]
    tunes: Sequence[int]


@click.command()
@click.argument("donor_path", metavar="FROM", type=arguments.FILE)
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
@click.option(
    "--tune",
    "tunes",
    multiple=True,
    metavar="Z",
    help="A tune's name or number; its patterns and instruments come along. May be repeated.",
)
@click.option("--all-effects", is_flag=True, help="The whole effect bank.")
@click.option(
    "--into", required=True, metavar="SONG", type=arguments.FILE, help="The song to add them to."
)
def take(
    donor_path: Path,
    instruments: tuple[str, ...],
    effects: tuple[str, ...],
    tunes: tuple[str, ...],
    all_effects: bool,
    into: Path,
) -> None:
    """Copy instruments, effects and tunes from one song into another.

    Whatever the song already has is not added twice. 'tvctracker songs FROM' shows the choice.

    \b
    Example:
      tvctracker take demo:game-set --instrument Kick --effect Jump --into mine.tvcsong
      tvctracker take demo:greensleeves --tune 0 --into mine.tvcsong
    """
    from tracker.song.demos import refuse_demo
    from tracker.song.file import save
    from tracker.system.outputs import file_lock

    if not (instruments or effects or tunes or all_effects):
        raise click.UsageError("say what to take: --instrument, --effect, --tune or --all-effects")
    refuse_demo(into)
    donor = arguments.open_song(donor_path)
    with located(donor_path):
        if all_effects and not donor.effects:
            raise TrackerError("it has no effects")
        choice = _Choice(
            [_find("instrument", it, donor.instruments) for it in instruments],
            [_find("effect", it, donor.effects) for it in effects]
            + [*range(len(donor.effects) if all_effects else 0)],
            [_find("tune", it, donor.tunes) for it in tunes],
        )
    with file_lock(into):
        before = arguments.open_song(into)
        with located(into):
            song = _taken(before, donor, choice)
        if song != before:
            arguments.print_warnings(save(song, into, keep_edited=True))
    for line in _report(before, song, donor, choice):
        click.echo(strip_control_chars(line))


def _taken(song: "Song", donor: "Song", choice: _Choice) -> "Song":
    from tracker.song.borrowing import find_tune, take_effect, take_instrument
    from tracker.song.edits.banks import take_tune

    for number in choice.instruments:
        song = take_instrument(song, donor, number)
    for number in choice.effects:
        song = take_effect(song, donor, number)
    for number in choice.tunes:
        if find_tune(song, donor, number) is None:
            song = take_tune(song, donor, number)
    return song


def _report(before: "Song", song: "Song", donor: "Song", choice: _Choice) -> Iterator[str]:
    from tracker.song.borrowing import find_effect, find_instrument, find_tune

    for number in choice.instruments:
        if (found := find_instrument(before, donor.instruments[number])) is not None:
            yield f"Already there: instrument {found:02X} {before.instruments[found].name}"
    for number in choice.effects:
        if (found := find_effect(before, donor, number)) is not None:
            yield f"Already there: effect {found} {before.effects[found].name}"
    for number in choice.tunes:
        if (found := find_tune(before, donor, number)) is not None:
            yield f"Already there: tune {found} {before.tunes[found].name}"
    for number in range(len(before.instruments), len(song.instruments)):
        yield f"Added instrument {number:02X} {song.instruments[number].name}"
    for number in range(len(before.effects), len(song.effects)):
        yield f"Added effect {number} {song.effects[number].name}"
    for number in range(len(before.tunes), len(song.tunes)):
        yield f"Added tune {number} {song.tunes[number].name}"


def _find(kind: str, wanted: str, parts: "Sequence[Instrument | Effect | Tune]") -> int:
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
