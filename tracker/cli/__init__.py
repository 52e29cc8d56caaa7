"""The command line. Commands import what they need when they run, so that --help is quick."""

import errno
import gc
import io
import os
import sys
import warnings
from pathlib import Path

import click

from tracker.cli.edit import edit
from tracker.cli.export import export
from tracker.cli.importing import import_command
from tracker.cli.info import info
from tracker.cli.play import play
from tracker.cli.render import render
from tracker.cli.songs import songs
from tracker.cli.take import take
from tracker.cli.trace import trace
from tracker.cli.wrap import wrap
from tracker.system.errors import OPTIONS_ARE_FLAGS, TrackerError, TrackerWarning
from tracker.system.text import strip_control_chars


class _Commands(click.Group):
    """Treats anything that is not a command as the editor's arguments."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*self.commands, "-h", "--help", "--version"):
            if len(args) > 1 and not any(arg.startswith("-") for arg in args[:2]):
                return super().parse_args(ctx, args)  # a misspelt command
            args = ["edit", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        before = OPTIONS_ARE_FLAGS.set(True)
        try:
            with warnings.catch_warnings(action="ignore", category=TrackerWarning):
                result = super().invoke(ctx)  # the commands print their warnings themselves
            sys.stdout.flush()
        except TrackerError as error:
            raise click.ClickException(_shown(error)) from error
        except OSError as error:
            if not _is_closed_pipe(error):
                raise click.ClickException(_shown(error)) from error
            # Python flushes once more as it exits, and would complain then.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)
        finally:
            OPTIONS_ARE_FLAGS.reset(before)
        return result


def _shown(error: Exception) -> str:
    return "\n".join(map(strip_control_chars, str(error).split("\n")))


def _is_closed_pipe(error: OSError) -> bool:
    """Windows calls it an invalid argument, as it does a bad name; but then it names the file."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)


@click.group(
    cls=_Commands,
    commands=[edit, export, import_command, info, play, render, songs, take, trace, wrap],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="tvctracker")
def commands() -> None:
    """Music for the Videoton TV Computer.

    With no command, 'tvctracker [SONG]' opens the editor.

    \b
    Example:
      tvctracker import tune.mid -o tune.tvcsong
      tvctracker tune.tvcsong
      tvctracker export tune.tvcsong -o tune.cas
    """


def main() -> None:
    gc.set_threshold(20_000)  # songs and scores are many small objects, with no cycles
    _replace_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a title must not crash a legacy console
    # On Windows click would expand tune[2].mid as a pattern, and %NAME% a second time.
    commands(prog_name="tvctracker", windows_expand_args=False)


def _replace_closed_streams() -> None:
    """In this order each gets its own descriptor back, which an output file must not take."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115
