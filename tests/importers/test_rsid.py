"""Tunes that drive themselves, in each of the ways that C64 players do."""

import pytest

from tests.importers.sid_files import MELODY, SILENCE, driven, line, poke, register, tiny_tune
from tracker.importers.chiplog import playing
from tracker.importers.formats.sid import psid, sid_file, sid_player
from tracker.importers.formats.sid.emulator import free_run
from tracker.importers.formats.sid.sid_log import PAL
from tracker.importers.options import ReadOptions
from tracker.importers.pipeline import arrange_score
from tracker.system.errors import TrackerError

CLOCK, FRAME = 985_248, 19_656
PLAY = " 20 40 10 "
TO_HANDLER, TO_OTHER, STAY = " 4C 00 0E ", " 4C 00 0F ", " 18 90 FE "
HOOK = poke(0x0314, 0x00, 0x0E)
NO_TIMER = poke(0xDC0D, 0x7F)
RASTER = NO_TIMER + poke(0xD011, 0x1B, 0x40) + poke(0xD01A, 1)
BARE = poke(0x01, 0x35)
ACKNOWLEDGE = " 0E 19 D0 "
ON_RASTER = ACKNOWLEDGE + PLAY + "4C 81 EA"
SAMPLE = "48 E6 F0 A5 F0 29 0F 8D 18 D4 AD 0D DD 68 40"


def timer(cia, cycles, which=0):
    latch = poke(cia + 4 + 2 * which, *(cycles - 1).to_bytes(2, "little"))
    return latch + poke(cia + 13, 0x81 + which) + poke(cia + 14 + which, 0x11)


def nmi(cycles, page=0x0F):
    return poke(0x0318, 0, page) + timer(0xDD00, cycles)


def read(data, **options):
    assert psid.recognises(data)
    return psid.read(data, ReadOptions(**options))


def assert_plays_melody(data, cycles_a_call, calls=12, loops=False):
    note = calls * cycles_a_call / CLOCK
    score = read(data, seconds=None if loops else 15.9 * note)
    notes = score.parts[0].notes
    assert [each.pitch for each in notes] == MELODY
    assert [each.start for each in notes] == pytest.approx([n * note for n in range(16)], abs=0.004)
    if loops:
        assert (score.loop_start, score.duration) == pytest.approx((0, 16 * note), abs=0.004)
    return score


HABITS = {
    "the kernal's timer": (HOOK + "58 60", PLAY + "4C 31 EA", "", 16_422),
    "its own timer": (HOOK + timer(0xDC00, 25_000) + "58 60", PLAY + "4C 7E EA", "", 25_000),
    "timer B": (
        HOOK + NO_TIMER + timer(0xDC00, 22_000, 1) + "58 60",
        "AD 0D DC" + PLAY + "4C BC FE",
        "",
        22_000,
    ),
    "timer B counting A": (
        HOOK + NO_TIMER + poke(0xDC04, 99, 0, 199, 0) + poke(0xDC0D, 0x82, 0x11, 0x51) + "58 60",
        PLAY + "4C 31 EA",
        "",
        20_000,
    ),
    "one-shot timer": (
        HOOK + poke(0xDC04, 0, 0x50) + poke(0xDC0E, 0x19) + "58 60",
        poke(0xDC0E, 0x19) + PLAY + "4C 31 EA",
        "",
        0x5000 + 45,
    ),
    "raster": (HOOK + RASTER + "58 60", ON_RASTER, "", FRAME),
    "no kernal": (
        BARE + poke(0xFFFE, 0, 0x0E) + RASTER + "58" + STAY,
        "EE 19 D0" + PLAY + "40",
        "",
        FRAME,
    ),
    "a split screen": (
        HOOK + RASTER + "58 60",
        poke(0xD012, 0xF0) + poke(0x0315, 0x0F) + ON_RASTER,
        poke(0xD012, 0x40) + poke(0x0315, 0x0E) + ACKNOWLEDGE + "4C 31 EA",
        FRAME,
    ),
    "nmi": (nmi(18_000, 0x0E) + STAY, "48 AD 0D DD" + PLAY + "4C C0 FE", "", 18_000),
    "polls the line": (TO_HANDLER, "AD 12 D0 C9 80 D0 F9" + PLAY + TO_HANDLER, "", FRAME),
    "compares the line": (TO_HANDLER, "A9 FB CD 12 D0 D0 FB" + PLAY + TO_HANDLER, "", FRAME),
    "polls in a subroutine": (
        TO_HANDLER,
        "20 00 0F D0 FB" + PLAY + TO_HANDLER,
        "EE 20 D0 AE 12 D0 E0 90 60",
        FRAME,
    ),
    "polls the top bit": (
        TO_HANDLER,
        "2C 11 D0 10 FB 2C 11 D0 30 FB" + PLAY + TO_HANDLER,
        "",
        FRAME,
    ),
    "polls the raster's flag": (
        RASTER + TO_HANDLER,
        "AD 19 D0 29 01 F0 F9 8D 19 D0" + PLAY + TO_HANDLER,
        "",
        FRAME,
    ),
    "polls a timer": (
        timer(0xDC00, 21_000) + TO_HANDLER,
        "AD 0D DC 4A 90 FA" + PLAY + TO_HANDLER,
        "",
        21_000,
    ),
    "waits for its handler": (
        HOOK + RASTER + "58" + TO_OTHER,
        "E6 F0" + ACKNOWLEDGE + "4C 81 EA",
        "A5 F0 F0 FC C6 F0" + PLAY + TO_OTHER,
        FRAME,
    ),
    "calls the kernal": (
        "20 84 FF 20 8A FF 20 44 E5 20 1E AB" + HOOK + "58" + TO_OTHER,
        PLAY + "4C 31 EA",
        "A5 CB C9 40 F0 FA 02",
        16_422,
    ),
    "code under the chips": (
        poke(0x01, 0x34) + poke(0xD400, 0xA9, 0x07, 0x60) + poke(0x01, 0x37) + HOOK + "58 60",
        poke(0x01, 0x34) + "20 00 D4" + poke(0x01, 0x37) + PLAY + "4C 31 EA",
        "",
        16_422,
    ),
}


@pytest.mark.parametrize("habit", HABITS)
def test_each_way_of_driving_a_player_keeps_its_time(habit):
    *routines, cycles = HABITS[habit]
    loops = habit in ("raster", "nmi", "polls the line")
    score = assert_plays_melody(driven(*routines), cycles, loops=loops)
    assert (score.kind, score.warnings) == ("RSID", ())
    assert score.tick == pytest.approx(cycles / CLOCK, rel=0.002)


def test_a_delay_loop_is_slowed_by_the_video_chip():
    loop = "A0 0E CA D0 FD 88 D0 FA" + PLAY + TO_HANDLER
    shown, blank = (
        read(driven(poke(0xD011, screen) + TO_HANDLER, loop), seconds=2).parts[0].notes[7].start
        for screen in (0x1B, 0x0B)
    )
    assert shown / blank == pytest.approx(FRAME / (FRAME - 25 * 43), abs=0.003)


def test_two_uneven_calls_a_frame_are_evened():
    other = poke(0xD012, 0x40) + poke(0x0315, 0x0E) + ON_RASTER
    first = poke(0xD012, 0xB0) + poke(0x0315, 0x0F) + ON_RASTER
    data = driven(HOOK + RASTER + "58 60", first, other, [line(MELODY, 24)])
    assert_plays_melody(data, FRAME / 2, 24, loops=True)


def test_a_player_that_writes_only_new_notes_from_a_count_in_a_register():
    notes = " ".join(f"{register(pitch) >> 8:02X}" for pitch in (69, 81, 76, 81))
    loop = f"""
        A2 00 BD 00 0F 8D 01 D4 {poke(0xD404, 0x10)} {poke(0xD404, 0x11)}
        A0 19 2C 11 D0 10 FB 2C 11 D0 30 FB 88 D0 F3    ; 25 frames
        E8 E0 04 D0 DC 4C 00 0E"""
    score = read(
        driven(poke(0xD406, 0xF0) + "2C 11 D0 10 FB 2C 11 D0 30 FB" + TO_HANDLER, loop, notes)
    )
    assert [note.pitch for note in score.parts[0].notes] == [69, 81, 76, 81]
    assert (score.loop_start, score.duration) == pytest.approx((0, 100 * FRAME / CLOCK), abs=0.004)
    assert score.tick == pytest.approx(FRAME / CLOCK, rel=0.002)


@pytest.mark.parametrize(
    ("start", "handler", "header", "cycles"),
    [
        (HOOK + timer(0xDC00, 9_852), PLAY + "4C 31 EA", {}, 9_852),
        (HOOK + poke(0xD01A, 0) + timer(0xDC00, 9_852), PLAY + "4C 31 EA", {}, 9_852),
        (HOOK + poke(0xDC04, 0x7B, 0x26), PLAY + "4C 81 EA", {"timer": True}, 9_852),
        (HOOK + poke(0xDC04, 0x7B, 0x26), PLAY + "4C 31 EA", {}, FRAME),
        (HOOK + poke(0xD01A, 0) + timer(0xDC00, 9_852), PLAY + "4C 31 EA", {"play": 0xF00}, 9_852),
        (nmi(9_852, 0x0E), "AD 0D DD" + PLAY + "40", {"play": 0xF00}, 9_852),
        (nmi(9_852, 0x0E), "48 AD 0D DD 68 40", {"play": 0x1040}, FRAME),
        (TO_HANDLER, "AD 12 D0 C9 80 D0 F9" + PLAY + TO_HANDLER, {"play": 0xF00}, FRAME),
    ],
    ids=[
        *("own timer", "own timer and no raster", "speed bit", "timer not enabled"),
        *("handler in place of play", "nmi", "play beside nmi", "plays in init"),
    ],
)
def test_a_psid_may_drive_itself(start, handler, header, cycles):
    assert_plays_melody(driven(start + "60", handler, "60", magic=b"PSID", **header), cycles)


def work_a_second(data):
    """Once the tune has settled."""
    running = sid_player.SidPlayer(sid_file.parse(data), 1, PAL, None)
    works = []
    for seconds in (1.5, 2.5):
        while running.times[-1] < seconds:
            running.play()
        works.append(running.work)
    return works[1] - works[0]


@pytest.mark.parametrize(
    ("start", "other", "samples"),
    [
        (nmi(128) + "58 60", SAMPLE, True),
        ("58" + TO_OTHER, "E6 F0 A5 F0 8D 18 D4 A2 10 CA D0 FD" + TO_OTHER, True),
        (nmi(128) + "58 60", "48 A5 F0 49 08 85 F0 09 41 8D 12 D4 8D 0F D4 AD 0D DD 68 40", True),
        ("58" + TO_OTHER, "EE 00 04 D0 FB EE 01 04 20 E4 FF" + TO_OTHER, False),
    ],
    ids=["samples by nmi", "samples in the main program", "samples on a voice", "a busy program"],
)
def test_what_plays_no_notes_is_skipped(start, other, samples):
    data = driven(HOOK + RASTER + start, ON_RASTER, other)
    score = read(data, seconds=3.8)
    assert [[note.pitch for note in part.notes] for part in score.parts] == [MELODY]
    assert ["samples" in warning for warning in score.warnings] == [True] * samples
    assert work_a_second(data) < 2.5 * work_a_second(driven(*HABITS["raster"][:2]))


def test_a_sample_timer_that_also_plays_the_notes_is_not_skipped():
    handler = "AD 0D DD C6 F0 D0 07 A9 32 85 F0" + PLAY + "40"
    data = driven(poke(0xF0, 1) + nmi(450, 0x0E) + STAY, handler)
    assert_plays_melody(data, 450 * 50)


def test_a_drum_break_on_samples_is_not_the_end():
    voices = [[*line([60]), *[SILENCE] * 850, *line([72])]]
    sample = "A2 14 8E 18 D4 CA D0 FA"
    score = read(driven(HOOK + RASTER + "58 60", sample + ON_RASTER, voices=voices), seconds=17.4)
    assert [note.pitch for note in score.parts[0].notes] == [60, 72]


def test_unpacking_in_init_does_not_hide_the_order_list():
    """A phrase is played 12 times, and only a counter shows that the tune is moving on."""
    fill = "A2 00 A9 55" + "".join(f" 9D 00 {page:X} " for page in range(0x80, 0x88)) + "E8 D0 E5"
    count = """
        A5 F0 C9 0D B0 17                               ; stopped
        A5 FB C9 40 D0 08 A5 FC C9 11 D0 02 E6 F0       ; count at the top of the phrase
        A5 F0 C9 0D B0 03"""
    handler = ACKNOWLEDGE + "E6 F1 D0 02 E6 F2" + count + PLAY + "4C 81 EA"
    score = read(driven(fill + HOOK + RASTER + "58 60", handler))
    assert ([note.pitch for note in score.parts[0].notes], score.ends) == (MELODY * 12, True)


def test_an_rsid_becomes_a_song_with_lead_and_bass():
    song, report, _ = arrange_score(
        read(driven(HOOK + RASTER + "58 60", ON_RASTER, voices=tiny_tune()))
    )
    assert (report.shares["lead"][0].part, report.shares["bass"][0].part, song.title) == (
        1,
        3,
        "Tiny tuné",
    )


def test_ntsc_has_its_own_frame():
    score = read(driven(HOOK + RASTER + "58 60", ON_RASTER, ntsc=True))
    assert score.duration == pytest.approx(192 * 65 * 263 / 1_022_727, abs=0.002)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (driven("58 60"), "installs no interrupt"),
        (driven(STAY), "plays no note in its first"),
        (driven(nmi(300) + "60", other=SAMPLE), "plays only samples"),
        (driven("20 59 A6 4C AE A7"), "needs the C64's BASIC, which it calls at A659h"),
        (driven("02"), "opcode 02h at 0D04h"),
        (driven(HOOK + RASTER + "58 60", "4C 81 EA"), "plays no note"),
        (driven(poke(0x0316, 0, 0x0E) + "00"), "plays no note"),
    ],
    ids=["nothing", "stuck", "samples", "basic", "halt", "endless irq", "endless brk"],
)
def test_a_tune_with_no_notes_names_the_cause(data, message, monkeypatch):
    monkeypatch.setattr(free_run, "_START_SECONDS", 0.3)
    with pytest.raises(TrackerError, match=message):
        read(data)


def test_a_tune_that_is_slow_to_run_is_cut_with_a_warning(monkeypatch):
    monkeypatch.setattr(playing, "SEARCH_WORK", 100_000)
    score = read(driven(HOOK + RASTER + "58 60", ON_RASTER))
    assert 0 < score.duration < 3
    assert "takes so long to run" in score.warnings[0]
