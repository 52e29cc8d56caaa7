"""Lead and bass, instruments, loops and the report."""

from dataclasses import replace

import pytest
from hypothesis import given, settings, strategies

from tests.importers.midi_files import TUNE, control, midi_file, note, run, tiny_midi
from tests.importers.played import played
from tests.importers.scores import arranged, line, melody, on_calls, pitches, rhythm, rows, score
from tracker.engine.sequencer import Sequencer
from tracker.engine.timing import loop_rows, tune_frames
from tracker.importers import note_counts
from tracker.importers.arrange.instrument_choice import MAX_PITCHED
from tracker.importers.options import ImportOptions
from tracker.importers.pipeline import arrange_score
from tracker.importers.score import Drum, Note
from tracker.song.presets import PRESETS, instrument
from tracker.song.reader import loads
from tracker.song.writer import dumps
from tracker.system.errors import TrackerError

ROOTS = [36, 43, 41, 43]
LIFTED = [root + 12 for root in ROOTS]  # a bass under 100 Hz goes up an octave


def beats(count, start=0, step=1):
    return [(start + n * step) / 2 for n in range(count)]


def bass_line(count, length=None):
    return line(beats(count), ROOTS * (count // 4), length, "Bass")


def test_the_tune_and_the_bass_are_found_among_chords_and_drums():
    _, _, lead, bass = arranged(tiny_midi(), fill=False)
    assert (pitches(lead), pitches(bass)) == (TUNE, LIFTED * 2)
    assert (lead[0].instrument, bass[0].instrument) == ("Flute", "Bass")


def test_the_tune_wins_over_a_higher_and_busier_figure_on_any_part():
    figure = line(beats(256, step=1 / 4), [84, 88, 91, 88] * 64)
    tune = line([row / 4 for row in rhythm(60)])
    _, _, lead, _ = arranged(score(figure, bass_line(64), line([0], [55], 32), tune), fill=False)
    assert pitches(lead[:55]) == pitches(tune[:55])


def test_the_upper_of_two_voices_in_thirds_is_the_tune():
    upper = line(beats(32), melody(32, low=74))
    lower = [replace(note, pitch=note.pitch - 3) for note in upper]
    assert pitches(arranged(score(lower, upper, bass_line(32)))[2]) == pitches(upper)


def test_the_lead_follows_the_tune_from_part_to_part():
    verse, answer = line(beats(32), length=0.5), line(beats(32, 32), melody(32, 2), 0.5)
    held = line(beats(8, 32, 4), [64] * 8, 2)
    _, report, lead, _ = arranged(score(verse + held, answer, bass_line(64)), fill=False)
    assert pitches(lead) == pitches(verse + answer)
    assert {share.part for share in report.shares["lead"]} == {1, 2}


@pytest.mark.parametrize("loudness", [1, 0.95])
def test_the_tune_is_not_taken_from_its_echo(loudness):
    tune = line(beats(64), length=0.25)
    echo = line(beats(64, 0.75), length=0.5, loudness=loudness)
    _, report, _, _ = arranged(score(echo, tune, bass_line(64)), fill=False)
    assert [share.part for share in report.shares["lead"]] == [2]


def test_the_first_of_three_voices_in_a_round_of_echoes_is_the_tune():
    echoes = [line(beats(64, delay), length=0.25) for delay in (0.5, 1)]
    _, report, _, _ = arranged(score(*echoes, line(beats(64), length=0.2), bass_line(64)))
    assert report.shares["lead"][0] == (3, "", 64)


@pytest.mark.parametrize(("names", "part"), [(("Melody", ""), 1), (("", "Vocal"), 2)])
def test_a_name_decides_between_two_like_tunes(names, part):
    tune = melody(64)
    source = score(line(beats(64), tune), line(beats(64), [p + 1 for p in tune]), bass_line(64))
    parts = [replace(p, name=name) for p, name in zip(source.parts, (*names, ""), strict=True)]
    report = arranged(replace(source, parts=tuple(parts)), fill=False)[1]
    assert [share.part for share in report.shares["lead"]] == [part]


def test_a_singer_who_repeats_a_note_keeps_the_lead_from_a_riff():
    starts = [row / 4 for row in rhythm(150) if row % 32 < 26]
    sung = line(starts, [pitch for pitch in melody(150) for _ in range(4)][: len(starts)], 0.22)
    riff = line(beats(320, step=0.5), [76, 79, 81, 84, 83, 79, 81, 74] * 40)
    report = arranged(score(riff, sung, bass_line(160)), fill=False)[1]
    assert {share.part: share.notes for share in report.shares["lead"]}[2] > 0.75 * len(sung)


def test_the_lead_does_not_hop_between_parts_that_take_turns_to_be_louder():
    def swelling(tune, turn):
        notes = line(beats(128), tune, 0.5)
        return [replace(n, loudness=1 - 0.3 * (n.start // 8 % 2 == turn)) for n in notes]

    tune = melody(128)
    source = score(swelling(tune, 0), swelling([p + 1 for p in tune], 1), bass_line(128))
    assert len(arranged(source, fill=False)[1].shares["lead"]) == 1


def test_ghost_notes_are_not_played():
    hits = line(beats(16, 0.5), [38] * 16, 0.1, "Snare", drum=Drum.SNARE)
    hits = [replace(hit, loudness=0.2 if n % 2 else 1) for n, hit in enumerate(hits)]
    report = arranged(score(line(beats(16), length=0.5), bass_line(16, 0.25), hits))[1]
    assert [k.source_time for k in report.kept if k.pitch is None] == beats(8, 0.5, 2)


def test_the_arrangement_says_where_each_note_went_in_the_whole_source():
    parts = line(beats(32), length=0.5), bass_line(32), line(beats(32), [55] * 32)
    source = score(*parts, bars=tuple(beats(8, step=4)))
    result = arrange_score(source, ImportOptions(1, 2, voices=2, start=4, end=12))
    notes = {(part.number, note.start): note for part in source.parts for note in part.notes}
    assert len(result.row_times) == result.report.rows + 1
    assert len(result.report.kept) == 32
    for kept in result.report.kept:
        assert kept.pitch == notes[kept.part, round(result.row_times[kept.row], 3)].pitch


def test_a_part_can_be_asked_for_by_name():
    assert arranged(tiny_midi(), lead="bass", bass="flute")[1].shares["lead"][0].part == 2


def test_channels_that_swap_instruments_swap_roles():
    def swapping(first, second):
        return line(beats(96), first, 0.5, timbre=1) + line(beats(32, 96), second, 0.5, timbre=2)

    tune, ending = melody(96), [72, 76, 79, 76] * 8
    source = score(swapping(tune, ROOTS * 8), swapping(ROOTS * 24, ending))
    _, _, lead, bass = arranged(source, fill=False)
    assert (pitches(lead), pitches(bass)) == (tune + ending, LIFTED * 32)


@pytest.mark.parametrize("options", [{}, {"lead": 1, "bass": 1}])
def test_one_piano_part_is_split_into_two_hands(options):
    left = run(1, ROOTS * 2, 2) + run(1, [root + 7 for root in ROOTS * 2], 2)
    _, _, lead, bass = arranged(midi_file(run(1, TUNE) + left), fill=False, **options)
    assert (pitches(lead), pitches(bass)) == (TUNE, (ROOTS if "bass" in options else LIFTED) * 2)


def test_the_pedal_hides_no_falling_tune():
    falling = [84, 79, 76, 72, 67, 64]
    assert pitches(arranged(midi_file([(0, control(1, 64, 127)), *run(1, falling)]))[2]) == falling


def test_a_tune_doubled_in_unison_is_the_lead_and_gives_no_bass():
    tune = line(beats(32), length=0.5)
    _, _, lead, bass = arranged(score(tune, tune))
    assert (pitches(lead), bass) == (pitches(tune), [])


def test_a_lone_low_line_is_the_lead():
    _, _, lead, bass = arranged(midi_file(run(1, ROOTS)))
    assert (pitches(lead), bass) == (ROOTS, [])


@pytest.mark.parametrize(("fill", "track"), [(True, 4), (False, 0)])
def test_drums_alone_import(fill, track):
    song = arranged(midi_file(run(10, [36, 42, 38, 42])), fill=fill)[0]
    assert [it.instrument for it in played(song, track)] == ["Kick", "Hi-hat", "Snare", "Hi-hat"]


def test_named_parts_are_obeyed_and_keep_every_onset():
    under_a_held_note = note(3, 0, 8, 84) + run(3, [60, 62, 64], start=1)
    data = midi_file(run(1, TUNE), run(2, ROOTS, 4), under_a_held_note)
    _, _, lead, bass = arranged(data, lead=3, bass=1, fill=False)
    assert (pitches(lead), pitches(bass)) == ([84, 60, 62, 64], TUNE)


def test_a_missing_part_is_refused_with_those_there_are():
    with pytest.raises(TrackerError, match=r"no part 7 .* the parts are 1, 2, 3, 10"):
        arranged(tiny_midi(), bass=7)


def test_a_part_of_chords_becomes_arpeggios_under_its_top_note():
    song, report, lead, _ = arranged(tiny_midi(), lead=3, fill=False)
    assert pitches(lead) == [64] * 4
    assert song.instruments[0].arpeggio.steps == (0, -4, -9)
    assert report.dropped[note_counts.IN_CHORD] == 8


def test_a_note_outside_the_range_moves_by_octaves_and_is_reported():
    _, report, lead, _ = arranged(midi_file(run(1, [60, 16, 62, 120])))
    assert pitches(lead) == [60, 40, 62, 108]
    assert report.moved == {note_counts.OUT_OF_RANGE: 2}


def test_a_bass_that_is_often_too_low_keeps_its_shape():
    walk = [26, 28, 31, 33] * 8
    _, _, _, bass = arranged(score(line(beats(32)), line(beats(32), walk)))
    assert pitches(bass) == [pitch + 12 for pitch in walk]


def test_a_higher_instrument_on_the_same_channel_does_not_go_up_with_the_bass():
    walk, harmony = [26, 28, 31, 33] * 8, [58, 60] * 4
    channel = line(beats(32), walk, 0.5, timbre=1) + line(beats(8, 32), harmony, timbre=2)
    _, _, _, bass = arranged(score(line(beats(40)), channel))
    assert pitches(bass) == [pitch + 12 for pitch in walk] + harmony


def test_transposition():
    _, _, lead, bass = arranged(tiny_midi(), transpose=-2, bass_octave=1, fill=False)
    assert (lead[0].pitch, bass[0].pitch) == (70, 46)


def test_a_time_range():
    _, report, lead, _ = arranged(tiny_midi(), start=2, end=6, fill=False)
    assert pitches(lead) == TUNE[4:12]
    assert (lead[0].row, report.seconds) == (0, pytest.approx(4, abs=0.03))
    with pytest.raises(TrackerError, match="no notes from 20 s"):
        arranged(tiny_midi(), start=20)


def test_a_note_of_many_bars_is_one_unbroken_note():
    song, _, lead, _ = arranged(midi_file(note(1, 0, 200, 72) + note(1, 200, 1, 74)))
    assert [(n.pitch, round(n.end - n.start)) for n in lead[:1]] == [(72, 100)]
    assert len(lead) == 2
    assert len(song.tunes[0].lead.orders) > 1
    player = Sequencer(song)
    volumes = [player.frame()[0].volume for _ in range(4900)]
    assert volumes == sorted(volumes, reverse=True)
    assert volumes[-1] > 0


def test_real_dynamics_are_kept_and_unevenness_is_not():
    touches = [100, 96, 104, 92] * 2 + [40, 43, 38, 41]
    events = [e for beat, touch in enumerate(touches) for e in note(1, beat, 1, 72, touch)]
    assert [note.volume for note in arranged(midi_file(events))[2]] == [15] * 8 + [10] * 4


def test_legato_notes_have_no_new_attack():
    notes = line(beats(3), [72, 74, 76], 0.5)
    notes[1] = replace(notes[1], legato=True)
    assert [note.instrument for note in arranged(score(notes))[2]] == ["Lead", None, "Lead"]


def test_many_sounds_become_few_and_gain_no_wrong_chord():
    sounds = [instrument(f"Sound {n}", f"15*{n + 1} {n % 15}") for n in range(40)]
    minor = instrument("Minor", "15", "| 0 3 7")
    notes = line(beats(120), length=0.5)
    chosen = sounds + [minor] * 80
    song, _, lead, _ = arranged(
        score([replace(note, sound=sound) for note, sound in zip(notes, chosen, strict=True)])
    )
    assert 2 < len(song.instruments) <= MAX_PITCHED
    assert [note.instrument == "Minor" for note in lead] == [False] * 40 + [True] * 80


def lap(count, laps, intro=0, tail=0):
    """A dump of `intro` notes, a tune of `count` played `laps` times, then `tail` notes more."""
    tune = melody(intro, 3, low=50) + (melody(count) * (laps + 1))[: count * laps + tail]
    return score(line(on_calls(n * 0.12 for n in range(len(tune))), tune), beat=None)


@pytest.mark.parametrize(
    ("source", "length", "loop"),
    [(lap(512, 1, tail=9), 512, 0), (lap(64, 6, tail=5), 64, 0), (lap(256, 3, 32), 288, 32)],
    ids=["barely shown", "many laps", "after an intro"],
)
def test_a_dump_is_cut_where_it_starts_to_repeat(source, length, loop):
    _, report, _, _ = arranged(source)
    assert (report.rows, report.loop) == (length, loop)
    assert report.dropped == {note_counts.REPEAT: len(source.parts[0].notes) - length}


def test_a_repeated_phrase_is_not_taken_for_the_loop():
    assert arranged(lap(32, 3, intro=256))[1].rows == 256 + 96


def test_a_dump_that_falls_silent_ends_there():
    _, report, _, _ = arranged(replace(lap(40, 1), duration=90))
    assert (report.rows, report.loop) == (40, None)
    assert "no note starts after 0:05" in report.warnings[0]


def test_the_loop_that_the_source_states_is_used_unless_declined():
    source = score(line(beats(32), length=0.5), loop_start=4)
    song, report, _, _ = arranged(source)
    assert report.loop == 8 * report.beat
    assert loop_rows(song, song.tunes[0]) == [24 * report.beat] * 2
    for ending in (
        arranged(source, loop=False),
        arranged(replace(source, loop_start=None, ends=True)),
    ):
        assert {track.loop for track in ending[0].tunes[0].tracks} == {None}


def test_the_last_note_does_not_hang_over_into_the_next_lap():
    song, *_ = arranged(score(line(beats(6, 2), length=0.5)))
    player = Sequencer(song)
    volumes = [player.frame()[0].volume for _ in range(tune_frames(song, song.tunes[0]) + 5)]
    assert volumes[-7] > 0 == volumes[-1]


def test_repeats_share_a_pattern_although_note_lengths_wobble():
    times = on_calls(n * 0.2421 for n in range(256))
    notes = line(times, melody(16) * 8 + [pitch + 5 for pitch in melody(16)] * 8, 0.18)
    notes = [replace(note, end=note.end + 0.02 * (n % 3 - 1)) for n, note in enumerate(notes)]
    song, _, lead, _ = arranged(score(notes, beat=None, ends=True), grid=4)
    assert len(set(rows(lead))) == 256
    assert {order.pattern for order in song.tunes[0].lead.orders[:-1]} == {"A: lead 1"}


NOTES = strategies.builds(
    lambda start, length, pitch, sound, loudness, legato: Note(
        start,
        start + length,
        pitch,
        PRESETS[sound],
        loudness,
        sound if isinstance(sound, Drum) else None,
        legato,
    ),
    strategies.floats(0, 12) | strategies.integers(0, 96).map(lambda row: row / 8),
    strategies.floats(0, 3),
    strategies.integers(0, 127),
    strategies.sampled_from(["Lead", "Pluck", "Strings", "Minor", Drum.KICK, Drum.HI_HAT]),
    strategies.floats(0, 1),
    strategies.booleans(),
)
OPTIONS = strategies.fixed_dictionaries(
    {},
    optional={
        "lead": strategies.just(1),
        "bass": strategies.just(1),
        "fill": strategies.booleans(),
        "voices": strategies.integers(2, 4),
        "transpose": strategies.integers(-48, 48),
        "loop": strategies.booleans(),
    },
)
GRIDS = strategies.sampled_from([{}, {}, {"grid": 1}, {"grid": 48}, {"speed": 1}, {"speed": 99}])


@settings(max_examples=120)
@given(
    strategies.lists(strategies.lists(NOTES, min_size=1, max_size=20), min_size=1, max_size=3),
    strategies.sampled_from([None, 0.5, 0.07, 3]),
    strategies.none() | strategies.floats(0, 12),
    OPTIONS,
    GRIDS,
)
def test_any_notes_give_a_valid_song_and_a_true_report(parts, beat, loop_start, options, grid):
    source = score(*parts, beat=beat, loop_start=loop_start)
    song, report, _, _ = arranged(source, **options, **grid)
    assert loads(dumps(song)) == song
    assert len(set(loop_rows(song, song.tunes[0]))) <= 1
    assert len(report.kept) + sum(report.dropped.values()) == sum(map(len, parts))
    claimed = {(kept.track, kept.row, kept.pitch) for kept in report.kept}
    assert claimed == {(track, n.row, n.pitch) for track in range(5) for n in played(song, track)}
