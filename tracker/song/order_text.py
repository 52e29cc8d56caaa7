"""An order list as text: `["intro", "|", "verse", "verse +5"]`, where `|` starts the loop."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from tracker.song.model import Order, Remark, Remarks, Track, Tune
from tracker.system.errors import TrackerError

LOOP_MARK = "|"
_LIST_END = "end"
_TRANSPOSED = re.compile(r"(.*\S)\s+([-+][0-9]{1,9})", re.DOTALL)


def check_pattern_name(name: str) -> None:
    """Refuse the few names that an order list would read as something else."""
    if not name or name != name.strip() or name == LOOP_MARK or _TRANSPOSED.fullmatch(name):
        raise TrackerError(
            f"{name!r} cannot name a pattern: a name is not empty or '|', has no space at"
            " either end, and does not end like a transposition (' +5')"
        )


def pattern_uses(tunes: Iterable[Tune]) -> Counter[str]:
    """How many orders of these tunes play each pattern, in the order of first use."""
    return Counter(it.pattern for tune in tunes for track in tune.tracks for it in track.orders)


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


def with_comments(track: Track, name: str, remarks: Iterable[Remark]) -> tuple[Track, list[Remark]]:
    """Give each order the comments anchored on its entry, as "lead 3". Also returns the rest."""
    orders, rest = list(track.orders), []
    for remark in remarks:
        key, _, entry = str(remark.anchor).partition(" ")
        if key != name or not entry:
            rest.append(remark)
            continue
        index = int(entry) - (track.loop is not None and int(entry) > track.loop)
        if int(entry) == track.loop:
            rest.append(remark._replace(anchor=f"{name} {LOOP_MARK}"))
        elif index >= len(orders):
            rest.append(remark._replace(anchor=f"{name} {_LIST_END}"))
        else:
            order = orders[index]
            orders[index] = order.with_remarks((*order.remarks, remark._replace(anchor="")))
    return replace(track, orders=tuple(orders)), rest


def entry_comments(track: Track, name: str, tune_remarks: Remarks) -> Remarks:
    """The comments inside an order list, anchored on the numbers of `format_track`'s entries."""
    end = len(track.orders) + 1
    places = {f"{name} {LOOP_MARK}": end if track.loop is None else track.loop}
    places[f"{name} {_LIST_END}"] = end
    comments = [
        remark._replace(anchor=index + (track.loop is not None and index >= track.loop))
        for index, order in enumerate(track.orders)
        for remark in order.remarks
    ]
    for remark in tune_remarks:
        if (place := places.get(str(remark.anchor))) is not None:
            comments.append(Remark(place, remark.text, remark.inline and place != end))
    return tuple(comments)
