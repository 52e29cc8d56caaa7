from dataclasses import replace

import pytest

from tests.importers.mod_files import tiny_mod
from tests.importers.sid_files import (
    LOAD,
    MELODY,
    SILENCE,
    code,
    line,
    played,
    poke,
    psid_file,
    psid_header,
    register,
    word,
)
from tracker.api.whole_import import import_file
from tracker.engine.machine import FRAME_HZ
from tracker.engine.timing import tune_frames
from tracker.importers.chiplog import playing
from tracker.importers.formats.sid import psid, sid_player
from tracker.importers.link import read_linked
from tracker.importers.options import ReadOptions
from tracker.importers.readers import read_score
from tracker.song.reader import loads
from tracker.song.writer import dumps
from tracker.system.errors import TrackerError

FRAME = 63 * 312 / 985_248  # seconds
FREE_RUNNING_CLOCK = code("E6 F0 D0 02 E6 F1")


def read(data, **options):
    assert psid.recognises(data)
    return psid.read(data, ReadOptions(**options))


def melody(score):
    return [note.pitch for note in score.parts[0].notes]


def program(init, play, /, **header):
    routines = code(init).ljust(0x80, b"\0") + code(play)
    return psid_header(**{"play": LOAD + 0x80, **header}) + routines


def order_player(orders, patterns):
    """Plays a note every 8 calls from patterns of 16, and counts its calls for ever."""
    notes = [register(pitch) >> 8 for pattern in patterns for pitch in pattern]
    play = f"""
        E6 F0 D0 02 E6 F1        ; the free-running clock
        C6 F2 30 01 60           ; wait
        A9 07 85 F2
        A6 F3 BD 00 11           ; the order's pattern
        18 65 F4 AA BD 40 11     ; plus the row
        8D 01 D4 A9 10 8D 04 D4 A9 11 8D 04 D4  ; drop and raise the gate within the call
        E6 F4 A5 F4 29 0F 85 F4 D0 0C           ; next row
        E6 F3 A5 F3 C9 {len(orders):02X} D0 04 A9 00 85 F3 60
    """
    data = bytes(16 * order for order in orders).ljust(0x40, b"\0") + bytes(notes)
    return program("A9 F0 8D 06 D4 60", play).ljust(0x7E + 0x100, b"\0") + data


def test_one_pass_is_read_with_its_title():
    score = read(psid_file())
    assert (score.title, score.author) == ("Tiny tuné", "A model")
    assert (melody(score), score.loop_start, score.ends) == (MELODY, 0, False)
    assert (score.duration, score.tick) == pytest.approx((192 * FRAME, FRAME))


def test_an_introduction_is_left_out_of_the_loop():
    score = read(psid_file([line(MELODY)], loop=48))
    assert (score.loop_start, score.duration) == pytest.approx((48 * FRAME, 192 * FRAME))


def test_the_loop_is_found_though_memory_never_repeats():
    seconds_run = []
    data = psid_file([line(MELODY)], extra=FREE_RUNNING_CLOCK)
    score = psid.read(data, ReadOptions(), lambda done, total: seconds_run.append(done))
    assert (melody(score), score.loop_start) == (MELODY, 0)
    assert max(seconds_run) < 60


def test_a_section_played_many_times_is_not_the_loop():
    orders = [0] * 16 + [1]
    score = read(order_player(orders, [MELODY, [pitch + 5 for pitch in MELODY]]))
    assert (score.loop_start, score.duration) == pytest.approx((0, 17 * 16 * 8 * FRAME))
    assert len(melody(score)) == 17 * 16  # every one a gate dropped and raised within a call


def test_a_tune_that_stops_ends_with_its_last_note():
    for extra in b"", FREE_RUNNING_CLOCK:
        score = read(psid_file([[*line(MELODY), SILENCE]], loop=None, extra=extra))
        assert (melody(score), score.loop_start, score.ends) == (MELODY, None, True)
        assert score.duration == pytest.approx(192 * FRAME)


def test_seconds_stops_before_the_loop():
    score = read(psid_file(), seconds=1.1)
    assert (melody(score), score.loop_start, score.warnings) == (MELODY[:5], None, ())


def test_a_tune_that_never_repeats_is_cut_with_a_warning(monkeypatch):
    monkeypatch.setattr(playing, "SEARCH_SECONDS", 2)
    score = read(psid_file())
    assert score.duration == pytest.approx(2, abs=FRAME)
    assert "option seconds" in score.warnings[0]


def test_subtunes():
    data = psid_file([line([60, 62])], [line([70, 72])], first=2)
    assert melody(read(data)) == [70, 72]
    assert "subtune 2 of 2" in read(data).warnings[0]
    assert melody(read(data, subtune=1)) == [60, 62]
    with pytest.raises(TrackerError, match="no subtune 3; the file has 1 to 2"):
        read(data, subtune=3)


@pytest.mark.parametrize("speed", [2, 4])
def test_a_multispeed_tune_has_its_real_duration(speed):
    cycles = 19_656 // speed
    score = read(psid_file([line(MELODY, 12 * speed)], timer=cycles - 1))
    assert score.duration == pytest.approx(16 * 12 * speed * cycles / 985_248)
    assert melody(score) == MELODY


def test_an_ntsc_tune_runs_on_its_own_clock():
    assert read(psid_file(ntsc=True)).duration == pytest.approx(192 * 65 * 263 / 1_022_727)


@pytest.mark.parametrize(
    ("cutoff", "routes", "mode", "flags", "heard"),
    [
        (0, 2, 0x0F, 0, [1]),
        (0, 2, 0x1F, 0, [1, 2]),
        (0, 2, 0x1F, 0x20, [1]),
        (40, 2, 0x1F, 0x20, [1, 2]),
        (0, 0, 0x10, 0, []),
    ],
    ids=["no filter type", "6581 low-pass", "closed 8580", "open 8580", "volume 0"],
)
def test_only_voices_that_reach_the_output_have_notes(cutoff, routes, mode, flags, heard):
    extra = code(poke(0xD416, cutoff, routes, mode))
    score = read(psid_file([line(MELODY), line(MELODY[::-1])], extra=extra, flags=flags))
    assert [part.number for part in score.parts] == heard


def test_a_second_chip_at_volume_0_is_silent():
    play = (
        TONE
        + " "
        + TONE.replace("06 D4", "26 D4").replace("01 D4", "21 D4").replace("04 D4", "24 D4")
    )
    for volume, heard in (15, [1, 4]), (0, [1]):
        data = program(poke(0xD438, volume) + "60", play + " 60", version=3, sids=(0x42, 0))
        assert [part.number for part in read(data, seconds=1).parts] == heard


@pytest.mark.parametrize("options", [{"seconds": 40}, {"seconds": 45, "end": 40}])
def test_an_excerpt_of_a_repeated_section_gets_no_loop_of_its_own(options, tmp_path):
    (path := tmp_path / "t.sid").write_bytes(order_player([0] * 20 + [1], [MELODY, MELODY[::-1]]))
    song, _ = import_file(path, options)
    assert tune_frames(song, song.tunes[0]) / FRAME_HZ == pytest.approx(40, abs=0.2)


def test_a_link_from_before_the_true_clock_lines_up(tmp_path):
    (path := tmp_path / "t.sid").write_bytes(psid_file())
    link = loads(dumps(import_file(path, {})[0])).tunes[0].source
    for saved, frame in (link, FRAME), (replace(link, true_clock=False), 1 / 50):
        score = read_linked(replace(saved, path=str(path)), ReadOptions(), lambda *_: None)
        assert score.parts[0].notes[-1].start == pytest.approx(15 * 12 * frame)


def test_a_bass_that_drops_through_octaves_is_no_drum():
    bass = [36, 33, 34, 31, 29, 38]
    voice = [it for low in bass for it in played([low + 24] * 3 + [low + 12] * 5 + [low] * 12)]
    (part,) = read(psid_file([voice])).parts
    assert not any(note.drum for note in part.notes)
    assert set(bass) <= {note.pitch for note in part.notes}


TONE = "A9 F0 8D 06 D4 A9 1D 8D 01 D4 A9 11 8D 04 D4"  # A-4, held


@pytest.mark.parametrize(
    ("init", "play", "header"),
    [
        ("A9 80 8D 14 03 A9 10 8D 15 03 60", TONE + " 4C 31 EA", {"play": 0}),
        ("A9 35 85 01 A9 80 8D FE FF A9 10 8D FF FF 60", f"48 {TONE} 68 40", {"play": 0}),
        ("AD 12 D0 C9 80 D0 F9 AD 11 D0 10 FB 60", TONE + " 60", {}),
        ("20 D2 FF 60", f"20 E4 FF {TONE} 60", {}),
        (TONE + " 60", "60", {}),
        ("60", TONE.replace("D4", "D5") + " 60", {}),
        ("60", "1A 04 00 0C 00 00 A7 02 C7 03 " + TONE + " 60", {}),
    ],
    ids=["vector", "raw vector", "raster", "kernal", "by init", "mirror", "undocumented"],
)
def test_players_of_every_habit_sound(init, play, header):
    score = read(program(init, play, **header), seconds=1)
    assert (melody(score), score.duration) == ([69], pytest.approx(1, abs=FRAME))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (program("4C 00 10", "60"), "init routine at 1000h never returns"),
        (program("60", "4C 80 10"), "play routine at 1080h never returns"),
        (program("60", "A0 40 CA D0 FD 88 D0 FA 60"), "keeps the processor busy"),
        (program("60", "EA 02"), "opcode 02h at 1081h"),
        (program("60", "60", play=0), "no play routine"),
        (psid_file(timer=1), "times a second"),
        (psid_file(magic=b"RSID", flags=2), "BASIC program"),
        (psid_file(flags=1), "Sidplayer"),
        (psid_file()[:50], "ends inside its PSID header"),
        (psid_header(), "no program"),
        (psid_header()[:-2] + word(0xFFFF) + b"``", "do not fit in memory"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(data, message, monkeypatch):
    monkeypatch.setattr(sid_player, "_INIT_INSTRUCTIONS", 50_000)
    with pytest.raises(TrackerError, match=message):
        read(data)


@pytest.mark.parametrize(
    ("header", "seconds"),
    [({"version": 1}, 3.2), ({"flags": 2}, 3.2), ({}, 192 * FRAME)],
    ids=["version 1", "for PlaySID", "version 2"],
)
def test_speed_bits_past_subtune_32(header, seconds):
    """The first bit asks for the timer, which runs at 60 Hz, and the last for the 50 Hz frame."""
    player = psid_file([line(MELODY)], timer=16_420)[0x7E:].replace(b"\x0a\xaa", b"\xa2\0", 1)
    data = psid_header(play=LOAD + 0x40, subtunes=40, timer=1, **header) + player
    assert read(data, subtune=33).duration == pytest.approx(seconds, abs=0.001)


def test_a_new_timer_period_begins_after_the_running_one():
    """The player swings by turns of 10 and 30 ms, and each call starts a note."""
    play = f"E6 F0 A5 F0 29 01 AA BD 00 11 8D 05 DC {poke(0xD404, 0x10)} {poke(0xD404, 0x11)} 60"
    data = program(TONE + poke(0xDC04, 0, 0xE7) + "60", play, timer=True).ljust(0x17E, b"\0")
    notes = read(data + b"\xe7\x4d", seconds=0.15).parts[0].notes
    assert [note.start for note in notes] == pytest.approx([0, 0.06, 0.08, 0.14], abs=0.001)


def by_register(address, third_voice):
    """A note every 8 calls, whose pitch comes from a register."""
    play = f"""
        C6 F2 30 01 60 A9 07 85 F2
        AD {word(address).hex()} 4A 4A 4A 09 20 8D 01 D4
        {poke(0xD404, 0x10)} {poke(0xD404, 0x11)} 60"""
    return program(poke(0xD406, 0xF0) + third_voice + poke(0xD418, 0x8F) + "60", play)


def test_pitches_from_the_third_voices_noise_never_repeat():
    score = read(by_register(0xD41B, poke(0xD40E, 0xFF, 0xFF, 0, 0, 0x80)), seconds=20)
    assert (len(melody(score)), score.loop_start) == (126, None)
    assert len(set(melody(score))) > 10


@pytest.mark.parametrize(
    ("address", "third_voice"),
    [
        (0xD41B, poke(0xD412, 0x28) + poke(0xD40E, 8, 0, 0, 0, 0x20)),
        (0xD41C, poke(0xD413, 0xD0, 0xF0) + poke(0xD412, 0x01)),
    ],
    ids=["sawtooth", "envelope"],
)
def test_pitches_from_the_third_voices_sweep_rise(address, third_voice):
    pitches = melody(read(by_register(address, third_voice), seconds=2))
    assert pitches == sorted(pitches)
    assert (pitches[0], pitches[-1]) == ((71, 82) if address == 0xD41B else (70, 79))


def test_a_write_only_register_reads_as_the_last_byte_written():
    play = poke(0xD406, 0xF0) + poke(0xD402, 0x1D) + "AD 00 D4 8D 01 D4" + poke(0xD404, 0x11) + "60"
    assert melody(read(program("60", play), seconds=1)) == [69]


def test_further_chips_are_further_parts():
    tones = [TONE, TONE.replace("D4", "D5").replace("1D", "3A"), TONE.replace("D4", "DE")]
    third = tones[2].replace("06 DE", "14 DE").replace("01 DE", "0F DE").replace("04 DE", "12 DE")
    data = program("60", f"{tones[0]} {tones[1]} {third} 60", version=4, sids=(0x50, 0xE0))
    parts = read(data, seconds=1).parts
    assert [(part.number, part.name, part.notes[0].pitch) for part in parts] == [
        (1, "Voice 1", 69),
        (4, "SID 2 voice 1", 81),
        (9, "SID 3 voice 3", 69),
    ]


def test_a_tune_that_crashes_keeps_what_it_played():
    score = read(psid_file([line(MELODY)], extra=code("E6 F0 A5 F0 C9 31 D0 01 02")))
    assert (melody(score), score.ends) == (MELODY[:4], True)
    assert "after 1.0 s the tune runs opcode 02h" in score.warnings[0]


def test_a_psid_and_a_module_are_told_apart(tmp_path):
    sid = bytearray(psid_file([line([60, 62])]).ljust(2_200, b"\0"))
    sid[1080:1084] = b"M.K."
    for data, kind in (sid, "PSID"), (b"PSID tunes".ljust(20, b"\0") + tiny_mod()[20:], "MOD"):
        (tmp_path / "tune").write_bytes(data)
        assert read_score(tmp_path / "tune").kind == kind


def test_the_title_is_unicode_or_in_the_code_page():
    title = "Tűzpiros virág"
    assert read(psid_file(title=title.encode()), seconds=1).title == title
    legacy = psid_file(title=title.encode("cp1250"))
    guessed, told = read(legacy, seconds=1), read(legacy, seconds=1, encoding="cp1250")
    assert (guessed.title, told.title, told.warnings) == ("Tûzpiros virág", title, ())
    assert "encoding='cp1250'" in guessed.warnings[0]
