from concurrent.futures import Future
from dataclasses import replace

import pytest

from tests.random_songs import random_song
from tracker.audio.messages import Fire, MoveLoop, Mute, Play, Preview, SetSong, SongChange, Stop
from tracker.audio.playback import CALM_FRAMES, Playback
from tracker.audio.seeking import Seeker
from tracker.engine.mixer import ChannelId
from tracker.engine.sequencer import Sequencer
from tracker.engine.timing import row_frames
from tracker.song.model import Effect, Mix, Order, Pattern, Row, Song, Track, Tune
from tracker.song.presets import instrument

SPEED = 4
SONG = Song(
    instruments=(instrument("Organ", "12"), instrument("Fade", "15 14 13 | 9 8", "| 0 12")),
    patterns=(
        Pattern("scale", tuple(Row(60 + row, 0) for row in range(8))),
        Pattern("drone", (Row(40, 1), Row(), Row(), Row())),
    ),
    tunes=(
        Tune("Both", Track((Order("scale"),), 0), Track((Order("drone"),), 0), SPEED),
        Tune("Once", Track((Order("scale", 12),)), speed=SPEED),
    ),
    effects=(Effect("Low", (Row(90, 0),), 20, 1), Effect("High", (Row(100, 0), Row()), 10, 5)),
)


class Jobs:
    """Runs each job at once, or when told to."""

    def __init__(self):
        self.held = None

    def __call__(self, job):
        future = Future()
        if self.held is None:
            future.set_result(job())
        else:
            self.held.append((future, job))
        return future

    def finish(self):
        held, self.held = self.held, None
        for future, job in held:
            future.set_result(job())


def started(*commands, song=SONG, tune=0, jobs=None):
    playback = Playback(jobs or Jobs(), Seeker())
    for command in (SetSong(song, tune), *commands):
        playback.handle(command)
    return playback


def frames(player, count):
    return [player.frame() for _ in range(count)]


def notes(playback, count):
    return [it[0].note_pitch // 16 if it[0].volume else None for it in frames(playback, count)]


def rows(playback, count):
    """The status's row at the start of each of the next rows."""
    seen = []
    for _ in range(count):
        playback.frame()
        seen.append(playback.status().row)
        frames(playback, SPEED - 1)
    return seen


def with_scale_note(song, row, note):
    scale, *others = song.patterns
    changed = (*scale.rows[:row], Row(note, 0), *scale.rows[row + 1 :])
    return replace(song, patterns=(replace(scale, rows=changed), *others))


@pytest.mark.parametrize("seed", range(12))
def test_playing_from_a_row_is_the_rest_of_playing_from_the_top(seed):
    song = random_song(seed)
    row = song.tune_rows(song.tunes[0]) * 2 // 3
    skipped = row_frames(song, song.tunes[0], row)[-1]
    expected = frames(Sequencer(song), skipped + 100)[skipped:]
    assert frames(started(Play(row, frames=100), song=song), 100) == expected


def test_a_length_in_frames_is_kept_exactly():
    playback = started(Play(frames=5))
    assert [note is not None for note in notes(playback, 7)] == [True] * 5 + [False] * 2
    assert not playback.sounding and not playback.status().playing


def test_a_tune_without_a_loop_stops_by_itself():
    playback = started(Play(6), tune=1)
    assert rows(playback, 3) == [6, 7, None]
    assert not playback.sounding


def test_rows_fold_back_where_each_track_loops():
    playback = started(Play(6))
    assert rows(playback, 8) == [6, 7, 0, 1, 2, 3, 4, 5]
    assert playback.status().positions == (5, 1, None, None, None)


def test_every_lap_of_a_loop_sounds_as_those_rows_do_in_the_tune():
    expected = frames(Sequencer(SONG), 5 * SPEED)[2 * SPEED :]
    assert frames(started(Play(2, range(2, 5))), 9 * SPEED) == expected * 3


def test_a_loop_can_start_inside_and_move_and_reach_the_end_of_the_tune():
    playback = started(Play(3, range(2, 5)), tune=1)
    assert rows(playback, 4) == [3, 4, 2, 3]
    playback.handle(MoveLoop(range(5, 8)))
    assert rows(playback, 6) == [4, 5, 6, 7, 5, 6]


def test_one_row_rings_on_and_starts_no_other():
    playback = started(Play(3, frames=10, one_row=True), tune=1)
    assert notes(playback, 9) == [75] * 9
    assert (playback.status().row, playback.status().playing) == (3, False)
    assert notes(playback, 2) == [75, None]


def test_an_edit_is_heard_in_this_lap_and_the_next():
    playback = started(Play(0, range(2)), tune=1)
    playback.frame()
    playback.handle(SetSong(with_scale_note(with_scale_note(SONG, 0, 50), 1, 51), 1))
    assert notes(playback, 3 * SPEED - 1) == [72] * 3 + [63] * 4 + [62] * 4


def test_a_note_held_into_a_loop_follows_an_edit_once_the_edits_pause():
    playback = started(Mute(frozenset({ChannelId.LEAD})), Play(2, range(2, 4)))
    assert min(notes(playback, 8)) == 40
    drone = Pattern("drone", (Row(45, 1), Row(), Row(), Row()))
    playback.handle(SetSong(replace(SONG, patterns=(SONG.patterns[0], drone))))
    assert min(notes(playback, CALM_FRAMES + 16)[-8:]) == 45


def test_music_and_previews_do_not_wait_for_flattening():
    jobs = Jobs()
    playback = started(Play(), tune=1, jobs=jobs)
    playback.frame()
    jobs.held = []
    for note in (50, 51, 52):
        playback.handle(SetSong(with_scale_note(SONG, 2, note), 1))
        playback.frame()
    playback.handle(Preview(90, 0, 15, 1))
    assert notes(playback, 4) == [90, 73, 73, 73]
    assert len(jobs.held) == 1
    jobs.finish()
    assert notes(playback, 1) == [64]


def test_a_stop_overtakes_a_slow_seek():
    jobs = Jobs()
    jobs.held = []
    playback = started(Play(4), jobs=jobs)
    assert playback.waiting and playback.status().playing
    playback.handle(Stop())
    jobs.finish()
    assert notes(playback, 2) == [None, None]
    assert playback.status().request == 2


@pytest.mark.parametrize("change", [{"mix": Mix.DAC}, {"slot": 1}, {"speed": 2}])
def test_tune_settings_switch_while_playing(change):
    changed = replace(SONG, tunes=(replace(SONG.tunes[0], **change),))
    playback, reference = started(Play()), Sequencer(SONG)
    assert frames(playback, 6) == frames(reference, 6)
    unchanged = frames(reference.clone(), 40)
    playback.handle(SetSong(changed))
    reference.update(changed, 0)
    assert frames(playback, 40) == frames(reference, 40) != unchanged


def test_another_tune_starts_from_its_top():
    playback = started(Play(5))
    playback.frame()
    playback.handle(SetSong(SONG, 1))
    assert notes(playback, 1) == [72]


def test_muting_outlasts_a_new_play():
    playback = started(Mute(frozenset({ChannelId.LEAD})), Play())
    assert {voice.channel for (voice,) in frames(playback, 20)} == {ChannelId.BASS}
    assert playback.status().sounding == (ChannelId.BASS,)


def test_a_preview_is_timed_and_follows_edits():
    playback = started(Preview(70, 1, 15, 6))
    assert notes(playback, 4) == [70, 82, 70, 82]
    status = playback.status()
    assert status.effect is None and not status.playing
    assert status.channels[ChannelId.EFFECT] == (1, 9, 3, 1, -1, -1, -1)
    playback.handle(SetSong(replace(SONG, instruments=(instrument("", "5", "7"),) * 2)))
    assert notes(playback, 3) == [77, 77, None]
    assert not playback.sounding


def test_effects_obey_priority_but_a_preview_always_sounds():
    playback = started(Fire(1, -2), Fire(0))
    assert notes(playback, 11) == [98] * 11
    assert (playback.status().effect, playback.status().effect_row) == (1, 1)
    playback.handle(Preview(50, 0, 15, 9))
    assert notes(playback, 1) == [50]
    playback.handle(Fire(0))
    assert notes(playback, 1) == [90]


def test_an_effect_outlasts_loop_jumps_and_the_music_keeps_time():
    playback = started(Play(0, range(2)), Fire(0), tune=1)
    assert notes(playback, 25) == [90] * 20 + [73] * 4 + [72]


def test_what_an_edit_removes_is_ignored():
    playback = started(Play(6, range(4, 8)), Preview(60, 1, 15, 50))
    playback.frame()
    playback.handle(SetSong(Song(instruments=SONG.instruments[:1], tunes=(Tune("Empty"),)), 1))
    playback.handle(Fire(1))
    playback.handle(Preview(60, 1, 15, 5))
    assert notes(playback, 40)[-10:] == [None] * 10


def test_remembered_states_survive_only_the_edits_that_leave_them_true():
    slow = Pattern("slow", (Row(50, 1), *[Row()] * 99))
    tune = Tune("Long", Track((Order("scale"), *[Order("slow")] * 3)), Track((Order("drone"),), 0))
    song = replace(SONG, patterns=(*SONG.patterns, slow), tunes=(tune,))
    edits = [
        song,
        replace(song, patterns=(*SONG.patterns, replace(slow, rows=(Row(55, 1), *slow.rows[1:])))),
        song,
        replace(song, instruments=(song.instruments[0], instrument("", "| 9 8 7 6 5 4 3"))),
        song,
        replace(song, tunes=(replace(tune, speed=2.37),)),
        song,
        replace(song, tunes=(replace(tune, lead=Track((*tune.lead.orders[:3], Order("scale")))),)),
    ]
    seeker = Seeker()
    for edited in edits:
        for row in (270, 70):
            reference = Sequencer(edited)
            reference.seek(row)
            assert frames(seeker.at(edited, 0, row), 60) == frames(reference, 60)


def test_only_changed_patterns_travel():
    edited = with_scale_note(SONG, 0, 50)
    change = SongChange.between(SONG, edited, 0)
    assert change.patterns == (edited.patterns[0], 1)
    assert change.apply(SONG) == edited


def test_a_dac_tune_starts_settled_and_keeps_its_settings_until_edits_pause():
    tune = replace(SONG.tunes[0], mix=Mix.DAC)
    duet, solo = (replace(SONG, tunes=(it,)) for it in (tune, replace(tune, bass=Track())))
    before, after = (Sequencer(song).settled() for song in (duet, solo))
    playback = Playback(Jobs(), Seeker())
    playback.handle(SetSong(duet))
    playback.handle(Preview(60, 0, None, 5))
    assert playback.frame().mix is Mix.DAC
    playback.handle(Play())
    assert playback.frame().settled() == before != after
    playback.handle(SetSong(solo))
    heard = [playback.frame().settled() for _ in range(CALM_FRAMES + 1)]
    assert (heard[0], heard[-3], heard[-1]) == (before, before, after)
