"""Whether an export fits the machine and the budget."""

from tracker.errors import TrackerError
from tracker.export.build import DEFAULT_ORG, Sizes, measure
from tracker.export.media.cas import LOAD_ADDRESS
from tracker.export.options import ExportOptions, Player
from tracker.export.program import player_end
from tracker.song.model import Song

# The largest program that each machine loads whole, by kilobytes of RAM and ROM version.
PROGRAM_LIMITS = {
    (64, "1.2"): 42_255,
    (64, "2.2"): 42_155,
    (32, "1.2"): 25_871,
    (32, "2.2"): 25_771,
}
_END_OF_32K = 0x8000


def check_machine(song: Song, player: Player | None, options: ExportOptions) -> int:
    """Return the bytes that stay free, or refuse with the number of bytes over."""
    sizes, limit = measure(song), PROGRAM_LIMITS[options.memory, options.rom]
    needed, what = sizes.total + sizes.ram, "driver, data and variables"
    if player and options.org is not None:
        needed += options.org - LOAD_ADDRESS
        what = f"the player, the gap up to ${options.org:04X}, {what}"
    elif player:
        needed += player_end(song, player) - LOAD_ADDRESS
        what = f"player, {what}"
    if needed > limit:
        raise TrackerError(
            f"too large for a {options.memory}K TVC with ROM {options.rom} by"
            f" {needed - limit:,} bytes: {what} take {needed:,}, and it has room for {limit:,}"
        )
    if options.memory == 32 and (over := _last_end(sizes, options) - _END_OF_32K) > 0:
        raise TrackerError(f"these addresses run {over:,} bytes past $7FFF, where 32K of RAM ends")
    return limit - needed


def _last_end(sizes: Sizes, options: ExportOptions) -> int:
    end = (options.org or DEFAULT_ORG) + (sizes.total if options.data is None else sizes.driver)
    data_end = 0 if options.data is None else options.data + sizes.data
    return max(end, data_end, (options.ram or end) + sizes.ram)


def check_budget(song: Song, max_bytes: int | None) -> tuple[str, ...]:
    """Refuse a song over `max_bytes`; without that, return a warning if it is over its budget."""
    total = measure(song).total
    if max_bytes is not None and total > max_bytes:
        raise TrackerError(
            f"driver and data take {total:,} bytes, {total - max_bytes:,} over"
            f" the limit of {max_bytes:,}"
        )
    if max_bytes is None and song.budget is not None and total > song.budget:
        return (f"{total:,} bytes is {total - song.budget:,} over the budget of {song.budget:,}",)
    return ()
