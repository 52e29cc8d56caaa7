"""The one table of import options."""

import pytest

from tracker.importers.options import (
    OPTIONS,
    ImportOptions,
    ReadOptions,
    option_pairs,
    split_options,
)
from tracker.system.errors import TrackerError


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("start", " 1:30,5 ", 90.5),
        ("speed", "4,5", 4.5),
        ("transpose", "-12", -12),
        ("fill", "No", False),
        ("lead", "3", 3),
        ("lead", "Flute 2", "Flute 2"),
    ],
)
def test_typed_text_is_read(name, text, value):
    assert OPTIONS[name].kind.read(text, name) == value


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"grid": 49}, "grid must be a whole number from 1 to 48, not 49"),
        ({"grid": 2.5}, "whole number"),
        ({"grid": True}, "whole number"),
        ({"speed": float("nan")}, "a number from 1 to 99"),
        ({"start": -1}, "must be seconds"),
        ({"fill": "perhaps"}, "yes or no"),
        ({"lead": 0}, "from 1"),
        ({"seconds": 0}, "above 0"),
        ({"grid": 4, "speed": 6}, "not both"),
        ({"transpse": 1}, "Did you mean 'transpose'"),
    ],
)
def test_a_bad_value_is_refused_by_name_and_range_with_no_flag(values, message):
    with pytest.raises(TrackerError, match=message) as refusal:
        split_options(values)
    assert "--" not in str(refusal.value)


def test_options_come_back_from_their_text():
    read = ReadOptions(subtune=2, rate=50.125, ntsc=True, encoding="cp1250")
    choices = ImportOptions("vocal", 2, fill=False, speed=6.0536, start=100.0, transpose=-3)
    assert split_options(dict(option_pairs(read, choices))) == (read, choices)
    assert option_pairs(ReadOptions(), ImportOptions()) == ()
