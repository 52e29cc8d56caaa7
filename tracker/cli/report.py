"""Where an export's bytes and time go."""

from collections.abc import Mapping
from pathlib import Path

import click

from tracker.cli.arguments import shown
from tracker.engine.controls import Control
from tracker.engine.machine import FRAME_TSTATES
from tracker.export.basic_layout import BasicMemory
from tracker.export.build import Build, Sizes
from tracker.export.z80.ceiling import Ceiling
from tracker.export.z80.proof import Cost
from tracker.song.model import Song
from tracker.system.errors import option
from tracker.system.text import strip_control_chars


def print_files(sizes: Mapping[Path, int], load_name: str | None) -> None:
    for path, size in sizes.items():
        click.echo(f"Wrote {shown(path)}: {size:,} bytes")
    if load_name:
        click.echo(f'On the TVC, type LOAD"{load_name}"')


def print_basic_memory(memory: BasicMemory) -> None:
    if memory.high:
        why = f", because {memory.reason}" if memory.reason else ""
        click.echo(f"The player lies at the top of RAM{why}")
    click.echo(f"Play tune T with X=USR({memory.play},T)")
    way_round = f". For a lower LOMEM, or machine code below it, add {option('high')}"
    click.echo(
        f"BASIC has {memory.first_free} to {memory.last_free}" + way_round * (not memory.high)
    )


def print_report(song: Song, built: Build, cost: Cost | None, ceiling: Ceiling) -> None:
    print_sizes(song, built.sizes)
    if built.tune_binaries:
        at_once = built.sizes.total - sum(built.sizes.tunes) + max(built.sizes.tunes)
        click.echo(f"With only the largest tune loaded, it takes {at_once:,} bytes")
    click.echo(f"Driver features: {', '.join(built.features.names()) or 'none'}")
    if built.controls:
        click.echo(f"Controls: {', '.join(each for each in Control if each in built.controls)}")
    _print_ceiling(ceiling)
    if cost is None:
        return
    click.echo(
        f"The music alone: {cost.mean:,} mean ({cost.mean / FRAME_TSTATES:.1%} of the CPU),"
        f" {cost.worst:,} worst"
    )
    click.echo(f"Stack: {cost.stack} bytes")
    for stage, load in cost.stages.items():
        click.echo(
            f"In {stage.mix} mixing: {load.mean_share:.1%} of the CPU, {load.worst_share:.1%} in"
            f" the worst frame, {load.stack} bytes of stack"
        )
    click.echo("Proven on a Z80: every frame of a pass and a lap of the loop matches the song.")


def _print_ceiling(ceiling: Ceiling) -> None:
    entries = ", ".join(f"{name} {tstates:,}" for name, tstates in ceiling.entries.items())
    click.echo(f"T-states a call, at most: {entries}")
    click.echo(
        f"T-states a frame: never over {ceiling.frame:,} ({ceiling.frame / FRAME_TSTATES:.1%})"
        " at the written tempo, whatever is fired"
    )
    for stage, tstates in ceiling.stages.items():
        click.echo(f"With {stage.entry}: never over {tstates:,} ({tstates / FRAME_TSTATES:.1%})")


def print_sizes(song: Song, sizes: Sizes) -> None:
    tunes = [
        f"tune {number}: {strip_control_chars(tune.name)}" for number, tune in enumerate(song.tunes)
    ]
    budget = "" if song.budget is None else f" (the budget is {song.budget:,})"
    click.echo("  Bytes" + " (those of the tunes are estimates)" * sizes.estimated)
    for size, part in (
        (sizes.driver, "driver"),
        (sizes.tables, "tables"),
        (sizes.instruments, "instruments"),
        *zip(sizes.tunes, tunes, strict=True),
        (sizes.effects, f"effects ({len(song.effects)})"),
        (sizes.total, f"in all{budget}"),
        (sizes.ram, "of RAM for variables"),
    ):
        click.echo(f"{size:7,}  {part}")
