"""Whether an export fits the machine and the budget."""

from collections.abc import Mapping

from tracker.export.build import DEFAULT_ORG, Sizes
from tracker.export.export_options import ExportOptions
from tracker.song.model import Song
from tracker.system.errors import TrackerError
from tracker.system.text import strip_control_chars

# The largest program that each machine loads whole, by kilobytes of RAM and ROM version.
PROGRAM_LIMITS = {
    (64, "1.2"): 42_255,
    (64, "2.2"): 42_155,
    (32, "1.2"): 25_871,
    (32, "2.2"): 25_771,
}
_END_OF_32K = 0x8000
_START_OF_ROM = 0xC000
_PARTS_NAMED = 4


def loaded_at_once(sizes: Sizes, options: ExportOptions) -> Sizes:
    """Of tunes that are loaded apart, only the largest counts."""
    if not options.split:
        return sizes
    largest = sizes.tunes.index(max(sizes.tunes))
    return sizes._replace(tunes=tuple(size * (n == largest) for n, size in enumerate(sizes.tunes)))


def check_machine(
    song: Song, sizes: Sizes, options: ExportOptions, others: Mapping[str, int] | None = None
) -> int:
    """Return the bytes that stay free, or refuse and say what takes the room.

    `others` has the size of all else that is loaded with the music.
    """
    limit, others = PROGRAM_LIMITS[options.memory, options.rom], others or {}
    needed = sizes.total + sizes.ram + sum(others.values())
    if needed > limit:
        about = "about " * sizes.estimated
        raise TrackerError(
            f"too large for a {options.memory}K TVC with ROM {options.rom} by"
            f" {about}{needed - limit:,} bytes: with its variables it takes {about}{needed:,},"
            f" and there is room for {limit:,}. {_largest_parts(song, sizes, others)}"
        )
    if options.memory == 32 and (over := _highest_end(sizes, options) - _END_OF_32K) > 0:
        raise TrackerError(f"these addresses run {over:,} bytes past $7FFF, where 32K of RAM ends")
    return limit - needed


def check_budget(song: Song, sizes: Sizes, max_bytes: int | None) -> tuple[str, ...]:
    """Refuse a song over `max_bytes`; without that, return a warning if it is over its budget."""
    total = sizes.total
    if max_bytes is not None and total > max_bytes:
        raise TrackerError(
            f"driver and data take {total:,} bytes, {total - max_bytes:,} over"
            f" the limit of {max_bytes:,}. {_largest_parts(song, sizes, {})}"
        )
    if max_bytes is None and song.budget is not None and total > song.budget:
        return (f"{total:,} bytes is {total - song.budget:,} over the budget of {song.budget:,}",)
    return ()


def paging_warning(sizes: Sizes, options: ExportOptions) -> tuple[str, ...]:
    if _highest_end(sizes, options) <= _START_OF_ROM:
        return ()
    return (
        "the music reaches $C000 or above, where the system's page $70 has ROM. Write $B0 to"
        " port $02 before every call of the driver, also in a handler chained at $003E",
    )


def _highest_end(sizes: Sizes, options: ExportOptions) -> int:
    apart = sizes.apart(options.data, options.split)
    end = (options.org or DEFAULT_ORG) + sizes.total - apart
    data_end = (options.data or 0) + apart
    return max(end, data_end, (options.ram or end) + sizes.ram)


def _largest_parts(song: Song, sizes: Sizes, others: Mapping[str, int]) -> str:
    tunes = (
        f'tune {number} "{strip_control_chars(tune.name)}"'
        for number, tune in enumerate(song.tunes)
    )
    parts = dict(zip(tunes, sizes.tunes, strict=True)) | {
        "the driver and its tables": sizes.driver + sizes.tables,
        "the instruments": sizes.instruments,
        "the effects": sizes.effects,
        **others,
    }
    largest = sorted(filter(parts.get, parts), key=lambda name: -parts[name])[:_PARTS_NAMED]
    return f"The largest parts: {', '.join(f'{name} ({parts[name]:,})' for name in largest)}"
