"""Exporting a song: the one call behind the command line and the editor."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from tracker.errors import TrackerError, located
from tracker.export.build import Build, Placement, build
from tracker.export.fit import check_budget, check_machine
from tracker.export.media.cas import cas_file, program_header
from tracker.export.media.disk import disk_image
from tracker.export.media.midi import midi_file
from tracker.export.media.tape import tape_wav
from tracker.export.media.text import DISK_NAME_LENGTH, TAPE_NAME_LENGTH, checked_name, name_from
from tracker.export.options import ExportOptions, Format, Player
from tracker.export.output import write_together
from tracker.export.program import Program, link
from tracker.export.z80.proof import Cost, prove
from tracker.song.model import Song

__all__ = ["ExportOptions", "ExportResult", "Format", "Player", "export_song", "output_paths"]

_NAME_LENGTHS = {Format.TAPE: TAPE_NAME_LENGTH, Format.DSK: DISK_NAME_LENGTH}
_PUBLIC_SYMBOL = re.compile(
    r"Tvc(Start|Frame|Stop|Effect|Enable|PlayDac|Cue|Ended|End|Ram|RamEnd"
    r"|TuneCount|EffectCount|Tune_\w*|Effect_\w*)"
)


@dataclass(frozen=True)
class ExportResult:
    files: dict[Path, int]  # each with its size
    song: Song  # what was exported: one tune of the original, if only one was asked for
    built: Build | None = None  # None for MIDI
    cost: Cost | None = None  # None without the Z80 run
    name: str | None = None  # for LOAD, on tape or disk
    free: int | None = None  # bytes of the machine that a player and its music leave
    warnings: tuple[str, ...] = ()


def format_of(path: Path, options: ExportOptions) -> Format:
    suffix = path.suffix.lower()
    by_suffix = {each.suffix: each for each in Format if each is not Format.TAPE}
    if chosen := options.format or (by_suffix | {".midi": Format.MID}).get(suffix):
        return chosen
    if suffix == Format.TAPE.suffix:
        raise TrackerError(
            f"{path}: add --format tape for a WAV that the TVC loads,"
            " or use 'tvctracker render' for one to listen to"
        )
    raise TrackerError(f"{path}: end the name in {', '.join(by_suffix)}, or give --format")


def output_paths(path: Path, options: ExportOptions) -> list[Path]:
    """Every file that the export will write."""
    extras = (None if options.data is None else _data_path(path), options.symbols)
    return [path, *(extra for extra in extras if extra)]


def export_song(
    song: Song,
    path: Path,
    options: ExportOptions = ExportOptions(),  # noqa: B008
    progress: Callable[[int, int], None] | None = None,
) -> ExportResult:
    """Write the song to `path`: all of its files, or none. `progress` follows the Z80 run."""
    kind = format_of(path, options)
    player = options.player or (Player.STANDALONE if kind.runnable else None)
    with located(path):
        _check_options(song, kind, player, options)
        name = _load_name(path, kind, options)
    if kind is Format.MID:
        return ExportResult(write_together([(path, midi_file(song, options.tune or 0))]), song)

    if player is None and options.tune is not None:
        song = replace(song, tunes=(song.tunes[options.tune],))
    with located(path):
        free = check_machine(song, player, options)
        warnings = check_budget(song, options.max_bytes)
        program = link(song, player, options.tune, options.org) if player else None
        placement = Placement(org=options.org, data=options.data, ram=options.ram)
        built = program.music if program else build(song, placement)
        cost = prove(song, built, progress) if options.verify else None

    if program:
        contents = [(path, _program_file(program, kind, name or "", options.disk))]
    else:
        contents = _music_files(built, kind, path, split=options.data is not None)
    if options.symbols:
        contents.append((options.symbols, _symbol_file(built)))
    files = write_together(contents)
    return ExportResult(files, song, built, cost, name, free if program else None, warnings)


def _check_options(song: Song, kind: Format, player: Player | None, options: ExportOptions) -> None:
    if options.tune is not None and not 0 <= options.tune < len(song.tunes):
        raise TrackerError(f"there is no tune {options.tune}; it has 0 to {len(song.tunes) - 1}")
    if options.name is not None and kind not in _NAME_LENGTHS:
        raise TrackerError("--name is for tape and disk; other files go by their own names")
    if kind is Format.MID:
        for option in ("player", "org", "data", "ram", "symbols", "max_bytes"):
            if getattr(options, option) is not None:
                raise TrackerError(f"--{option.replace('_', '-')} does not apply to a MIDI file")
    if player and (options.data, options.ram) != (None, None):
        raise TrackerError(
            "--data and --ram are for .asm and .bin without a player;"
            " a player keeps driver, data and variables together, at --org if you give it"
        )


def _load_name(path: Path, kind: Format, options: ExportOptions) -> str | None:
    if kind not in _NAME_LENGTHS:
        return None
    if options.name is None:
        return name_from(path.stem, _NAME_LENGTHS[kind])
    return checked_name(options.name, _NAME_LENGTHS[kind])


def _program_file(program: Program, kind: Format, name: str, disk: int) -> bytes:
    match kind:
        case Format.ASM:
            return program.source.encode("ascii")
        case Format.BIN:
            return program.body
        case Format.TAPE:
            return tape_wav(name, program_header(program.body), program.body)
        case Format.DSK:
            return disk_image(name, cas_file(program.body), disk)
        case _:
            return cas_file(program.body)


def _music_files(built: Build, kind: Format, path: Path, split: bool) -> list[tuple[Path, bytes]]:
    as_text = kind is Format.ASM
    files = [(path, built.source.encode("ascii") if as_text else built.binary)]
    if split:
        data = built.data_source.encode("ascii") if as_text else built.data_binary
        files.append((_data_path(path), data))
    return files


def _data_path(path: Path) -> Path:
    return path.parent / f"{path.stem}-data{path.suffix}"


def _symbol_file(built: Build) -> bytes:
    return "".join(
        f"{name}: EQU ${value:04X}\n"
        for name, value in built.symbols.items()
        if _PUBLIC_SYMBOL.fullmatch(name)
    ).encode("ascii")
