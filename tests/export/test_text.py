import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracker.export.media.tvc_text import checked_name, name_from, screen_codes, screen_text
from tracker.system.errors import TrackerError


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_hungarian_letters_keep_their_accents(form):
    text = unicodedata.normalize(form, "ÁÉÍÓÖŐÚÜŰáéíóöőúüű")
    assert list(screen_codes(screen_text(text))) == [*range(128, 137), *range(144, 153)]


def test_other_letters_lose_theirs():
    assert screen_text(" Dvořák\r\n\tà Århus\x07 ") == "Dvorák a Arhus?"


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters()))
def test_text_never_becomes_a_control_code(text):
    letters = {*range(32, 127), *range(128, 137), *range(144, 153)}
    assert set(screen_codes(screen_text(text))) <= letters


@pytest.mark.parametrize(
    ("stem", "name"),
    [("run", "RUN"), ("Tűz.v2 final", "TUZ_V2_F"), ("曲", "MUSIC")],
)
def test_names_from_files(stem, name):
    assert name_from(stem, 8) == name


def test_a_chosen_name_is_put_in_upper_case():
    assert checked_name("level-1", 8) == "LEVEL-1"


@pytest.mark.parametrize("name", ["", "ninechars", "a b", "a.b", 'a"', "tűz"])
def test_a_chosen_name_is_never_altered_otherwise(name):
    with pytest.raises(TrackerError, match="use 1 to 8 of A-Z"):
        checked_name(name, 8)
