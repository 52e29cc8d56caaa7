"""Whatever the bytes, a SID or MOD reader gives a sound score or a clear refusal."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fuzz.tune_readers import READERS, check, check_score, seeds
from tests.importers.sid_files import played, psid_file, sid2midi_text, siddump_text
from tracker.importers.formats.sid import psid, sid2midi, siddump
from tracker.importers.options import ReadOptions

SEEDS = [(name, seed) for name in READERS for seed in seeds(name)]
EDITS = st.lists(st.tuples(st.floats(0, 1), st.binary(max_size=3), st.integers(0, 3)), max_size=6)
FRAMES = st.tuples(
    st.sampled_from([0, 1, 0x0400, 0x1168, 0x1200, 0x2000, 0xFFFF]),
    st.sampled_from([0x00, 0x01, 0x09, 0x10, 0x11, 0x41, 0x80, 0x81]),
    st.sampled_from([0x0000, 0x09A8, 0xFFFF]),
)


@settings(max_examples=120)
@given(st.sampled_from(range(len(SEEDS))), EDITS)
def test_damaged_files(which, edits):
    name, seed = SEEDS[which]
    data = bytearray(seed)
    for share, new, replaced in edits:
        place = int(share * len(data))
        data[place : place + replaced] = new
    check(name, bytes(data))


@settings(max_examples=60)
@given(st.lists(st.tuples(FRAMES, st.integers(1, 8)), min_size=1), st.sampled_from([5, 50, 400]))
def test_any_registers(runs, rate):
    text = siddump_text([[frame for frame, calls in runs for _ in range(calls)]])
    check_score(siddump.read(text.encode(), ReadOptions(rate=rate)))


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(33, 100), st.integers(3, 30)), min_size=1, max_size=12))
def test_any_melody_comes_back_by_every_route(melody):
    voices = [[frame for pitch, calls in melody for frame in played([pitch] * calls)]]
    seconds = len(voices[0]) / 50
    for reader, data in (
        (sid2midi, sid2midi_text(voices).encode()),
        (siddump, siddump_text(voices).encode()),
        (psid, psid_file(voices, loop=None)),
    ):
        notes = reader.read(data, ReadOptions(seconds=seconds)).parts[0].notes
        assert [note.pitch for note in notes] == [pitch for pitch, _ in melody]
