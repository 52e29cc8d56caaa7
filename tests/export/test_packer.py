import random
from dataclasses import replace

import pytest
from hypothesis import given, settings

from tests.export.test_driver import assert_agreement
from tests.random_songs import ONE_VOICE_FEATURES, random_song, seeds
from tests.songs_by_text import effect, song_of
from tracker.export.build import Placement, build, measure
from tracker.export.pack import packer
from tracker.export.pack.packer import MAX_NESTING
from tracker.export.pack.plan import plan_song
from tracker.export.z80 import driver
from tracker.export.z80.proof import prove
from tracker.song.model import Order, Pattern, Row, Track
from tracker.song.presets import instrument
from tracker.system.errors import TrackerError

PHRASE = "C-4, E-4, G-4, ..., B-4, A-4, ===, F-4, D-4, ..., C#4, G-3"


def with_lead(song, orders, patterns=None):
    tune = replace(song.tunes[0], lead=Track(tuple(orders), 0))
    return replace(song, tunes=(tune,), patterns=tuple(patterns or song.patterns))


def unrepetitive(patterns, seed=0):
    rng = random.Random(seed)
    return [
        Pattern(f"p{n}", tuple(Row(rng.randint(31, 108)) for _ in range(256)))
        for n in range(patterns)
    ]


@settings(max_examples=40)
@given(seeds)
def test_packing_is_lossless_and_deterministic(seed):
    plan = plan_song(random_song(seed))
    unpacked = []
    for start, end, replay, *_ in plan.pieces:
        for offset in range(end - start):
            token = unpacked[replay.origin + offset] if replay else plan.tokens[start]
            if replay and token.note is not None:
                token = token._replace(note=token.note + replay.transpose)
            unpacked.append(token)
    assert unpacked == plan.tokens
    assert plan_song(random_song(seed)).pieces == plan.pieces


def test_repeats_cost_next_to_nothing_wherever_the_patterns_are_cut():
    song = song_of(PHRASE)
    once = measure(song).tunes[0]
    assert measure(with_lead(song, [Order("l")] * 20)).tunes[0] <= once + 4
    assert measure(with_lead(song, [Order("l", n) for n in range(20)])).tunes[0] <= once + 5
    assert measure(song_of(PHRASE, PHRASE)).tunes[0] <= once + 5


def test_deep_nesting_plays_and_fits_in_ram():
    song, rows = song_of("C-4", speed=1), [Row(60), Row(67), Row(62)]
    grown = list(rows)
    for depth in range(14):  # each phrase is the last one with a note before and after
        rows = [Row(40 + depth), *rows, Row(90 - depth * 2)]
        grown += rows
    patterns = [Pattern(f"p{n}", tuple(grown[n : n + 256])) for n in range(0, len(grown), 256)]
    song = with_lead(song, [Order(pattern.name) for pattern in patterns], patterns)
    assert max(piece.nesting for piece in plan_song(song).pieces) == MAX_NESTING
    assert_agreement(song, build(song), random.Random(0))


def test_far_replays_play():
    patterns = unrepetitive(14)
    orders = [Order(p.name) for p in patterns] + [Order("p0", 0), Order("p9"), Order("p5")]
    song = with_lead(song_of("C-4", speed=1), orders, patterns)
    assert measure(song).tunes[0] < 14 * 256 + 40
    assert_agreement(song, build(song), random.Random(0), most_frames=5000)


def test_what_a_song_does_not_use_is_left_out():
    spare = [instrument("used", "15"), instrument("spare", "15 9 3", "0 4", "1 2")]
    built = build(song_of("C-4, E-4", "", spare))
    assert built.features.names() == []
    assert built.sizes == measure(song_of("C-4, E-4"))
    assert built.sizes.tables - measure(song_of("C-4, C-4")).tables == 4 * 2
    assert built.sizes.total + built.sizes.ram == len(built.binary)


def test_the_layout_that_the_code_relies_on_is_asserted(monkeypatch):
    real = driver.player_source

    def with_a_gap(name):
        return real(name).replace("TvcDuration:", "TvcGap: FIELD 1\nTvcDuration:")

    monkeypatch.setattr(driver, "player_source", with_a_gap)
    with pytest.raises(AssertionError, match="TvcDuration=TvcRowsLeft\\+1"):
        build(song_of("C-4, G-6, A-1"))


@pytest.mark.parametrize("pitch, chain", [("", 3), ("| 1 -1", 2)])
def test_an_event_is_never_behind_more_replays_than_the_worst_frame_allows(pitch, chain):
    phrases = [[Row(60), Row(67), Row(62), Row(71), Row(55), Row(58)]]
    for depth in range(8):  # each phrase begins with the whole of the last one
        phrases.append([*phrases[-1], *(Row(40 + depth * step) for step in (1, 5, 2, 7))])
    pattern = Pattern("p", tuple(row for phrase in phrases for row in phrase))
    song = song_of("C-4", instruments=[instrument("a", "15", "", pitch)])
    plan = plan_song(with_lead(song, [Order("p")], [pattern]))
    replay_at = {piece.start: piece.replay for piece in plan.pieces if piece.replay}

    def entered(position):
        return 1 + entered(replay_at[position].origin) if position in replay_at else 0

    assert max(map(entered, replay_at)) == chain


def test_the_worst_frame_is_one_tracks_unpacking():
    busy = song_of(PHRASE, PHRASE.replace("-4", "-2"), speed=3)
    hurried = replace(busy, tunes=(replace(busy.tunes[0], speed=1),))
    assert prove(busy, build(busy)).worst < 0.75 * prove(hurried, build(hurried)).worst


def test_a_song_far_too_large_gets_a_fair_estimate(monkeypatch):
    patterns = unrepetitive(8)
    song = with_lead(song_of("C-4"), [Order(pattern.name) for pattern in patterns], patterns)
    packed = measure(song)
    monkeypatch.setattr(packer, "_HOPELESS_BYTES", 500)
    guessed = measure(replace(song, title="Not in the cache"))
    assert (packed.estimated, guessed.estimated) == (False, True)
    assert guessed.total == pytest.approx(packed.total, rel=0.02)


def test_the_drivers_sizes():
    assert measure(song_of(PHRASE, effects=[effect("C-5")])).driver <= 680
    every = next(
        built
        for seed in range(50)
        if (built := build(random_song(seed, ONE_VOICE_FEATURES))).features.names()
        == ONE_VOICE_FEATURES
    )
    assert every.sizes.driver <= 1230
    assert every.sizes.ram + 8 * (MAX_NESTING + 1 - every.symbols["TvcPlaces"]) <= 191


@pytest.mark.parametrize(
    "placement, message",
    [
        (Placement(0x4000, data=0x4100), "the driver .* would overlap the data"),
        (Placement(0x4000, ram=0x4010), "would overlap the variables"),
        (Placement(0x0A00), "would overlap the copies of the ports"),
        (Placement(0x4000, ram=0x30), "would overlap the interrupt vectors"),
        (Placement(0xFF00), r"would end \d+ bytes past"),
    ],
)
def test_impossible_addresses_are_refused(placement, message):
    with pytest.raises(TrackerError, match=message):
        build(song_of(PHRASE), placement)


def test_the_proof_measures_and_catches_a_wrong_byte():
    song = song_of(PHRASE, "C-3, ...", effects=[effect("C-6, ...")])
    built = build(song)
    cost = prove(song, built)
    assert 500 < cost.mean < cost.worst < 4500
    assert cost.effect > 0
    assert 4 <= cost.stack <= 20
    for label, where in (("TvcTune0Lead", "tune 0"), ("TvcEffect0", "effect 0")):
        broken = bytearray(built.binary)
        broken[built.symbols[label] - built.symbols["TvcStart"] + 1] ^= 1
        with pytest.raises(TrackerError, match=where):
            prove(song, replace(built, binary=bytes(broken)))
