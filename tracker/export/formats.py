"""Exporting a song: the one call behind the command line and the editor."""

from dataclasses import dataclass, replace
from pathlib import Path

from tracker.engine.stage_losses import song_losses
from tracker.export.basic import as_basic_plays_it, link_basic, one_voice_notes, read_game
from tracker.export.basic_layout import BasicMemory
from tracker.export.build import Build, build, measure
from tracker.export.export_options import DEFAULTS, ExportOptions, Format, Player
from tracker.export.loadable import Medium, Stored, load_name, medium
from tracker.export.media.midi import midi_file
from tracker.export.music_files import (
    assembly_file,
    clear_stale_tunes,
    companions,
    music_contents,
    placement_of,
    symbols_content,
)
from tracker.export.option_rules import check_options, check_paths, format_of, player_of
from tracker.export.pack.plan import plan_song
from tracker.export.program import Variant, link_player, room_before_music
from tracker.export.size_limits import check_budget, check_machine, loaded_at_once, paging_warning
from tracker.export.z80.ceiling import Ceiling, find_ceiling
from tracker.export.z80.proof import Cost, prove
from tracker.song.model import Song
from tracker.system.errors import located
from tracker.system.outputs import file_lock, write_outputs
from tracker.system.progress import Progress


@dataclass(frozen=True)
class ExportResult:
    files: dict[Path, int]  # each with its size
    song: Song  # what was exported: one tune of the original, if only one was asked for
    built: Build | None = None  # None for MIDI
    cost: Cost | None = None  # None without the Z80 run
    name: str | None = None  # for LOAD, on tape or disk
    free: int | None = None  # bytes of the machine that a player and its music leave
    warnings: tuple[str, ...] = ()
    basic: BasicMemory | None = None  # with the resident player
    notes: tuple[str, ...] = ()  # sentences for the report
    removed: tuple[Path, ...] = ()  # the further tunes of an earlier split export
    ceiling: Ceiling | None = None  # None for MIDI


def output_paths(path: Path, options: ExportOptions, tunes: int = 1) -> list[Path]:
    """Every file that the export of a song with so many tunes will write."""
    tunes = tunes if options.tune is None else 1
    symbols = [options.symbols] if options.symbols else []
    return [path, *companions(path, format_of(path, options), options, tunes), *symbols]


def export_song(
    song: Song, path: Path, options: ExportOptions = DEFAULTS, progress: Progress | None = None
) -> ExportResult:
    """Write the song to `path`: all of its files, or none. `progress` follows the Z80 run."""
    kind, paths = format_of(path, options), output_paths(path, options, len(song.tunes))
    options = replace(options, player=player_of(kind, options))
    check_paths(paths, kind, options)
    with located(path):
        check_options(song, kind, options)
    if kind is Format.MID:
        return _written(ExportResult({}, song), paths, [midi_file(song, options.tune or 0)])
    if options.player is None:
        return _export_music(song, paths, kind, options, progress)
    return _export_program(song, options.player, paths, kind, options, progress)


def _export_program(
    song: Song,
    player: Player,
    paths: list[Path],
    kind: Format,
    options: ExportOptions,
    progress: Progress | None,
) -> ExportResult:
    game = read_game(options.game, options.rom) if options.game else None
    written = song
    if player is Player.BASIC:
        song = as_basic_plays_it(song)
    if player is not Player.STANDALONE:  # a looping effect brings the controls that stop it
        options = replace(options, controls=plan_song(song, options.controls).controls)
    with located(paths[0]):
        name, memory = load_name(paths[0], kind, options), None
        if player is Player.BASIC:
            program, free, memory, warnings = link_basic(song, game, options)
        else:
            variant = Variant(options.tune, options.controls)
            before = room_before_music(song, player, variant, options.org)
            free = check_machine(song, measure(song, options.controls), options, before)
            program, warnings = link_player(song, player, variant, options.org), ()
        warnings += check_budget(song, program.music.sizes, options.max_bytes)
        cost = prove(song, program.music, progress) if options.verify else None
        ceiling, losses = find_ceiling(song, program.music), song_losses(song)
    with file_lock(paths[0], wanted=kind is Format.DSK):
        if kind.runnable:
            main = medium(paths[0], kind, {name or "": Stored(program.body)}, options.disk)
        elif kind is Format.ASM:
            main = Medium(
                assembly_file(program.source, program.music, cost, ceiling, options.prefix)
            )
        else:
            main = Medium(program.body)
        warnings += losses.warnings + main.warnings
        notes = losses.notes + (one_voice_notes(written, memory) if memory else ())
        result = ExportResult(
            {}, song, program.music, cost, name, free, warnings, memory, notes, ceiling=ceiling
        )
        return _written(result, paths, [main.content], options, main.updated)


def _export_music(
    song: Song, paths: list[Path], kind: Format, options: ExportOptions, progress: Progress | None
) -> ExportResult:
    if options.tune is not None:
        song = replace(song, tunes=(song.tunes[options.tune],))
    with located(paths[0]):
        placement = placement_of(options)
        sizes = measure(song, options.controls, options.split, placement)
        sizes = loaded_at_once(sizes, options)
        check_machine(song, sizes, options)
        warnings = check_budget(song, sizes, options.max_bytes) + paging_warning(sizes, options)
        built = build(song, placement, options.controls, options.split)
        cost = prove(song, built, progress) if options.verify else None
        ceiling, (lost, notes) = find_ceiling(song, built), song_losses(song)
    warnings += lost
    result = ExportResult({}, song, built, cost, warnings=warnings, notes=notes, ceiling=ceiling)
    result = _written(result, paths, music_contents(built, cost, ceiling, kind, options), options)
    if not options.split:
        return result
    removed, warnings = clear_stale_tunes(paths[0], kind, options, len(song.tunes))
    return replace(result, removed=removed, warnings=result.warnings + warnings)


def _written(
    result: ExportResult,
    paths: list[Path],
    contents: list[bytes],
    options: ExportOptions = DEFAULTS,
    updated: bool = False,
) -> ExportResult:
    if options.symbols and result.built:
        is_source = options.player is None and format_of(paths[0], options) is Format.ASM
        symbols = symbols_content(options.symbols, result.built, options.prefix, is_source)
        contents = [*contents, symbols]
    files = list(zip(paths, contents, strict=True))
    warnings = write_outputs(files, updated=paths[:1] * updated)
    sizes = {path: len(content) for path, content in files}
    return replace(result, files=sizes, warnings=result.warnings + warnings)
