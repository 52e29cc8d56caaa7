"""The two text formats, as the tools write them and as people save them."""

import re

import pytest

import tracker
from tests.importers import sid_files
from tests.importers.midi_files import tiny_midi
from tests.importers.sid_files import BASS_LINE, MELODY, line, sid2midi_text, siddump_text
from tracker.importers.chiplog.chip_log import MAX_CALLS
from tracker.importers.formats.sid import psid, sid2midi, siddump
from tracker.importers.options import ReadOptions
from tracker.importers.readers import read_score
from tracker.importers.score import Drum
from tracker.system.errors import TrackerError

FORMATS = pytest.mark.parametrize(
    ("reader", "build"), [(sid2midi, sid2midi_text), (siddump, siddump_text)]
)


def read(reader, text, **options):
    data = text if isinstance(text, bytes) else text.encode()
    assert reader.recognises(data)
    return reader.read(data, ReadOptions(**options))


def onsets(score):
    return [[(round(n.start, 3), n.drum or n.pitch) for n in part.notes] for part in score.parts]


def timed(notes, seconds):
    return [(round(index * seconds, 3), note) for index, note in enumerate(notes)]


TINY = [timed(MELODY, 0.24), timed([Drum.KICK, Drum.HI_HAT] * 8, 0.24), timed(BASS_LINE, 0.48)]


@pytest.mark.parametrize(
    "options",
    ["", "console", "an", "eng", "cake", "ifdisp an", "console an eng cake ifdisp"],
)
def test_sid2midi_options_give_the_same_notes(options):
    score = read(sid2midi, sid2midi_text(options=options.split()))
    assert onsets(score) == TINY
    assert (score.title, score.duration, score.warnings) == ("Tiny tune", 3.84, ())


def test_sid2midi_with_only_the_names_of_new_notes():
    melody, _, bass = onsets(read(sid2midi, sid2midi_text(options=["ifdisp"])))
    assert [melody, bass] == [TINY[0], TINY[2]]


@pytest.mark.parametrize("options", ["", "s", "z", "n", "hex", "colour", "s z n colour"])
def test_siddump_options_give_the_same_notes(options):
    score = read(siddump, siddump_text(options=options.split()))
    assert onsets(score) == TINY
    assert (score.duration, score.warnings) == (3.84, ())


def test_sid2midis_rate_for_ntsc_gives_the_ntsc_clock():
    score = read(sid2midi, sid2midi_text([line(MELODY, 60)], 62.28))
    assert (1 / score.tick, score.assumed) == (pytest.approx(59.826, abs=0.001), ())
    assert [note.pitch for note in score.parts[0].notes] == [pitch + 1 for pitch in MELODY]


@pytest.mark.parametrize(
    ("reader", "text", "heard"),
    [
        (sid2midi, sid2midi_text().replace("L__ ___", "___ 1__"), [2, 3]),
        (sid2midi, sid2midi_text().replace("L__ ___", "_B_ 1__"), [1, 2, 3]),
        (siddump, siddump_text().replace(" .... .. ... . |", " 0000 04 Off F |", 1), [1, 2]),
        (siddump, siddump_text().replace(" .... .. ... . |", " 0000 04 Hi  F |", 1), [1, 2, 3]),
    ],
    ids=["SID2MIDI closed", "SID2MIDI open", "siddump closed", "siddump open"],
)
def test_a_voice_in_a_closed_filter_has_no_notes(reader, text, heard):
    assert [part.number for part in read(reader, text).parts] == heard


def test_all_three_routes_give_the_same_parts():
    played = psid.read(sid_files.psid_file(), ReadOptions(rate=50))
    assert read(siddump, siddump_text()).parts == read(sid2midi, sid2midi_text()).parts
    assert read(siddump, siddump_text()).parts == played.parts


@pytest.mark.parametrize("rate", [66.6, 100, 200.5, 394])
@pytest.mark.parametrize("options", [(), ["cake"]])
def test_sid2midi_takes_the_rate_from_its_stamps(rate, options):
    calls = round(rate / 2)
    score = read(sid2midi, sid2midi_text([line(MELODY, calls)], rate, options=options))
    assert score.duration == pytest.approx(len(MELODY) * calls / rate, abs=0.04)
    assert score.tick == pytest.approx(1 / rate, rel=0.005)
    assert [note.pitch for note in score.parts[0].notes] == MELODY


def test_sid2midi_thinned_by_hand_follows_its_stamps():
    lines = sid2midi_text([line(MELODY)]).splitlines()
    kept = [row for number, row in enumerate(lines) if number > 100 or "+++" not in row]
    score = read(sid2midi, "\n".join(kept))
    assert onsets(score) == TINY[:1]
    assert "not evenly spaced" in score.warnings[0]


def test_siddump_is_told_its_rate_and_system():
    text = siddump_text([line([69, 81])])
    assert read(siddump, text, rate=200).duration == pytest.approx(0.12)
    ntsc = read(siddump, text, ntsc=True)
    assert onsets(ntsc) == [[(0, 70), (0.2, 82)]]  # the quicker clock is 0.65 semitones sharp


@pytest.mark.parametrize(
    ("build", "options", "unstated"),
    [
        (siddump_text, {}, ["rate", "clock"]),
        (siddump_text, {"rate": 200}, ["clock"]),
        (siddump_text, {"ntsc": True}, ["rate"]),
        (siddump_text, {"rate": 60, "ntsc": True}, []),
        (sid2midi_text, {}, ["clock"]),
    ],
)
def test_the_report_says_what_a_dump_does_not_state(build, options, unstated, tmp_path):
    (tmp_path / "dump.txt").write_text(build())
    reports = []
    tracker.import_song(tmp_path / "dump.txt", on_report=reports.append, **options)
    assert re.findall(r"does not state its (\w+)", "\n".join(reports[0].lines())) == unstated


@pytest.mark.parametrize(
    ("data", "ignored"),
    [
        (siddump_text().encode(), ["subtune"]),
        (sid2midi_text().encode(), ["subtune"]),
        (tiny_midi(), ["subtune", "rate", "ntsc"]),
    ],
    ids=["siddump", "sid2midi", "midi"],
)
def test_an_option_of_another_format_is_named(data, ignored, tmp_path):
    (tmp_path / "tune").write_bytes(data)
    score = read_score(tmp_path / "tune", ReadOptions(subtune=2, rate=100, ntsc=True))
    assert re.findall(r"(\w+) does not apply", "\n".join(score.warnings)) == ignored


def test_siddump_of_one_frame_in_six_keeps_time_and_warns():
    score = read(siddump, siddump_text([line(MELODY)], every=6))
    assert onsets(score) == TINY[:1]
    assert "without -l" in score.warnings[0]


@FORMATS
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: ("\ufeff" + text).encode("utf-16-be"),
        lambda text: ("\n\n" + text.replace("\n", "  \n\n")).encode(),
        lambda text: text.replace("  ", "\t").encode(),
        lambda text: text.rstrip().encode(),
        lambda text: text.encode() + b"\x1a",
    ],
    ids=["crlf", "cr", "bom", "powershell", "utf-16-be", "blank", "tabs", "no-newline", "dos-end"],
)
def test_saving_changes_nothing(reader, build, save):
    assert read(reader, save(build())) == read(reader, build())


@pytest.mark.parametrize("saved", ["utf-8", "utf-16", "cp1250", "cp852"])
def test_an_accented_title_is_kept(saved):
    text = sid2midi_text(title="Tűzpiros virág")
    score = read(sid2midi, text.encode(saved), encoding=None if "utf" in saved else saved)
    assert (score.title, score.warnings, onsets(score)) == ("Tűzpiros virág", (), TINY)


def test_a_title_in_an_unknown_code_page_names_the_option():
    score = read(sid2midi, sid2midi_text(title="Tűzpiros virág").encode("cp1250"))
    assert score.title == "Tûzpiros virág"
    assert "encoding='cp1250'" in score.warnings[0]


@FORMATS
def test_rows_without_their_header_are_recognised(reader, build):
    assert onsets(read(reader, "\n".join(build().splitlines()[-192:]))) == TINY


@FORMATS
def test_a_cut_anywhere_in_a_row_warns(reader, build):
    text = build([line([60, 62])]).rstrip()
    for lost in range(1, len(text.splitlines()[-1])):
        score = read(reader, text[:-lost])
        assert onsets(score) == [[(0, 60), (0.24, 62)]]
        assert score.warnings == (
            f"line {len(text.splitlines())}: the dump is cut off in mid-row; that row is left out",
        )


@FORMATS
def test_a_damaged_row_is_named(reader, build):
    lines = build().splitlines()
    lines[19] = lines[19][:40]
    with pytest.raises(TrackerError, match="line 20: this row is damaged"):
        read(reader, "\n".join(lines))


@FORMATS
def test_a_header_alone_has_no_notes(reader, build):
    with pytest.raises(TrackerError, match="no notes"):
        read(reader, "\n".join(build().splitlines()[:-192]))


@FORMATS
def test_two_dumps_joined_play_one_after_the_other(reader, build):
    score = read(reader, build() * 2)
    assert onsets(score)[0] == timed(MELODY * 2, 0.24)
    assert "go back" in score.warnings[0]


@FORMATS
def test_seconds_stops_the_reading(reader, build):
    score = read(reader, build(), seconds=0.96)
    assert (score.duration, onsets(score)[0]) == (0.96, TINY[0][:4])


def test_a_tiny_dump_of_a_huge_tune_is_refused():
    with pytest.raises(TrackerError, match=f"limit of {MAX_CALLS:,} rows"):
        read(siddump, siddump_text().replace("|   191 |", "|999999999|"))
    with pytest.raises(TrackerError, match="the limit is 120"):
        read(siddump, siddump_text().replace("|   191 |", "|700000|"))
    with pytest.raises(TrackerError, match="times a second"):
        read(sid2midi, sid2midi_text().replace("00:03.82", "99999:03.82"))


def test_neither_reader_claims_the_other_format_or_prose():
    assert not siddump.recognises(sid2midi_text().encode())
    assert not sid2midi.recognises(siddump_text().encode())
    assert not any(each.recognises(b"00:01.50 | 12 | notes") for each in (siddump, sid2midi))
