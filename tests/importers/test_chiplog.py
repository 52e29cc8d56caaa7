"""The chip log: what a SID's registers become, and notes from a chip that is no SID."""

from typing import NamedTuple

import numpy as np
import pytest

from tests.importers.sid_files import MELODY, line, sid2midi_text, siddump_text
from tracker.importers.chiplog.chip_log import ChipLog, even_times
from tracker.importers.chiplog.transcribe import transcribe
from tracker.importers.formats.sid import sid2midi, siddump
from tracker.importers.options import ReadOptions
from tracker.importers.score import Drum
from tracker.song.notes import note_hz


class Steady(NamedTuple):
    timbre: int
    attack: float = 0
    gate: float | None = None

    def with_gate(self, gate):
        return self._replace(gate=gate)

    def level(self, time):
        return float(self.gate is None or time <= self.gate)

    def seconds_heard(self, gate):
        return float("inf") if gate is None else gate


def test_a_chip_with_levels_and_no_gate_gives_notes_and_drums():
    sounding = np.tile(np.arange(30) < 15, len(MELODY))
    level = np.column_stack((sounding, sounding & (np.arange(len(sounding)) % 30 < 2)))
    hz = np.repeat([[note_hz(pitch), 4000] for pitch in MELODY], 30, axis=0)
    noise = np.broadcast_to([False, True], level.shape)
    log = ChipLog(
        ("A", "Noise"),
        even_times(len(level), 60),
        hz,
        level=level.astype(np.float32),
        tone=~noise,
        noise=noise,
        pulse=np.full(level.shape, 0.5, np.float32),
        gate=level,
        attack=np.diff(level.astype(int), axis=0, prepend=0) > 0,
        hard_restart=np.zeros_like(level),
        timbre=noise.astype(np.int32),
        envelope=Steady,
    )
    tune, drums = transcribe(log, "test").parts
    assert (tune.name, [note.pitch for note in tune.notes]) == ("A", MELODY)
    assert [(note.start, note.end) for note in tune.notes[:2]] == [(0, 0.25), (0.5, 0.75)]
    assert [note.drum for note in drums.notes] == [Drum.HI_HAT] * len(MELODY)


@pytest.mark.parametrize(
    ("reader", "text"),
    [
        (sid2midi, sid2midi_text([line([60])]).replace(" 2048 ", " 3072 ")),
        (siddump, siddump_text([line([60])]).replace("09A8 ...", "09A8 C00")),
    ],
    ids=["sid2midi", "siddump"],
)
def test_a_dump_gives_its_pulse_width(reader, text, monkeypatch):
    logs = []

    def keeping(log, *rest, **named):
        logs.append(log)
        return transcribe(log, *rest, **named)

    monkeypatch.setattr(reader, "transcribe", keeping)
    reader.read(text.encode(), ReadOptions())
    assert logs[0].pulse[0].tolist() == [0.25, 0.5, 0.5]
