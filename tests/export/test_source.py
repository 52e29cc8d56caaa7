import pytest

from tracker.export.z80.asm_text import comment_text, select
from tracker.system.errors import TrackerError

NESTED = "a\n IF X ; why\nb\n IF Y\nc\n ELSE\nd\n ENDIF\n ELSE\ne\n ENDIF\nf\n"


@pytest.mark.parametrize(
    ("x", "y", "kept"), [(True, True, "abcf"), (True, False, "abdf"), (False, False, "aef")]
)
def test_select_resolves_nested_conditions(x, y, kept):
    assert select(NESTED, {"X": x, "Y": y}).splitlines() == list(kept)


@pytest.mark.parametrize(
    ("source", "message"),
    [(NESTED, "line 4: unknown switch 'Y'"), (" ENDIF", "without IF"), (" IF X", "no ENDIF")],
)
def test_select_refuses_broken_conditions(source, message):
    with pytest.raises(TrackerError, match=message):
        select(source, {"X": False})


@pytest.mark.parametrize(
    ("text", "comment"),
    [
        ("Árvíztűrő \u2013 Straße", "Arvizturo - Strasse"),
        ('a\r\n\tHALT\u2028"b";\\', "a HALT `b`,/"),
        ("\x1a曲", "??"),
    ],
)
def test_comment_text(text, comment):
    assert comment_text(text) == comment
