"""A song's and an export's figures, as JSON for build scripts."""

from tracker.engine.controls import Control
from tracker.engine.machine import FRAME_HZ, FRAME_TSTATES
from tracker.engine.mixing import STAGES
from tracker.engine.timing import loop_rows, tune_frames
from tracker.export.build import Build, Sizes
from tracker.export.export_options import ExportOptions, Format
from tracker.export.formats import ExportResult
from tracker.export.labels import public_symbols
from tracker.export.z80.ceiling import Ceiling
from tracker.export.z80.proof import Cost
from tracker.song.model import Song

_LOAD_FIGURES = ("mean", "worst", "stack", "mean_share", "worst_share")


def song_facts(
    song: Song, sizes: Sizes, built: Build | None, cost: Cost | None, ceiling: Ceiling | None
) -> dict[str, object]:
    """`built` and `ceiling` are None for a song that is too large to build."""
    stages: dict[str, object] = {stage.mix: None for stage in STAGES if stage.shares_cpu}
    for stage, tstates in ceiling.stages.items() if ceiling else ():
        load = cost and cost.stages[stage]
        figures = {name: load and getattr(load, name) for name in _LOAD_FIGURES}
        stages[stage.mix] = figures | {"ceiling": tstates, "ceiling_share": tstates / FRAME_TSTATES}
    return {
        "title": song.title,
        "author": song.author,
        "tunes": [
            {
                "name": tune.name,
                "rows": song.tune_rows(tune),
                "frames": (frames := tune_frames(song, tune)),
                "seconds": round(frames / FRAME_HZ, 2),
                "loops": bool(loop_rows(song, tune)),
                "mix": tune.mix,
                "bytes": size,
            }
            for tune, size in zip(song.tunes, sizes.tunes, strict=True)
        ],
        "patterns": len(song.patterns),
        "instruments": len(song.instruments),
        "effects": len(song.effects),
        "features": built and built.features.names(),
        "bytes": {
            name: getattr(sizes, name)
            for name in ("driver", "data", "total", "ram", "tables", "instruments", "effects")
        }
        | {"tunes": sum(sizes.tunes), "stack": cost and cost.stack, "budget": song.budget},
        "tstates": {name: cost and getattr(cost, name) for name in ("mean", "worst", "effect")}
        | {"ceiling": ceiling and ceiling.frame},
        "entry_tstates": ceiling and ceiling.entries,
        **stages,
        "estimated": sizes.estimated,
    }


def export_facts(result: ExportResult, kind: Format, options: ExportOptions) -> dict[str, object]:
    facts: dict[str, object] = {
        "format": kind,
        "files": {str(path): size for path, size in result.files.items()},
    }
    if built := result.built:
        symbols = built.symbols
        # A C linker, or an assembler that is given no ORG, chooses the addresses later.
        has_org = options.org is not None or options.player is not None
        placed = kind is not Format.C and (has_org or kind is not Format.ASM)
        facts |= song_facts(result.song, built.sizes, built, result.cost, result.ceiling) | {
            "addresses": {
                "org": symbols["TvcStart"] if placed else None,
                "end": symbols["TvcEnd"] if placed else None,
                "data": options.data,
                "ram": symbols["TvcRam"] if placed else options.ram,
            },
            "symbols": public_symbols(symbols, options.prefix) if placed else None,
            "name": result.name,
            "free": result.free,
            "controls": [each for each in Control if each in built.controls],
            "basic": result.basic and result.basic._asdict(),
        }
    removed = [str(path) for path in result.removed]
    return facts | {"removed": removed, "notes": result.notes, "warnings": result.warnings}
