"""The files that a game builds with: assembly, binaries, C and symbols."""

from contextlib import suppress
from pathlib import Path
from textwrap import wrap

from tracker.engine.machine import FRAME_TSTATES
from tracker.export.build import DEFAULT_ORG, Build, Placement
from tracker.export.export_options import ExportOptions, Format
from tracker.export.labels import public_symbols, symbol_file, with_prefix
from tracker.export.media.c_source import c_files
from tracker.export.z80.assembler import assemble
from tracker.export.z80.ceiling import Ceiling
from tracker.export.z80.driver import SYSTEM_PORT_COPIES, Ports
from tracker.export.z80.proof import Cost
from tracker.song.limits import MAX_TUNES
from tracker.system.own_files import is_own_file, sealed

_C_COMMENT = "/* {} */"
_COMMENT_WIDTH = 90


def placement_of(options: ExportOptions) -> Placement:
    copies = SYSTEM_PORT_COPIES if options.port_copies is None else options.port_copies
    colours = int(options.colours) if options.colours else None
    return Placement(options.org, options.data, options.ram, Ports(copies, colours))


def companions(path: Path, kind: Format, options: ExportOptions, tunes: int) -> list[Path]:
    """The files that are named after `path`: a C header first, then the data's."""
    ending = Format.BIN.suffix if kind is Format.C else path.suffix
    names = [f"{path.stem}.h"] * (kind is Format.C)
    if options.split:
        names += (f"{path.stem}-{number}{ending}" for number in range(tunes))
    elif options.data is not None:
        names.append(f"{path.stem}-data{ending}")
    return [path.parent / name for name in names]


def clear_stale_tunes(
    path: Path, kind: Format, options: ExportOptions, tunes: int
) -> tuple[tuple[Path, ...], tuple[str, ...]]:
    """Remove and return the further tunes of an earlier split export. Warn of each that stays."""
    removed, warnings = [], []
    for number, stale in enumerate(companions(path, kind, options, MAX_TUNES)[-MAX_TUNES:]):
        if number >= tunes and stale.is_file():
            with suppress(OSError):
                if is_own_file(stale) and _is_one_tune(stale.read_bytes(), number, kind):
                    stale.unlink()
                    removed.append(stale)
            if stale.exists():
                warnings.append(f"{stale} is left alone, but is no tune of this export")
    return tuple(removed), tuple(warnings)


def _is_one_tune(content: bytes, number: int, kind: Format) -> bool:
    """Rather than a whole export, with its driver, that happens to have such a name."""
    return b"Frame:" not in content if kind is Format.ASM else content[:1] == bytes([number])


def music_contents(
    built: Build, cost: Cost | None, ceiling: Ceiling, kind: Format, options: ExportOptions
) -> list[bytes]:
    """The main file's content, and then that of each of its companions."""
    apart = list(zip(built.tune_sources, built.tune_binaries, strict=True))
    if built.data_binary:
        apart.append((built.data_source, built.data_binary))
    if kind is Format.ASM:
        return [
            assembly_file(built.source.partition("\n\n")[2], built, cost, ceiling, options.prefix),
            *(_text_file(with_prefix(source, options.prefix)) for source, _ in apart),
        ]
    binaries = [binary for _, binary in apart]
    if kind is Format.C:
        texts = c_files(built.source, _header_comment(built, cost, ceiling), options.prefix)
        return [*(_text_file(text, _C_COMMENT) for text in texts), *binaries]
    return [built.binary, *binaries]


def assembly_file(
    source: str, built: Build, cost: Cost | None, ceiling: Ceiling, prefix: str
) -> bytes:
    opening = "".join(f"; {line}\n" for line in _header_comment(built, cost, ceiling))
    return _text_file(f"{opening}\n{with_prefix(source, prefix)}")


def symbols_content(path: Path, built: Build, prefix: str, is_source: bool) -> bytes:
    """For a source, only the values that hold wherever it is assembled."""
    symbols = public_symbols(built.symbols, prefix)
    if is_source:
        moved = public_symbols(assemble(built.source, DEFAULT_ORG - 1).symbols, prefix)
        symbols = {name: value for name, value in symbols.items() if moved[name] == value}
    if path.suffix.lower() == ".h":
        return _text_file(symbol_file(symbols, for_c=True), _C_COMMENT)
    return symbol_file(symbols, for_c=False).encode("ascii")


def _header_comment(built: Build, cost: Cost | None, ceiling: Ceiling) -> list[str]:
    """The source's first comment, which has the title and sizes, and then the measured costs."""
    lines = [line.removeprefix("; ") for line in built.source.partition("\n\n")[0].splitlines()]
    lines.append(
        f"No frame takes over {ceiling.frame} T-states of {FRAME_TSTATES} at the written tempo,"
        " whatever is fired."
    )
    for stage, tstates in ceiling.stages.items():
        lines.append(f"In {stage.mix} mixing, none takes over {tstates}, with all its interrupts.")
    entries = ", ".join(
        f"{name.removeprefix('Tvc')} {time}" for name, time in ceiling.entries.items()
    )
    lines += wrap(f"The other entries take at most: {entries}.", _COMMENT_WIDTH)
    if cost is None:
        return [*lines, "The stack and the mean were not measured, as the proof was skipped."]
    lines += [
        f"The music alone: {cost.mean} mean, {cost.worst} worst.",
        f"{cost.stack} bytes of stack.",
    ]
    for stage, (mean, worst, stack) in cost.stages.items():
        lines.append(f"In {stage.mix} mixing: {mean} mean, {worst} worst, {stack} of stack.")
    return lines


def _text_file(text: str, comment: str = "; {}") -> bytes:
    return sealed(text, comment).encode("ascii")
