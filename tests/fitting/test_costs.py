import random

import pytest

from tests.random_songs import random_song
from tests.songs_by_text import song_of
from tracker.export.pack.plan import plan_song
from tracker.fitting.costs import bar_costs
from tracker.song.notes import note_name


def test_new_music_is_dear_and_a_repeat_or_a_rest_is_not():
    rng = random.Random(1)
    first, second = ([note_name(rng.randrange(50, 90)) for _ in range(16)] for _ in range(2))
    song = song_of(",".join(["C-4"] * 2 + first + first + ["..."] * 16 + second), "C-2", pickup=2)
    _, new, repeat, rest, other = costs = bar_costs(song, 0)
    assert [cost[:2] for cost in costs] == [(0, 2), (2, 16), (18, 16), (34, 16), (50, 16)]
    assert (
        min(new.tracks[0], other.tracks[0]) >= 15 and repeat.tracks[0] < 6 and rest.tracks[0] == 0
    )
    assert [cost.tracks[1] > 0 for cost in costs] == [True, False, False, False, False]


@pytest.mark.parametrize("seed", range(4))
def test_the_bars_add_up_to_the_packed_streams(seed):
    song = random_song(seed)
    plan = plan_song(song)
    for tune in range(len(song.tunes)):
        start = sum(len(stream.tokens) for stream in plan.streams[: 2 * tune])
        stop = sum(len(stream.tokens) for stream in plan.streams[: 2 * tune + 2])
        packed = sum(piece.size for piece in plan.pieces if start <= piece.start < stop)
        if costs := bar_costs(song, tune):
            assert sum(cost.bytes for cost in costs) == pytest.approx(packed)
