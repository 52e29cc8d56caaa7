import tomllib

import pytest

from tracker.song.keys import quoted
from tracker.system.errors import TrackerError
from tracker.system.text import decoded, legacy_warning, strip_control_chars

NAMES = ["Tűzpiros virág", "É", "ÁÉÍ", "Jörg\0\0", "charset=utf-16 é", "|" * 9000 + "ő|"]


@pytest.mark.parametrize("name", NAMES, ids=lambda name: ascii(name[:9]))
@pytest.mark.parametrize("page", ["cp1250", "852", "latin2"])
def test_unicode_is_read_as_such_and_all_else_in_the_code_page(name, page):
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert decoded(name.encode(encoding), page) == (name, False)
    assert decoded(b"\xfe\xff" + name.encode("utf-16-be"), page) == (name, False)
    assert decoded(name.encode(page), page) == (name, True)


def test_the_default_page_is_western_and_its_gaps_lose_one_letter():
    assert decoded(b"T\xfbz \x81").text == "Tûz \x81"
    assert [decoded(text).legacy for text in (b"", b"plain", b"\x1b[0m")] == [False] * 3
    assert "encoding='cp1250'" in legacy_warning("Tûz", None)[0]
    assert legacy_warning("Tűz", "cp1250") == ()


@pytest.mark.parametrize("name", ["hungarian", "hex", "idna", "\0"])
def test_an_unknown_code_page_is_refused(name):
    with pytest.raises(TrackerError, match="no such code page"):
        decoded(b"plain", name)


@pytest.mark.parametrize("name", ["utf-8", "UTF-16"])
def test_unicode_may_be_named_only_if_it_is_true(name):
    assert decoded("Tűz!".encode(name), name).text == "Tűz!"
    with pytest.raises(TrackerError, match="older code page"):
        decoded("Tűz!".encode("cp1250"), name)


def test_what_a_terminal_would_obey_becomes_spaces():
    assert strip_control_chars("Tűz\x1b]0;x\x07\x9b2J\r\n\u202e♪") == "Tűz ]0;x  2J   ♪"


def test_any_name_is_written_as_toml_that_reads_back():
    name = "".join(map(chr, range(0x180)))
    assert tomllib.loads(f"name = {quoted(name)}") == {"name": name}
