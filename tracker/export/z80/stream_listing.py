"""Packed streams as assembly, a line for each event or replay, with what it means beside it."""

from bisect import bisect_left
from itertools import accumulate

from tracker.export.pack.codes import EVENTS, Kind, Token
from tracker.export.pack.packer import Piece
from tracker.export.pack.plan import Plan
from tracker.export.z80.listing import Listing
from tracker.song.limits import MAX_VOLUME
from tracker.song.model import TRACK_NAMES
from tracker.song.notes import note_name


def track_label(tune: int, track: int) -> str:
    return f"TvcTune{tune}{TRACK_NAMES[track].title()}"


def effect_label(effect: int) -> str:
    return f"TvcEffect{effect}"


class StreamLister:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._listing = plan, Listing()
        self._waiting: list[Token] = []  # settings, which share a line with their event
        sizes = (piece.size for piece in plan.pieces)
        self._starts = [piece.start for piece in plan.pieces]
        self._offsets = dict(zip(self._starts, accumulate(sizes, initial=0), strict=False))
        # The track and the row of each token.
        self._rows = [
            (track_label(tune, track), row)
            for tune in range(len(plan.song.tunes))
            for track, stream in plan.streams_of(tune).items()
            for row in plan.streams[stream].token_rows()
        ]

    def tune(self, number: int, listing: Listing) -> None:
        self._listing = listing
        for track, stream in self._plan.streams_of(number).items():
            name, (start, loop) = TRACK_NAMES[track], self._plan.places[stream]
            label = track_label(number, track)
            self._listing.heading(f"Tune {number}, {name}: {self._plan.song.tunes[number].name}")
            self._listing.label(label)
            for piece in self._plan.pieces[bisect_left(self._starts, start) :]:
                token = self._plan.tokens[piece.start]
                if piece.start == loop:
                    self._listing.label(f"{label}Loop")
                if piece.replay:
                    self._replay(piece)
                else:
                    self._token(token, f"row {self._rows[piece.start][1]}: ")
                if token.kind is Kind.GO_TO:
                    self._listing.words([f"{label}Loop"])
                if token.kind in (Kind.GO_TO, Kind.END):
                    break

    def effect(self, number: int, listing: Listing) -> None:
        self._listing = listing
        name = self._plan.song.effects[number].name
        self._listing.heading(f"Effect {number}, timed in frames: {name}")
        self._listing.label(effect_label(number))
        stream = self._plan.effects[number]
        for position, token in enumerate(stream.tokens):
            if position == stream.loop:
                self._listing.label(f"{effect_label(number)}Loop")
            self._token(token, "")
        if stream.loop is not None:
            self._listing.words([f"{effect_label(number)}Loop"])

    def _token(self, token: Token, place: str) -> None:
        self._waiting.append(token)
        if token.kind in EVENTS or token.kind in (Kind.GO_TO, Kind.END):
            self._line(place, [], [])

    def _replay(self, piece: Piece) -> None:
        assert piece.replay
        origin, transpose, near = piece.replay
        events = sum(token.kind in EVENTS for token in self._plan.tokens[piece.start : piece.end])
        distance = self._offsets[piece.start] + piece.size - self._offsets[origin]
        (track, row), (origin_track, origin_row) = self._rows[piece.start], self._rows[origin]
        elsewhere = "" if origin_track == track else f"{origin_track} "
        meaning = f"replay {events} from {elsewhere}row {origin_row}"
        self._line(
            f"row {row}: ",
            self._plan.codes.encode_replay(near, events, distance, transpose),
            [f"{meaning} {transpose:+}" if transpose else meaning],
        )

    def _line(self, place: str, codes: list[int], meanings: list[str]) -> None:
        written = [code for token in self._waiting for code in self._plan.codes.encode(token)]
        meanings = [*map(self._meaning, self._waiting), *meanings]
        self._listing.bytes(written + codes, place + ", ".join(meanings))
        self._waiting = []

    def _meaning(self, token: Token) -> str:
        bank, note = self._plan.bank, note_name(token.note or 0)
        match token.kind:
            case Kind.NOTE:
                return note
            case Kind.HIT:
                return bank.drums[token.value - 1].name[:24] if token.value else "off"
            case Kind.INSTRUMENT:
                return (
                    "legato" if token.value == bank.legato else bank.pitched[token.value].name[:24]
                )
            case Kind.DURATION:
                return f"length {token.value + 1}"
            case Kind.VOLUME:
                return f"volume {MAX_VOLUME - token.value}"
            case Kind.FILL:
                return f"fill, {token.value} softer" if token.value else "own notes"
            case Kind.CUT_IN:
                return f"cut in for {token.value}"
            case Kind.CUE:
                return f"cue {token.operand}"
            case Kind.DELAY:
                return f"the next in {token.operand} frames"
            case Kind.SLIDE:
                return f"slide {token.operand} to {note}" if token.operand else "no slide"
        return str(token.kind.value)
