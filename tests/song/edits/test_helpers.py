"""Generated effects, envelopes and vibrato, judged by the frames that they play."""

from itertools import product
from statistics import mean

import pytest

from tracker.engine.sequencer import Sequencer
from tracker.song import borrowing, presets
from tracker.song.edits.generator import KINDS, Variation, generate
from tracker.song.reader import loads
from tracker.song.validation import validate
from tracker.song.writer import dumps


def frames(kind, *variation):
    song = generate(kind, "x", Variation(*variation))
    sequencer, voices = Sequencer(song, None), []
    sequencer.fire(song.effects[0])
    while (voice := sequencer.frame()[0]).volume:
        voices.append((voice.note_pitch / 16, voice.volume))
    return voices


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_rises_or_falls_as_its_name_says_and_fades_within_a_second(kind):
    variants = [frames(kind, variant) for variant in range(1, 21)]
    for voices in variants:
        pitches, volumes = zip(*voices, strict=True)
        third = len(voices) // 3
        rises = mean(pitches[-third:]) > mean(pitches[:third])
        assert rises == (kind in ("coin", "jump", "power-up"))
        assert 4 <= len(voices) <= 50
        assert volumes[0] == 15 and volumes[-1] <= 5
    assert len(set(map(tuple, variants))) >= 19


def test_the_same_values_give_the_same_effect_and_each_one_changes_it():
    plain = frames("jump", 3)
    assert frames("jump", 3) == plain != frames("jump", 3, 4)
    assert frames("jump", 3, 0, 12)[0][0] == plain[0][0] + 12
    assert len(frames("jump", 3, 0, 0, 2)) == pytest.approx(2 * len(plain), abs=2)


def test_effects_at_the_ends_of_every_range_can_be_saved():
    for kind, variant, shift, stretch in product(KINDS, (1, 2), (-24, 24), (0.5, 3)):
        made = generate(kind, kind, Variation(variant, 30, shift, stretch))
        song = validate(borrowing.take_effect(presets.new_song(), made, 0))
        assert loads(dumps(song)) == song


def test_an_envelope_or_vibrato_is_read_back_from_its_sequence():
    for values in ((0, 12, 8, 15), (5, 3, 12, 9), (4, 0, 10, 13), (0, 1, 0, 7)):
        volume = presets.envelope(*values)
        assert presets.envelope(*presets.envelope_of(volume)) == volume
    assert presets.envelope_of(presets.envelope(5, 3, 12, 9)) == (5, 3, 12, 9)
    assert presets.envelope_of(presets.PRESETS["Flute"].volume) == (2, 6, 11, 12)
    for values in ((4, 8, 10), (1, 2, 0), (20, 5, 3)):
        pitch = presets.vibrato(*values)
        assert (presets.vibrato_of(pitch), sum(pitch.steps)) == (values, 0)
