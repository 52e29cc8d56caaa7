from pathlib import Path
from typing import TYPE_CHECKING

import click

from tracker.cli import arguments
from tracker.cli.progress_bar import progress_bar
from tracker.system.errors import TrackerError, located
from tracker.system.text import strip_control_chars

if TYPE_CHECKING:
    from tracker.song.model import Song


@click.command()
@arguments.song_argument
@click.option("--json", "as_json", is_flag=True, help="Print JSON for programs to read.")
@click.option("--no-verify", is_flag=True, help="Skip the proof, and with it the mean and stack.")
@arguments.mix_option
def info(song_path: Path, as_json: bool, no_verify: bool, mix: str | None) -> None:
    """Show a song's length, exported size, CPU cost and warnings.

    \b
    Example:
      tvctracker info demo:first-light --json
    """
    import json

    from tracker.cli.report import print_report, print_sizes
    from tracker.engine.advice import warnings
    from tracker.engine.stage_losses import song_losses
    from tracker.export.build import DEFAULT_ORG, build, measure
    from tracker.export.export_options import DEFAULTS
    from tracker.export.facts import song_facts
    from tracker.export.size_limits import check_machine
    from tracker.export.z80.assembler import MEMORY_SIZE
    from tracker.export.z80.ceiling import find_ceiling
    from tracker.export.z80.proof import prove
    from tracker.song.notes import spelling_warnings

    song = arguments.open_song(song_path, mix=mix)
    with located(song_path), progress_bar("Running the export on a Z80") as progress:
        sizes, found, too_large = measure(song), warnings(song), None
        try:
            check_machine(song, sizes, DEFAULTS)
        except TrackerError as error:
            too_large = error
        buildable = DEFAULT_ORG + sizes.total + sizes.ram < MEMORY_SIZE
        built = build(song) if buildable else None
        cost = prove(song, built, progress) if built and not no_verify else None
        ceiling = find_ceiling(song, built) if built else None
        losses = song_losses(song)
    found += losses.warnings
    if song.budget is not None and sizes.total > song.budget:
        found.append(f"the export is {sizes.total - song.budget:,} bytes over its budget")
    if too_large and built:
        found.append(f"the song is {too_large}")
    if as_json:
        facts = song_facts(song, sizes, built, cost, ceiling)
        found += spelling_warnings(song.file_text)  # opening the song has printed these
        click.echo(json.dumps(facts | {"notes": losses.notes, "warnings": found}, indent=2))
    else:
        _describe(song)
        if built and ceiling:
            print_report(song, built, cost, ceiling)
        else:
            print_sizes(song, sizes)
        for note in losses.notes:
            click.echo(note)
        for warning in found:
            click.echo(f"Warning: {strip_control_chars(warning)}")
    if not built:
        raise TrackerError(f"{song_path}: {too_large}")


def _describe(song: "Song") -> None:
    from tracker.engine.advice import note_summary
    from tracker.engine.machine import FRAME_HZ
    from tracker.engine.mixer import MAIN_VOICES
    from tracker.engine.timing import bpm, clock_text, loop_rows, tune_frames
    from tracker.song.edits.tempo import main_speed

    for line in filter(None, (song.title, song.author)):
        click.echo(strip_control_chars(line))
    click.echo(f"Instruments: {len(song.instruments)}, patterns: {len(song.patterns)}")
    for number, tune in enumerate(song.tunes):
        length = clock_text(tune_frames(song, tune) / FRAME_HZ)
        tempo = bpm(main_speed(song, tune), tune.beat)
        click.echo(
            f"Tune {number}: {strip_control_chars(tune.name)}: {length},"
            f" {song.tune_rows(tune):,} rows, {tempo:.0f} BPM, {tune.mix},"
            f" {'loops' if loop_rows(song, tune) else 'ends'}"
        )
        if any(track.orders for track in tune.tracks[len(MAIN_VOICES) :]):
            click.echo(f"  Notes: {note_summary(song, tune)}")
    for number, effect in enumerate(song.effects):
        click.echo(
            f"Effect {number}: {strip_control_chars(effect.name)}, priority {effect.priority}"
        )
