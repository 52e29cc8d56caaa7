"""An order list as text: `["intro", "|", "verse", "verse +5"]`, where `|` starts the loop."""

import re

from tracker.errors import TrackerError
from tracker.song.model import Order, Track

LOOP_MARK = "|"
_TRANSPOSED = re.compile(r"(.*\S)\s+([-+][0-9]{1,9})", re.DOTALL)


def check_pattern_name(name: str) -> None:
    """Refuse the few names that an order list would read as something else."""
    if not name or name != name.strip() or name == LOOP_MARK or _TRANSPOSED.fullmatch(name):
        raise TrackerError(
            f"{name!r} cannot name a pattern: a name is not empty or '|', has no space at"
            " either end, and does not end like a transposition (' +5')"
        )


def parse_track(entries: list[str]) -> Track:
    orders: list[Order] = []
    loop = None
    for entry in map(str.strip, entries):
        if entry == LOOP_MARK:
            if loop is not None:
                raise TrackerError("a track has one loop mark '|' at most")
            loop = len(orders)
        elif match := _TRANSPOSED.fullmatch(entry):
            orders.append(Order(match[1], int(match[2])))
        else:
            orders.append(Order(entry))
    return Track(tuple(orders), loop)


def format_order(order: Order) -> str:
    return f"{order.pattern} {order.transpose:+}" if order.transpose else order.pattern


def format_track(track: Track) -> list[str]:
    entries = [format_order(order) for order in track.orders]
    if track.loop is not None:
        entries.insert(track.loop, LOOP_MARK)
    return entries
