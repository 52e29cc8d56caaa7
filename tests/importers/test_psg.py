"""VGM, YM and AY files, and the archives that they come in."""

import gzip
import math
import struct
import zipfile

import pytest

from tests.importers import psg_files as files
from tests.importers.psg_files import (
    CPC_HZ,
    DECAY,
    MELODY,
    MSX_HZ,
    NEITHER,
    NOISE_A,
    SEGA_HZ,
    SPECTRUM_HZ,
    ST_HZ,
    ay_commands,
    ay_file,
    frame,
    line,
    sn_commands,
    table_player,
    vgm_file,
    wait,
    ym_file,
)
from tests.importers.scores import with_sounds
from tracker.cpu.z80_cores import CompiledCore, PureCore
from tracker.importers import archives
from tracker.importers.formats.psg import ay, psg_score
from tracker.importers.formats.psg import vgm_file as vgm_format
from tracker.importers.options import ReadOptions
from tracker.importers.readers import read_score
from tracker.importers.score import Drum
from tracker.song.notes import note_hz
from tracker.system.errors import TrackerError

SN, AY = {0x0C: SEGA_HZ}, {0x74: MSX_HZ}
MSX_LINE, SPECTRUM_LINE = line(clock=MSX_HZ), line(clock=SPECTRUM_HZ)
SILENCE = [frame(level=0)]


@pytest.fixture
def read(tmp_path):
    def read(data, **options):
        (path := tmp_path / "tune.bin").write_bytes(data)
        return read_score(path, ReadOptions(**options))

    return read


def pitches(score, part=0):
    return [note.pitch for note in score.parts[part].notes]


def starts(score, rate=50, part=0):
    return [round(note.start * rate) for note in score.parts[part].notes]


def drums(score):
    return [note.drum for part in score.parts for note in part.notes if note.drum]


# Notes from levels


@pytest.mark.parametrize(
    "levels",
    [DECAY, [15] * 8 + [0, 0], [11, 13, 15, 15, 14, 14, 13, 13, 13, 13], [15] + [14] * 9],
    ids=["decay", "gap", "soft attack", "accent"],
)
def test_every_note_starts_on_its_own_frame_even_a_repeated_one(read, levels):
    score = read(ym_file(line(levels=levels)))
    assert (pitches(score), starts(score)) == (MELODY, list(range(0, 80, 10)))
    assert len({note.sound for note in with_sounds(score.parts[0].notes)}) == 1


@pytest.mark.parametrize(
    "levels",
    [[13, 13, 13, 14, 14, 14] * 6, [level for level in range(7, 16) for _ in range(4)]],
    ids=["tremolo", "swell"],
)
def test_small_steps_of_level_are_one_note(read, levels):
    assert pitches(read(ym_file(line([60], levels)))) == [60]


def test_steps_of_pitch_are_notes_when_slow_and_an_arpeggio_when_quick(read):
    assert pitches(read(ym_file(line([60, 62, 64], [15] * 8)))) == [60, 62, 64]
    (note,) = read(ym_file(line([60, 64, 67] * 8, [15]))).parts[0].notes
    assert (note.pitch, note.contour.cycle) == (60, (0, 4, 7))


def test_a_soft_note_has_the_instrument_of_a_loud_one_and_another_shape_has_its_own(read):
    frames = line([60]) + line([62], [level - 2 for level in DECAY]) + line([64], [15] * 10)
    loud, soft, held = with_sounds(read(ym_file(frames)).parts[0].notes)
    assert loud.sound == soft.sound != held.sound
    assert (loud.loudness, soft.loudness) == pytest.approx((1, 0.5))
    assert loud.sound.volume.steps[0] == 15 > 2 * loud.sound.volume.steps[-1]


def test_the_log_has_each_frames_own_pitch_and_level(read, monkeypatch):
    logs, transcribe = [], psg_score.transcribe
    monkeypatch.setattr(psg_score, "transcribe", lambda *it: logs.append(it[0]) or transcribe(*it))
    read(ym_file([[200 + n, *frame(90, 15 - n)[1:]] for n in range(4)]))
    assert logs[0].hz[:, 0] == pytest.approx([ST_HZ / 16 / (200 + n) for n in range(4)])
    assert logs[0].level[:, 0] == pytest.approx([1, 0.707, 0.5, 0.354], abs=1e-3)


# The chips


def test_noise_and_falling_tones_are_drums(read):
    hat = [frame(mixer=NOISE_A, noise=1)] * 2
    snare = [frame(level=level, mixer=NOISE_A, noise=12) for level in DECAY]
    kick = [frame(pitch) for pitch in (52, 46, 41, 37, 33)]
    frames = [each for drum in (hat, snare, kick) for each in drum + SILENCE * 8]
    assert drums(read(ym_file(frames))) == [Drum.HI_HAT, Drum.SNARE, Drum.KICK]


def test_noise_over_a_held_note_is_a_drum_beside_it(read):
    score = read(ym_file(([frame()] * 10 + [frame(mixer=0x36, noise=1)] * 2) * 3))
    assert [(part.name, len(part.notes)) for part in score.parts] == [
        ("Channel A", 1),
        ("Noise", 3),
    ]


def test_a_slow_envelope_is_a_decay(read):
    def note(pitch):
        shapes = [0] + [files.NO_SHAPE] * 19
        return [frame(pitch, 16, envelope=3000, shape=shape) for shape in shapes]

    score = read(ym_file(note(60) + note(60) + note(64)))
    assert (pitches(score), starts(score)) == ([60, 60, 64], [0, 20, 40])
    volume = with_sounds(score.parts[0].notes)[0].sound.volume.steps
    assert list(volume) == sorted(volume, reverse=True) and volume[-1] < 5


@pytest.mark.parametrize(("shape", "ramps"), [(8, 1), (12, 1), (10, 2), (14, 2)])
def test_a_fast_envelope_is_a_bass_note(read, shape, ramps):
    periods = [round(ST_HZ / 256 / ramps / note_hz(pitch)) for pitch in (33, 36, 40)]
    frames = [frame(90, 16, NEITHER, 0, period, shape) for period in periods for _ in range(10)]
    assert pitches(read(ym_file(frames))) == [33, 36, 40]


@pytest.mark.parametrize("bits", [15, 16])
def test_periodic_noise_is_a_bass_by_the_chips_own_register_length(read, bits):
    bass = [33, 40, 36]
    commands = sn_commands(bass, channel=2, attenuator=3, divider=32 * bits)
    score = read(vgm_file([b"\x50\xe3" + commands[0], *commands[1:]], SN | {0x28: bits << 16}))
    assert (score.parts[0].name, pitches(score)) == ("Noise", bass)


def test_white_noise_is_a_drum(read):
    assert (
        drums(read(vgm_file([b"\x50\xe4\x50\xf0", b"\x50\xff", b""] * 2, SN))) == [Drum.HI_HAT] * 2
    )


# VGM


@pytest.mark.parametrize(
    ("commands", "fields"),
    [
        (sn_commands(), SN),
        (ay_commands(MSX_LINE), AY),
        (ay_commands(MSX_LINE), {0x74: 2 * MSX_HZ, 0x78: 0x1010}),
        (ay_commands(MSX_LINE, 0x55), {0x44: 2 * MSX_HZ}),
        (ay_commands(MSX_LINE, 0x56), {0x48: 4 * MSX_HZ}),
        ([b"\x55\x2e\0" + each for each in ay_commands(MSX_LINE, 0x55)], {0x44: MSX_HZ}),
    ],
    ids=["SN76489", "AY", "YM2149 at half its clock", "YM2203", "YM2608", "prescaler"],
)
def test_vgm_gives_notes_names_and_loop(read, commands, fields):
    score = read(vgm_file(commands, fields, loop=735 * 60))
    assert (pitches(score), starts(score, 60)) == (MELODY, list(range(0, 80, 10)))
    assert (score.kind, score.title, score.author, score.warnings) == ("VGM", "Road", "Anon", ())
    assert (score.loop_start, score.duration) == pytest.approx((20 / 60, 80 / 60))


def test_a_vgm_with_no_loop_ends_unless_it_is_cut(read):
    data = vgm_file(sn_commands(), SN, tag=("", "道"))
    assert (read(data).ends, read(data).title) == (True, "道")
    start = read(data, seconds=0.5)
    assert (pitches(start), start.ends) == (MELODY[:3], False)


def test_second_chips_are_further_parts_and_may_have_their_own_clock(read):
    chips = sn_commands(), sn_commands(code=0x30), ay_commands(MSX_LINE, second=True)
    extra = {0xBC: 4, 0xC0: 8, 0xC4: 4, 0xC8: 1, 0xCA: SEGA_HZ // 2}
    fields = {0x0C: SEGA_HZ | 1 << 30, 0x74: MSX_HZ | 1 << 30} | extra
    score = read(vgm_file(list(map(b"".join, zip(*chips, strict=True))), fields))
    assert [(part.number, part.name, part.notes[0].pitch) for part in score.parts] == [
        (1, "SN76489 Tone 1", 60),
        (5, "SN76489 2 Tone 1", 48),
        (9, "AY 2 Channel A", 60),
    ]


@pytest.mark.parametrize("period", [736, 882, 800, 367])
def test_an_emulators_spread_and_late_writes_fall_on_calls(read, period):
    frames = ay_commands(MSX_LINE * 3, between=b"\x71")  # 26 samples a frame
    late = [n * 7 % 30 for n in range(len(frames))]
    commands = [wait(n) + it + wait(period - 26 - n) for it, n in zip(frames, late, strict=True)]
    score = read(vgm_file(commands, AY, pause=b""))
    assert score.tick == pytest.approx(period / 44_100, rel=1e-3)
    assert (pitches(score), starts(score, 1 / score.tick)) == (MELODY * 3, list(range(0, 240, 10)))


def test_a_player_that_changes_its_rate_keeps_its_times(read):
    periods = [600] * 80 + [950] * 80
    commands = [it + wait(n) for it, n in zip(sn_commands() * 2, periods, strict=True)]
    score = read(vgm_file(commands, SN, pause=b""))
    times = [sum(periods[:n]) / 44_100 for n in range(0, 160, 10)]
    assert [note.start for note in score.parts[0].notes] == pytest.approx(times, abs=0.006)


def test_other_chips_are_named(read):
    fm = b"\x67\x66\0\2\0\0\0\x66\x66\x52\x28\xf0\x80\xd2\0\0\0"  # samples, FM and an SCC
    score = read(vgm_file([fm + each for each in sn_commands()], SN))
    assert pitches(score) == MELODY
    assert "YM2612 and the Konami SCC" in score.warnings[0]
    for silenced in (b"", b"\x50\x9f"):
        with pytest.raises(TrackerError, match="is for the YM2612"):
            read(vgm_file([fm + silenced] * 9, SN))


# YM


@pytest.mark.parametrize(
    ("tag", "loop"),
    [(b"YM2!", None), (b"YM3!", None), (b"YM3b", 0.4), (b"YM5!", 0.4), (b"YM6!", 0.4)],
)
def test_every_ym_version_packed_or_not(read, tag, loop):
    data = ym_file(line(), tag, loop=20)
    score = read(data)
    assert (score.kind, pitches(score), score.loop_start) == ("YM", MELODY, loop)
    assert read(files.lha_file(data)) == read(files.lha_file(data)[:-1]) == score


def test_ym_has_its_own_clock_rate_and_names(read):
    score = read(ym_file(line(clock=CPC_HZ), clock=CPC_HZ, rate=100, interleaved=False))
    assert (pitches(score), score.duration) == (MELODY, 0.8)
    assert (score.title, score.author) == ("Road", "Anon")


def test_a_ym_that_falls_silent_ends(read):
    score = read(ym_file(line() + SILENCE * 150))
    assert (score.ends, score.loop_start, score.duration) == (True, None, 1.6)


@pytest.mark.parametrize("tag", [b"YM5!", b"YM6!"])
def test_sampled_drums_are_told_by_their_sound(read, tag):
    samples = [bytes(int(128 + 99 * math.sin(n * step)) for n in range(600)) for step in (0.08, 3)]

    def hit(number):  # on channel A, at 6,144 Hz
        return [[0, 0, 0, 0x50, 0, 0, 0, NEITHER, 0x20 | number, 0, 0, 0, 0, 0xFF, 0, 100]]

    score = read(ym_file(hit(0) + SILENCE * 9 + hit(1) + SILENCE * 9, tag, samples=samples))
    assert (drums(score), starts(score)) == ([Drum.KICK, Drum.HI_HAT], [0, 10])


def test_a_sync_buzzer_has_its_timers_pitch(read):
    buzzer = [0, 0xD0, 0, 0, 0, 0, 7 << 5, NEITHER, 16, 0, 0, 9, 0, 8, 112, 0]  # 110 Hz
    assert pitches(read(ym_file([buzzer] * 20, b"YM6!"))) == [45]


# AY


@pytest.mark.parametrize("core", [CompiledCore, PureCore])
@pytest.mark.parametrize(
    ("out", "clock"),
    [(files.SPECTRUM_OUT, SPECTRUM_HZ), (files.CPC_OUT, CPC_HZ)],
    ids=["Spectrum", "CPC"],
)
def test_an_ay_file_is_played_to_its_loop(read, monkeypatch, core, out, clock):
    monkeypatch.setattr(ay, "quickest_core", lambda: core)
    score = read(ay_file([table_player(line(clock=clock), loop=20, out=out)]))
    assert (pitches(score), starts(score)) == (MELODY, list(range(0, 80, 10)))
    assert (score.title, score.author, score.warnings) == ("Level 1", "Anon", ())
    assert (score.loop_start, score.duration) == pytest.approx((0.4, 1.6))


@pytest.mark.parametrize("core", [CompiledCore, PureCore])
def test_a_tune_may_keep_its_own_loop_and_count_in_a_register(read, monkeypatch, core):
    monkeypatch.setattr(ay, "quickest_core", lambda: core)
    # Play a frame, then wait for as many interrupts as IX's high byte was given.
    main = bytes.fromhex("ED 56 CD 00 80 DD 44 FB 76 10 FC 18 F5")
    program = bytearray(table_player(line([60, 64, 67], [15], SPECTRUM_HZ)))
    program[0x80 : 0x80 + len(main)] = main
    score = read(ay_file([bytes(program)], init=0x8080, play=0, registers=10 << 8))
    assert pitches(score)[:3] == [60, 64, 67]
    assert score.duration - score.loop_start == pytest.approx(0.6)


def test_ay_subtunes_and_an_end(read):
    jingle = table_player(SPECTRUM_LINE[:20] + SILENCE, loop=20)
    data = ay_file([table_player(SPECTRUM_LINE), jingle], first=1)
    score = read(data)
    assert (score.title, pitches(score), score.ends) == ("Level 2", MELODY[:2], True)
    assert "subtune 2 of 2" in score.warnings[0]
    assert pitches(read(data, subtune=1)) == MELODY


# Archives and bad files


def test_an_archive_of_one_tune_is_that_tune(read):
    tune = vgm_file(sn_commands(), SN, tag=())
    others = {"notes.txt": "words", "__MACOSX/._Cave.vgz": tune, "empty/": ""}
    score = read(files.zip_file({"set/Cave.vgz": gzip.compress(tune)} | others))
    assert (score.title, pitches(score)) == ("Cave", MELODY)
    assert read(gzip.compress(tune) + b"\x1a\x1a") == read(tune)
    assert read(files.zip_file({"set\\Cave.VGM": tune})).title == "Cave"


_YM, _VGM = ym_file(line()), vgm_file(sn_commands(), SN)
_BEEPER = bytes.fromhex("EE 10 D3 FE 10 FE 18 F8")  # xor 10h; out (FEh),a; wait; again
BAD = {
    "ends inside its VGM header": _VGM[:40],
    "cut off, after 0.4 s": _VGM[:0x1B0],
    "byte 256 is 01h": vgm_file([b"\1"], SN),
    "puts the music at byte": vgm_file([], {0x34: 1 << 30}),
    "clock of 7 Hz": vgm_file(sn_commands(), {0x0C: 7}),
    "the limit is 120:00": vgm_file([b"\x50\x90" + wait(65_535) * 5_000], SN),
    "only samples": vgm_file([b"\x50\x90\x70\x50\x98\x70" * 30] * 9, SN),
    "ends inside its YM header": _YM[:40],
    "counts 80 frames": _YM[:-200],
    "whole number of YM frames": ym_file(line(), b"YM3!")[:-1],
    "holds only samples": b"MIX1LeOnArD!" + bytes(99),
    "the rate must be": ym_file(line(), rate=0),
    "for the Spectrum's beeper": ay_file([_BEEPER], init=0x8000),
    "plays no note in 10": ay_file([b"\x18\xfe"], init=0x8000),
    "points outside it": ay_file([table_player(line())])[:30],
    "type AMAD": b"ZXAYAMAD" + bytes(30),
    r"2 tunes \('a.ym', 'b.vgm'\)": files.zip_file({"a.ym": _YM, "b.vgm": _VGM}),
    "holds no tune": files.zip_file({"a.txt": "words", "b.txt": "words"}),
    "cannot be unpacked: the gzip data is cut off": gzip.compress(_VGM)[:-20],
    "cannot be unpacked: the ZIP is damaged or cut off": files.zip_file({"a.ym": _YM})[:-30],
    "it cannot be unpacked": files.zip_file({"Q.ym": _YM}).replace(b"Q.ym", b"\0.ym"),
    "LHA data is damaged": files.lha_file(_YM)[:-30],
    "limit of 32,000,000 bytes": files.lha_file(_YM, size=1 << 30),
    "joined together": gzip.compress(_VGM) * 2,
    "unusual method": files.zip_file({"a.ym": _YM}, zipfile.ZIP_BZIP2),
    "archive of archives": gzip.compress(gzip.compress(gzip.compress(_VGM))),
}


@pytest.mark.parametrize("message", BAD)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(read, message):
    with pytest.raises(TrackerError, match=f"tune.bin: .*{message}"):
        read(BAD[message])


def test_limits_count_what_is_really_there(read, monkeypatch):
    monkeypatch.setattr(vgm_format, "MAX_COMMANDS", 100)
    with pytest.raises(TrackerError, match="more than 100 commands"):
        read(_VGM)
    assert pitches(read(_VGM, seconds=0.3)) == MELODY[:2]
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", len(_YM) + 100)
    understated = gzip.compress(_YM * 2)[:-4] + struct.pack("<I", 1)
    for data in (understated, files.zip_file({"a": gzip.compress(_YM), "b": gzip.compress(_YM)})):
        with pytest.raises(TrackerError, match="unpacks to more than the limit"):
            read(data)
