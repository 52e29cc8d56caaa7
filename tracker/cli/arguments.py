"""Arguments that several commands share."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, TypeVar

import click

from tracker.song.model import Mix, Song
from tracker.system import option_kinds as kinds
from tracker.system.errors import TrackerError, located
from tracker.system.option_tables import Option
from tracker.system.text import strip_control_chars

_Command = TypeVar("_Command", bound=Callable[..., None])

# Not checked by click: a file that cannot be read is bad input (status 1), not a wrong call.
FILE = click.Path(path_type=Path, readable=False)


class _Output(click.Path):
    """When the file is standard output, the command's report moves to standard error."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        from tracker.system.files import descriptor_of

        if ctx and descriptor_of(Path(value)) == 1:
            ctx.with_resource(redirect_stdout(sys.stderr))
        return super().convert(value, param, ctx)


OUTPUT = _Output(path_type=Path, readable=False)


class Value(click.ParamType):  # type: ignore[type-arg]  # older clicks have no parameter
    """The type of a flag whose value is of one of our kinds."""

    def __init__(self, kind: kinds.Kind) -> None:
        self.kind, self.name = kind, kind.metavar

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return self.name

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self.kind.read(value, "it")
        except TrackerError as error:
            self.fail(str(error), param, ctx)


def flags(table: Mapping[str, Option], *names: str) -> Callable[[_Command], _Command]:
    """Give a command these options of a table, or all of them."""

    def decorate(command: _Command) -> _Command:
        for name in reversed(names or list(table)):
            command = _flag(table[name])(command)
        return command

    return decorate


def _flag(option: Option) -> Callable[[_Command], _Command]:
    flag, kind, text = option.name.replace("_", "-"), option.kind, f"{option.help}."
    if not kind.metavar:
        flag += f"/--no-{flag}" * bool(option.default)
        return click.option(f"--{flag}", is_flag=True, default=bool(option.default), help=text)
    value = {kinds.INPUT: FILE, kinds.OUTPUT: OUTPUT}.get(kind, Value(kind))
    text += f" [{kind.limits}]" * bool(kind.limits)
    return click.option(f"--{flag}", type=value, metavar=kind.metavar, help=text)


@contextmanager
def usage_errors() -> Iterator[None]:
    """Flags that do not go together are a wrong call (status 2)."""
    try:
        yield
    except TrackerError as error:
        raise click.UsageError(str(error)) from error


song_argument = click.argument("song_path", metavar="SONG", type=FILE)
tune_option = click.option("--tune", type=Value(kinds.COUNT), help="Which tune, counted from 0.")
mix_option = click.option(
    "--mix", type=Value(kinds.choice(*Mix)), help="Mix this way, whatever the song says."
)


def open_song(path: Path, tune: int | None = None, mix: str | None = None) -> Song:
    """The song at `path`, or the demo of that name, with --tune checked and --mix applied."""
    from tracker.api.functions import load_song, with_mix
    from tracker.song.notes import spelling_warnings
    from tracker.song.validation import check_tune_number

    song = load_song(path)
    print_warnings(f"{path}: {each}" for each in spelling_warnings(song.file_text))
    with located(path):
        check_tune_number(song, tune or 0)
    return with_mix(song, mix)


def refuse_to_overwrite_input(path: Path, output: Path) -> None:
    from tracker.system.files import is_same_file

    if path.exists() and is_same_file(path, output):
        raise TrackerError(f"{output}: this is the input file; choose another output")


def shown(path: Path) -> str:
    return strip_control_chars(click.format_filename(path))


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"Warning: {strip_control_chars(warning)}", err=True)
