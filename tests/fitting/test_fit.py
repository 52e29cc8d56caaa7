"""Fitting a song to a budget."""

import random
import re
from dataclasses import replace
from itertools import pairwise

import pytest

from tests.random_songs import random_song
from tests.songs_by_text import effect, rows, song_of, with_rows
from tracker.engine.flatten import flatten_track
from tracker.engine.timing import row_frames
from tracker.export.build import measure
from tracker.fitting import repeats, sizes, thinning, volumes
from tracker.fitting.aspects import Aspect
from tracker.fitting.fit import fit_song
from tracker.fitting.fitting_steps import fit_steps
from tracker.fitting.rewriting import in_patterns
from tracker.fitting.shortening import phrase_ends, shortened
from tracker.fitting.sounds import drop_slides, drop_vibrato, merge_rare_instruments
from tracker.song.edits import stretches
from tracker.song.edits.banks import take_tune
from tracker.song.edits.parts import change_tune
from tracker.song.edits.splice import overwrite, with_flat_tracks
from tracker.song.file import as_saved
from tracker.song.locked_bars import locked_bars_text, with_locked_bars
from tracker.song.model import Instrument, Mix, Remark, Sequence, SourceLink, SourceSpan
from tracker.song.notes import note_name
from tracker.song.rows import format_row
from tracker.song.sequences import parse_arpeggio
from tracker.song.unedited import edited_bars, marked_unedited
from tracker.song.unroll import flat_tracks, is_note
from tracker.system.errors import TrackerError

KIT = [
    Instrument("Flat"),
    Instrument("Hat", Sequence((9, 4, 0)), parse_arpeggio("?C-6")),
    Instrument("Kick", Sequence((15, 15, 14, 9, 0)), parse_arpeggio("G-3 C-3")),
]


def text(song, track=0):
    line = flat_tracks(song, 0)[track]
    return ", ".join(re.sub(r"( \.+)+$", "", format_row(row)) for row in line.rows)


def steps(song, tune):
    return [flatten_track(song, track) for track in song.tunes[tune].tracks]


@pytest.fixture(scope="module")
def song():
    """Two verses of 8 bars that differ here and there, played unevenly, over drums."""
    rng = random.Random(1)
    verse = [rng.randrange(60, 80) for _ in range(64)]
    again = [note + (number % 8 == 3) for number, note in enumerate(verse)]
    lead = [f"{note_name(note)} 00 {rng.choice('CDEF')}" for note in verse + again]
    bass = [rng.choice(["C-3 00", "C-4 01", "C-4 02"]) for _ in lead]
    return song_of(",".join(lead), ",".join(bass), KIT, beat=2, bar=8)


@pytest.fixture(scope="module")
def smallest(song):
    with pytest.raises(TrackerError, match="cannot fit 10 bytes") as refusal:
        fit_song(song, 10)
    return int(re.search(r"made is ([\d,]+)", str(refusal.value))[1].replace(",", ""))


def test_a_song_that_fits_is_left_alone(song):
    fitted = fit_song(song, measure(song).total)
    assert (fitted.song, fitted.changes) == (song, ())


def test_the_smallest_size_that_is_named_can_be_had_and_no_less(song, smallest):
    fitted = fit_song(song, smallest)
    assert measure(fitted.song).total == fitted.after == smallest
    assert "Looped earlier, after bar 4" in fitted.changes[-1].description
    with pytest.raises(TrackerError):
        fit_song(song, smallest - 1)


def test_the_least_audible_means_come_first_and_the_savings_add_up(song):
    kinds, budget = [], measure(song).total - 1
    while "Looped" not in kinds:
        fitted = fit_song(song, budget)
        assert measure(fitted.song).total == fitted.after <= budget
        assert all(change.saved > 0 for change in fitted.changes)
        last = fitted.changes[-1].description.replace("envelope", "volume")
        kind = re.search("volume|repeats|Took|Looped", last)[0]
        kinds += [kind] * (kind not in kinds)
        if kinds == ["volume"]:
            for old, new in zip(steps(song, 0), steps(fitted.song, 0), strict=True):
                assert [it.note for it in old.steps] == [it.note for it in new.steps]
        budget = fitted.after - 1
    assert kinds == ["volume", "repeats", "Took", "Looped"]


def test_other_tunes_and_effects_play_as_before(song):
    other = song_of("C-4 02 7, E-4 00 9", instruments=KIT, effects=[effect("C-4 02")])
    both = take_tune(other, song, 0)
    fitted = fit_song(both, measure(both).total - 200, tune=1).song
    assert fitted.tunes[1] != both.tunes[1] or fitted.patterns != both.patterns
    for kept in (fitted, both):
        lead = flat_tracks(kept, 0)[0].rows
        assert [(kept.instruments[it.instrument], it.volume) for it in lead] == [
            (KIT[2], 7),
            (KIT[0], 9),
        ]
        assert kept.instruments[kept.effects[0].rows[0].instrument] == KIT[2]


def test_volumes_are_rounded_then_levelled_then_dropped_but_rests_stay():
    song = song_of("C-4 00 E, ... .. D, ... .. C, D-4 00 8, E-4 00 8, ... .. 0, ... .. 8")
    assert text(volumes.round_volumes(song, [0])) == (
        "C-4 00, ... .. C, ..., D-4 00 9, E-4 00 9, ... .. 0, ... .. 9"
    )
    assert text(volumes.level_volumes(song, [0])) == (
        "C-4 00 8, ..., ..., D-4 00 8, E-4 00 8, ... .. 0, ... .. 8"
    )
    assert text(volumes.drop_volumes(song, [0])).startswith("C-4 00, ..., ..., D-4 00, E-4 00, ")


def test_only_instruments_that_sound_alike_are_merged():
    envelopes = [(15, 12, 9), (15, 11, 9), (15, 12, 9, 0), (6,)]
    sounds = [Instrument(str(it), Sequence(it)) for it in envelopes]
    song = song_of("C-4 00, C-4 00, C-4 01, C-4 02, C-4 03", instruments=sounds)
    assert text(volumes.merge_instruments(song, [0], 1)) == "C-4 00, C-4 00, C-4 00, C-4 02, C-4 03"


@pytest.mark.parametrize(
    ("second", "result"),
    [
        ("C-4, D-4, E-4, F-4", "C-4, D-4, E-4, G-4"),
        ("D-4, E-4, F-4, A-4", "D-4, E-4, F#4, A-4"),  # a transposed repeat
        ("C-4, F-4, A-4, G-4", None),  # too different
        ("C-4, D-4, E-4, F-4 .. . C01", None),  # its cue would go
        ("C-4, D-4, E-4, F-4, ...", None),  # the wrong note would ring on
    ],
)
def test_a_near_repeat_becomes_a_repeat(second, result):
    first = "C-4, D-4, E-4, G-4, "
    song = song_of(first + second, bar=4)
    assert text(repeats.unify_repeats(song, [0], 1 / 4)) == text(
        song_of(first + (result or second))
    )
    assert repeats.unify_repeats(song, [0], 0) == song


def test_further_tracks_are_thinned_in_steps_before_a_note_of_lead_or_bass_changes(song):
    rng = random.Random(2)
    one, other = (",".join(note_name(rng.randrange(55, 90)) for _ in range(128)) for _ in "34")
    beat = ",".join(rng.choice(["C-4 01", "C-4 02"]) for _ in range(128))
    full = with_rows(change_tune(song, 0, mix=Mix.DAC), voice3=one, voice4=other, drums=beat)

    def notes(of):
        return [[row.note for row in it.rows if is_note(row)] for it in flat_tracks(of, 0)]

    plain = measure(change_tune(song, 0, mix=Mix.DAC)).total
    fitted = fit_song(full, plain + 120)
    taken = [it.description.partition(" (")[0] for it in fitted.changes if "Took" in it.description]
    assert taken[:2] == ["Took out the notes between beats in voice4", "Took out voice4"]
    assert "Took out voice3" in taken
    assert notes(fitted.song)[:2] == notes(full)[:2]
    assert notes(fitted.song)[4]


def test_a_bar_of_other_drums_on_the_same_rows_is_no_repeat():
    song = with_rows(song_of("C-4", instruments=KIT, bar=2), drums="C-4 01, C-4 02, C-4 02, C-4 01")
    assert repeats.unify_repeats(song, [0], 0) == song


def test_a_drum_goes_but_still_ends_notes_and_keeps_speed_commands():
    lead = "C-4 00, C-4 01 . S5, C-4 02, E-4 00, G-4 00, ... .. 5, ==="
    song = song_of(lead, instruments=KIT)
    assert "C-4 00, === .. . S5, C-4 02, E-4" in text(
        thinning.drop_drums(song, [0], slight_only=True)
    )
    assert "C-4 00, === .. . S5, ..., E-4" in text(
        thinning.drop_drums(song, [0], slight_only=False)
    )


def test_an_earlier_loop_keeps_the_intro_the_speed_the_source_and_the_comments():
    bars = ["C-4, ===", "..., D-4", *["E-4, F-4"] * 2, "G-4 .. . S3, A-4", *["B-4, ..."] * 6]
    song = song_of(",".join(bars), "C-2, G-2", bar=2)
    lines = flat_tracks(song, 0)
    remark = Remark(1, "# The end of the intro", inline=True)
    song = replace(song, patterns=(replace(song.patterns[0], remarks=(remark,)), song.patterns[1]))
    song = with_flat_tracks(song, 0, [lines[0]._replace(loop=2), *lines[1:]])
    link = SourceLink("tune.mid", "0", (), (SourceSpan(0, 22, 0, 11),))
    song = replace(song, tunes=(replace(song.tunes[0], source=link),))
    assert phrase_ends(song, 0) == [10, 18]

    cut = in_patterns(song, shortened(song, 0, 10), [0])
    assert text(cut).startswith("C-4 00, ===, === .. . S6, D-4")
    assert [(len(line.rows), line.loop) for line in flat_tracks(cut, 0)[:2]] == [(10, 2), (2, 0)]
    lengths = [stop - start for start, stop in pairwise(row_frames(cut, cut.tunes[0], 18))]
    assert lengths[2:10] == lengths[10:]
    assert cut.tunes[0].source.spans == (SourceSpan(0, 10, 0, 5),)
    assert cut.pattern_named["l"].remarks == (remark,)


def test_a_tune_with_no_loop_ends_earlier():
    cut = shortened(song_of("C-4," * 9 + "D-4", "C-2, G-2", loop=None, bar=2), 0, 8)
    assert flat_tracks(cut, 0)[:2] == [(rows("C-4 00") * 8, None), (rows("C-2 00, G-2 00"), None)]


@pytest.mark.parametrize("seed", range(8))
def test_every_step_leaves_any_song_valid_and_its_other_tunes_alone(seed):
    song = fitted = random_song(seed)
    for step in fit_steps():
        fitted = step.apply(fitted, [0])
    assert row_frames(fitted, fitted.tunes[0]) == row_frames(song, song.tunes[0])
    for end in phrase_ends(fitted, 0)[-1:]:
        fitted = shortened(fitted, 0, end)
        assert fitted.tune_rows(fitted.tunes[0]) == end
    draft, fitted = fitted, in_patterns(song, fitted, [0])
    assert steps(fitted, 0) == steps(draft, 0)
    assert as_saved(fitted).patterns == fitted.patterns
    assert all(steps(fitted, it) == steps(song, it) for it in range(1, len(song.tunes)))


def test_an_instrument_that_an_effect_plays_is_not_altered():
    sounds = [Instrument(name, Sequence((15, 14, 13, 12, 0))) for name in ("Shared", "Own")]
    song = song_of("C-4 00, C-4 01", instruments=sounds, effects=[effect("C-4 00")])
    shared, own = volumes.coarsen_envelopes(song, [0]).instruments
    assert (shared, own.volume.steps) == (sounds[0], (15, 15, 13, 13, 0))


def test_steps_that_an_earlier_loop_makes_needless_are_undone():
    rng = random.Random(2)
    lead = [f"{note_name(rng.randrange(40, 100))} 00" for _ in range(256)]
    lead[1] += " D"
    song = song_of(",".join(lead), instruments=KIT, beat=4, bar=32)
    cut = shortened(song, 0, 128)
    fitted = fit_song(song, measure(cut).total)
    (change,) = fitted.changes
    assert change.description.startswith("Looped earlier")
    assert steps(fitted.song, 0) == steps(cut, 0)


def test_another_chord_is_more_than_another_timbre():
    sounds = [Instrument(it, arpeggio=parse_arpeggio(it)) for it in ("0 4 7", "0 3 7")]
    song = song_of("C-4 00, C-4 00, C-4 01, C-4 01", instruments=sounds, bar=2)
    assert repeats.unify_repeats(song, [0], 0) == song


@pytest.fixture(scope="module")
def edited(song):
    """As if imported, with bar 2 then made a near repeat of bar 1, at volumes of its own."""
    song = marked_unedited(change_tune(song, 0, source=SourceLink("tune.mid")), 0)
    bar = [row._replace(volume=7 + at) for at, row in enumerate(flat_tracks(song, 0)[0].rows[:8])]
    return as_saved(overwrite(song, 0, 0, 8, bar))


def test_edited_bars_are_spared_while_anything_else_can_go(edited):
    assert edited_bars(edited, 0) == [(0, range(8, 16))]
    fitted = edited
    for saving in (60, 120):
        fitted = fit_song(fitted, measure(edited).total - saving).song
        assert flat_tracks(fitted, 0)[0].rows[8:16] == flat_tracks(edited, 0)[0].rows[8:16]
        assert edited_bars(fitted, 0) == [(0, range(8, 16))]


def test_edited_bars_that_must_change_are_named(edited):
    with pytest.raises(TrackerError) as refusal:
        fit_song(edited, 10)
    least = int(re.search(r"made is ([\d,]+)", str(refusal.value))[1].replace(",", ""))
    assert any("of your edits, bar 2)" in line for line in fit_song(edited, least).lines())


def least(song, **choices):
    with pytest.raises(TrackerError) as refusal:
        fit_song(song, 10, **choices)
    size = int(re.search(r"made is ([\d,]+)", str(refusal.value))[1].replace(",", ""))
    return fit_song(song, size, **choices).song


def test_what_is_kept_does_not_change(song):
    fitted = least(song, keep={Aspect.LENGTH, Aspect.REPEATS, Aspect.DRUMS})
    for old, new in zip(flat_tracks(song, 0), flat_tracks(fitted, 0), strict=True):
        assert [row.note for row in old.rows] == [row.note for row in new.rows]
    assert {row.volume for row in flat_tracks(fitted, 0)[0].rows} == {None}


def test_locked_bars_stay_even_in_the_smallest_song(song):
    locked = replace(song, tunes=(with_locked_bars(song.tunes[0], 128, "2, 9 - 10"),))
    fitted = as_saved(least(locked))
    assert fitted.tunes[0].locked == ((8, 16), (64, 80))
    assert fitted.tune_rows(fitted.tunes[0]) == 96
    for old, new in zip(flat_tracks(song, 0), flat_tracks(fitted, 0), strict=True):
        assert old.rows[8:16] + old.rows[64:80] == new.rows[8:16] + new.rows[64:80]


def test_a_note_that_rings_through_a_locked_bar_starts_and_ends_as_before():
    song = with_rows(
        song_of("C-4" + ",..." * 7, bar=2, mix=Mix.DAC, locked=((2, 4),)),
        voice3="C-5, D-5, ..., ..., ..., E-5, F-5, G-5",
    )
    assert text(least(song), 2).endswith("D-5 00, ..., ..., ..., ===, ..., ...")


def test_locks_follow_their_bars():
    song = song_of("C-4, D-4, E-4, F-4, G-4, A-4", bar=2, locked=((2, 4),))
    assert locked_bars_text(stretches.duplicate(song, 0, range(4)).tunes[0]) == "2, 4"
    assert locked_bars_text(stretches.insert(song, 0, 0, 2).tunes[0]) == "3"
    assert locked_bars_text(stretches.delete(song, 0, range(2, 4)).tunes[0]) == ""
    with pytest.raises(TrackerError, match="from 1 to 3"):
        with_locked_bars(song.tunes[0], 6, "2-4")


def test_a_step_that_saves_too_much_spares_the_first_phrases(song):
    rng = random.Random(3)
    voice = ",".join(note_name(rng.randrange(40, 100)) for _ in range(128))
    full = with_rows(change_tune(song, 0, mix=Mix.DAC, beat=1), voice3=voice)
    keep = set(Aspect) - {Aspect.VOICES}
    rows = flat_tracks(fit_song(full, measure(full).total - 20, keep=keep).song, 0)[2].rows
    assert all(map(is_note, rows[:64]))
    assert not any(map(is_note, rows[96:]))


def test_a_long_song_is_measured_seldom_and_still_fits(song, monkeypatch):
    monkeypatch.setattr(sizes, "_LONG", 0)
    fitted = fit_song(song, budget := measure(song).total - 250)
    assert measure(fitted.song).total == fitted.after <= budget
    assert any(change.estimated for change in fitted.changes)


def test_bends_and_rare_instruments_go():
    song = song_of("C-4 00 . H84, D-4 .. 9 G10, ... .. . U04, C-4 00 . A47")
    assert text(drop_slides(drop_vibrato(song, [0]), [0])) == "C-4 00, D-4 ~~ 9, ..., C-4 00 . A47"
    song = song_of("C-4 00," * 99 + "C-4 03, C-4 01", instruments=[*KIT, Instrument("Rare")])
    assert text(merge_rare_instruments(song, [0])).endswith("C-4 00, C-4 00, C-4 01")
