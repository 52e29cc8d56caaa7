from tests.ui.driving import editing
from tracker.engine.flatten import flatten_track
from tracker.song.order_text import format_track


def lead(user):
    return format_track(user.song.tunes[0].lead)


async def test_new_reference_and_clone_are_three_things():
    async with editing() as user:
        await user.type("=z f3 alt+d alt+c alt+n")
        assert lead(user) == ["|", "lead 1", "lead 1", "lead 2", "lead 3"]
        await user.type("up enter =x")
        assert [user.notes(f"lead {n}", 1) for n in (1, 2, 3)] == ["C-4", "D-4", "..."]


async def test_reorder_transpose_loop_rename_and_drop():
    async with editing() as user:
        await user.type("f3 alt+n alt+r =verse enter + + , down alt+l")
        assert lead(user) == ["verse +2", "|", "lead 1"]
        await user.type("alt+u =bass enter")
        await user.sees("none")
        await user.command("drop the unused")
        assert list(user.song.pattern_named) == ["bass 1", "verse"]
        await user.type("delete delete")
        assert lead(user) == []
        await user.type(":add_reference =verse enter")
        assert lead(user) == ["|", "verse"]


async def test_a_bad_name_keeps_the_dialog_open_with_the_reason():
    async with editing() as user:
        await user.type("alt+r '=bass 1' enter")
        await user.sees("Another pattern is named 'bass 1'")
        await user.type("=tune enter")
        assert lead(user) == ["|", "tune"]


async def test_split_and_join():
    async with editing() as user:
        await user.type("=zx :split_pattern")
        assert [len(each.rows) for each in user.song.patterns] == [2, 62, 64]
        await user.type("up :join_patterns")
        assert (lead(user), user.notes("lead 1", 3)) == (["|", "lead 1"], "C-4 D-4 ...")


async def test_drifting_loops_are_pointed_out_and_padded():
    async with editing() as user:
        await user.type("alt+z =48 enter")
        await user.sees("48 and 64 rows drift apart; see Pattern ▸ Pad the shorter loop")
        await user.type("f3")
        await user.sees("Pad the shorter loop adds empty rows")
        await user.type(":pad_loops")
        assert user.song.order_rows(user.song.tunes[0].lead)[-1] == 64
        await user.until(lambda: "they drift" not in user.screen)


async def test_finding_the_structure_shares_repeats_and_keeps_sound_and_comments():
    async with editing() as user:
        await user.type("=zxcvbnmqzcbqzcbq home '#' =first enter")
        await user.type("shift+pagedown ctrl+c escape down ctrl+v ctrl+v ctrl+v")
        before = user.song
        await user.command("structure")
        await user.finishes_work()
        after = user.song
        assert sum(len(each.rows) for each in after.patterns) < 128
        played = [flatten_track(song, song.tunes[0].lead) for song in (before, after)]
        assert played[0] == played[1]
        assert [remark.text for each in after.patterns for remark in each.remarks] == ["# first"]
        await user.type("ctrl+z")
        assert user.song is before
