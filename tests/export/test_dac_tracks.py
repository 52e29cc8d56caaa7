"""Whole songs through the dac stage on the real driver, against the sequencer and the preview."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from tests.export.dac_rig import DacRig, expected_levels, held_notes
from tests.export.random_game import RandomGame
from tests.random_songs import FEATURES, random_song, with_further_tracks
from tests.spectra import RATE, band_levels, log_audio
from tracker.cli import commands
from tracker.cpu.z80_cores import quickest_core
from tracker.engine.controls import ALL_CONTROLS, Control
from tracker.engine.mixer import ChannelId
from tracker.engine.mixing.dac import bounds
from tracker.engine.mixing.dac.work import tune_work
from tracker.engine.render import Renderer
from tracker.engine.sequencer import Sequencer
from tracker.engine.stage_losses import song_losses
from tracker.export.build import Placement, build
from tracker.export.export_options import export_options
from tracker.export.formats import export_song
from tracker.export.z80.proof import prove
from tracker.export.z80.proof_machine import ProofMachine
from tracker.song.demos import demo_paths
from tracker.song.edits.parts import with_tracks
from tracker.song.file import load, save
from tracker.song.model import (
    NOTE_OFF,
    Command,
    CommandKind,
    Effect,
    Mix,
    Order,
    Pattern,
    Row,
    Song,
    Track,
    Tune,
)
from tracker.song.presets import instrument
from tracker.system.errors import TrackerError

DEMO = load(demo_paths()["four-winds"])


def any_song(seed):
    rng = random.Random(seed)
    features = ["dac", *(name for name in FEATURES if rng.random() < 0.6)]
    return with_further_tracks(random_song(seed, features), seed)


def on_every_track(rows, speed):
    busy = instrument("Busy", "| 15 14", pulse="| 2 98")
    tracks = {name: Track((Order("all"),), 0) for name in ("lead", "bass", "voice3", "voice4")}
    tune = Tune("Busy", speed=speed, mix=Mix.DAC, drums=tracks["lead"], **tracks)
    return Song("", "", (busy,), (Pattern("all", tuple(rows)),), (tune,))


@pytest.mark.parametrize("seed", range(10))
def test_the_samples_are_the_models_at_any_address_between_a_games_calls(seed):
    rng, song = random.Random(seed), any_song(seed)
    song = replace(song, tunes=tuple(replace(it, mix=Mix.DAC) for it in song.tunes))
    controls = ALL_CONTROLS - {Control.TEMPO}
    placement = Placement(rng.randrange(0x1000, 0x4000), ram=rng.randrange(0xE000, 0xF000))
    built = build(song, placement, rng.choice([controls, ()]))
    rig = DacRig(built, rng=rng)
    game = RandomGame(song, built, rig, rng, Mix.DAC)
    game.start(0)
    for _ in range(5):
        assert rig.play(255, 8).tolist() == expected_levels(game.sequencer, 8)
        if game.sequencer.ended:
            break
        rng.choice(game.actions)()


@pytest.mark.parametrize("seed", range(100, 116))
def test_no_frame_takes_longer_than_was_worked_out_from_the_notes(seed):
    rng, song = random.Random(seed), any_song(seed)
    sequencer = Sequencer(song)
    settled, played = sequencer.settled(), sequencer.reduction.played
    work = tune_work(song, song.tunes[0], played)
    lowering = bounds.lowering_tstates(settled.levels[-1] - 15 // max(work.voices, 1))
    z80 = ProofMachine(build(song, controls=ALL_CONTROLS), quickest_core(), frames=9)
    z80.call("TvcStart", 0)
    z80.call("TvcSetVolume", 14)
    z80.call("TvcFade", 1, 30)
    for _ in range(200):
        first = sequencer.next_row is not None
        sequencer.volumes()
        if sequencer.ended or sequencer.row >= len(work.rows):
            break
        if song.effects and rng.random() < 0.2:
            z80.call("TvcEffect", rng.randrange(len(song.effects)), rng.choice([0, 60, 200]))
        row = work.rows[sequencer.row]
        clock = max(row.clock) + first * work.rows[sequencer.row - 1].overdue
        assert z80.call("TvcClock") <= clock
        voices = bounds.SETTING_TSTATES + lowering + row.tracks + row.effect
        assert z80.call("TvcSetVoices") <= voices


@pytest.mark.parametrize("seed", range(5))
def test_any_song_is_proven(seed):
    song = any_song(seed)
    assert prove(song, build(song)).stack <= 34


def test_the_preview_has_the_spectrum_of_the_port_writes():
    rig, sequencer = DacRig(build(DEMO)), Sequencer(DEMO)
    rig.play(0, 64)
    real = log_audio(rig.log)[RATE // 50 :][:RATE]
    preview = Renderer().render([sequencer.frame() for _ in range(64)])[:RATE] / 32767
    assert np.abs(band_levels(preview) - band_levels(real)).max() < 0.5


def test_the_highest_and_loudest_notes_play_lower_and_say_so(tmp_path):
    song = on_every_track([Row(107, 0)] * 4, speed=6)
    warnings = export_song(song, tmp_path / "a.bin", export_options(org=0x4000)).warnings
    assert "voice4: an octave or more lower on 100% of its frames, first at 0:00" in warnings[3]
    save(song, tmp_path / "a.tvcsong")
    facts = json.loads(
        CliRunner().invoke(commands, ["info", str(tmp_path / "a.tvcsong"), "--json"]).stdout
    )
    assert facts["warnings"] == list(warnings)
    assert "lead: more grit on 100% of its frames" in facts["notes"][0]


def test_dense_rows_give_up_the_least_that_makes_time():
    rows = [Row(40 + 7 * row % 24, 0, row % 16) for row in range(48)]
    assert Sequencer(on_every_track(rows, speed=4)).reduction.losses == ()
    song = on_every_track(rows, speed=1)
    assert all(track.has_notes for track in Sequencer(song).reduction.played)
    assert any("voice4: rows of one frame" in it for it in song_losses(song).warnings)


def test_a_retrigger_that_ends_with_its_row_is_all_that_goes():
    song = on_every_track([Row(72, 0, command=Command(CommandKind.RETRIGGER, 0x23))], speed=6)
    lead = Sequencer(song).reduction.played[ChannelId.LEAD]
    assert [gap for gap, _ in lead.steps[0].later] == [3]


def hardest_song(seed):
    """Short rows that are full of commands, on tracks that may drift, with a costly effect."""
    rng = random.Random(seed)
    kinds = [CommandKind[it] for it in ("RETRIGGER", "DELAY", "CUT", "UP", "CUE", "SPEED")]
    kinds = rng.sample(kinds, rng.randint(1, len(kinds)))

    def row():
        kind = rng.choice(kinds)
        value = rng.choice((0xF1, 0x23) if kind is CommandKind.RETRIGGER else (1, 2, 3))
        note = rng.choice((rng.randint(31, 108), 108, None, NOTE_OFF))
        return Row(note, None, rng.randrange(8, 16), Command(kind, value))

    sound = instrument("Busy", "| 15 14", "| 0 7", "| 3 -3", pulse="| 2 98")
    lengths = rng.choice(([8] * 5, [3, 5, 7, 11, 13]))
    patterns = tuple(
        Pattern(str(n), tuple(row() for _ in range(it))) for n, it in enumerate(lengths)
    )
    tracks = (Track((Order(it.name),) * 2, rng.choice((0, 1, 1, None))) for it in patterns)
    tune = with_tracks(Tune("Hard", speed=rng.choice((1, 1, 1.5, 3, 6)), mix=Mix.DAC), tracks)
    effect = Effect("Zap", (Row(108, 0, 14, Command(CommandKind.DOWN, 1)),) * 8, speed=1)
    return Song("", "", (sound,), patterns, (tune,), (effect,) * rng.randrange(2))


@pytest.mark.parametrize("seed", range(6))
def test_no_block_is_late_however_dense_the_rows(seed):
    song = hardest_song(seed)
    sequencer, built = Sequencer(song), build(song)
    work = tune_work(song, song.tunes[0], sequencer.reduction.played)
    assert bounds.is_in_time(work, bounds.lowering_tstates(1))
    assert DacRig(built).play(0, 16).tolist() == expected_levels(sequencer, 16)
    prove(song, built)


@pytest.mark.parametrize("seed", range(3))
def test_no_block_is_late_as_a_jingle_ends(seed):
    song, rng = hardest_song(seed), random.Random(seed)
    short = (Track(track.orders[:1]) for track in song.tunes[0].tracks)
    scream = Effect("Scream", (Row(108, 0, 14, Command(CommandKind.UP, 1)),) * 2, speed=1, loop=0)
    jingle = replace(with_tracks(song.tunes[0], short), name="Jingle", speed=1)
    song = replace(song, tunes=(song.tunes[0], jingle), effects=(scream,))
    rig, sequencer = DacRig(build(song, controls=ALL_CONTROLS)), Sequencer(song)
    before = rng.randint(1, 6)
    assert rig.play(0, before).tolist() == expected_levels(sequencer, before)
    rig.call("TvcJingle", 1)
    rig.call("TvcEffect", 0)
    sequencer.jingle(1)
    sequencer.fire(scream)
    assert rig.play(255, 44).tolist() == expected_levels(sequencer, 44)
    assert not sequencer.in_jingle


def test_overdue_retriggers_do_not_pile_up_on_one_voice():
    song = on_every_track([Row(50, 0, command=Command(CommandKind.RETRIGGER, 0xF1))], speed=2)
    song = replace(song, tunes=(replace(song.tunes[0], mix=Mix.SMART),))
    assert prove(song, build(song)).worst < 20_000


def test_the_silent_tune_plays_an_effect_while_paused():
    song = replace(load(demo_paths()["game-set"]), tunes=(Tune("", mix=Mix.DAC),))
    rig = DacRig(build(song, controls=[Control.PAUSE]))
    for call in (("TvcStart", 255), ("TvcPause", 1), ("TvcEffect", 0)):
        rig.call(*call)
    assert 0 < rig.play(255, 3).max() <= 15


def test_a_song_with_no_dac_tune_pays_nothing():
    assert "Dac" not in build(replace(DEMO, tunes=(replace(DEMO.tunes[0], mix=Mix.SMART),))).source


def test_the_proof_runs_the_stage():
    song = held_notes(69, 45, speed=1)
    built = build(song)
    broken = bytearray(built.binary)
    broken[built.symbols["TvcHalfCycles"] - built.symbols["TvcStart"] + 7] ^= 1
    with pytest.raises(TrackerError, match="frame 0: the samples differ"):
        prove(song, replace(built, binary=bytes(broken)))
