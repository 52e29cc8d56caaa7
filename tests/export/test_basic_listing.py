"""Text listings. The expected bytes are what the tokenisers of ROM 1.2 and 2.2 give."""

import unicodedata

import pytest

from tracker.export.media.basic_listing import listing_body
from tracker.export.media.basic_program import BasicProgram
from tracker.export.z80.asm_text import player_source
from tracker.system.errors import TrackerError

LISTING = '10 PRINT "Őszi tűz"\n20 GOTO 10\n'
BODY = b'\x10\x0a\x00\xdd "\x05szi t\x18z"\xff\x08\x14\x00\xef 10\xff\0'


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("print usr(6659)", b"\xdd USR\x966659\x95"),
        ("IF a=>1 OR a><2 THEN 5", b"\xed A\x9e1 \xbf A\x9d2 \xb5 5"),
        ("K$=INKEY$:SET INK 1", b"K$\x9a\xc5\xfd\xd6 \xc4 1"),
        ("motor=1", b"MO\xb4R\x9a1"),
        ('év=1:PRINT "év: to', b'\x01V\x9a1\xfd\xdd "\x11v: to'),
        ('DATA to,"a:b",-1:end', b'\xfb to,"a:b",-1\xfd\xf3'),
        ("CLS !print: it", b"\xf9 \xfeprint: it"),
        (r"REM \xc9\t89\\", b"\xfc \xc9\x09\\"),
        (r'PRINT "/\\_\"', b'\xdd "/\\\\_\\"'),
    ],
)
def test_a_line_is_stored_as_the_rom_stores_it(typed, stored):
    assert listing_body(f"10 {typed}".encode(), "2.2")[3:-2] == stored


def test_each_rom_has_its_own_keywords():
    stored = [listing_body(b"1 FKEY", rom)[3:-2] for rom in ("1.2", "2.2")]
    assert stored == [b"FKEY", b"\xce"]


@pytest.mark.parametrize(
    "listing",
    [
        *(LISTING.encode(page) for page in ("utf-8", "utf-8-sig", "utf-16", "cp1250", "latin2")),
        unicodedata.normalize("NFD", LISTING).encode(),
        LISTING.replace("Ő", "Õ").replace("ű", "û").encode(),
        LISTING.replace("\n", " \r\n\r\n").encode() + b"\x1a",
        LISTING.replace("\n", "\r").encode(),
        'AUTORUN\n  20\tgoto\xa010\n15\n0010PRINT "Őszi tűz"'.encode(),
    ],
)
def test_a_listing_as_people_save_it_gives_the_same_program(listing):
    assert listing_body(listing, "2.2") == BODY


def test_bytes_may_follow_the_lines():
    assert listing_body(LISTING.encode() + rb"1a08: BYTES '\x00\xc9'", "2.2") == BODY + b"\0\xc9"


@pytest.mark.parametrize(
    ("listing", "message"),
    [
        (b"10 CLS\n\n0 CLS", "line 3: .* from 1 to 9999, not 0"),
        (b"10000 CLS", "line 1: .* not 10000"),
        (b"10 CLS\n10 END", "line 2: the number 10 is on line 1 too"),
        (b"10 REM" + b"x" * 251, "line 1: BASIC line 10 takes 252 bytes"),
        ("10 PRINT „a”".encode(), 'line 1: .* Use " for quotes'),
        ('10 PRINT "vár"'.encode("cp852"), "line 1: .* save the listing as UTF-8"),
        (b"\r\n", "it has no lines"),
    ],
)
def test_an_error_names_its_line(listing, message):
    with pytest.raises(TrackerError, match=message):
        listing_body(listing, "2.2")


def test_our_example_is_a_program_that_calls_the_player():
    example = BasicProgram.parse(listing_body(player_source("example.bas").encode(), "2.2"))
    assert example.addresses.calls == set(range(6662, 6680, 3))
