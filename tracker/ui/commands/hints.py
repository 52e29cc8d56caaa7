"""Which keys the last line and F1 name in each part of the screen, the most useful first.

A hint is `command:words` or `command,command:words`, with `_` for a space in the words.
"""

from tracker.ui.keymap import Keymap
from tracker.ui.state.cursor import Focus

Hint = tuple[tuple[str, ...], str]

_LIST = "new:new remove:remove shift_up:move_up"
_PIANO = "octave_down,octave_up:octave previous_instrument,next_instrument:instrument"
_ENTRY = (
    "smaller_step,larger_step:edit_step clear:clear insert_row:insert_row"
    " delete_row:delete_row legato:legato comment_row:comment"
)
_TRACKS = "go_to_bar:go_to_bar mute,solo:mute,_solo"
HINTS = {
    Focus.PATTERNS: f"play_or_stop:play toggle_edit:jam other_track:track {_PIANO} {_ENTRY}"
    f" new_pattern:new_pattern repeat_pattern:repeat_pattern set_loop:loop_to_here {_TRACKS}"
    " move_bar_up,move_bar_down:a_bar play_row:play_a_row record:record"
    " zoom_out,zoom_in:zoom_the_roll",
    Focus.ORDERS: "new_pattern:new repeat_pattern:repeat raise_order,lower_order:transpose"
    " set_loop:loop remove_order:remove order_earlier,order_later:move open_pattern:open"
    f" select_next_order:select other_track:track {_TRACKS}",
    Focus.SOURCE: "previous_source_part,next_source_part:part hear_source_part:source/song"
    f" take_source_part:take zoom_out,zoom_in:zoom next_doubt:doubts other_track:track"
    f" select_bar_down:select play_or_stop:play {_TRACKS}",
    Focus.INSTRUMENT_LIST: f"next_part:edit {_LIST} octave_down,octave_up:octave",
    Focus.STEPS: "raise_step,lower_step:change edit_as_text:text loop_step:loop next_part:next"
    " delete_step:delete insert_step:double step_kind:fixed/noise",
    Focus.EFFECT_LIST: f"fire_listed:fire next_part:edit {_LIST}",
    Focus.EFFECT_ROWS: f"fire_listed:fire next_part:list loop_effect:loop {_PIANO} {_ENTRY}",
    Focus.TUNE_LIST: f"next_part:settings play_tune:play {_LIST}",
    Focus.SHEET: "decrease,increase:change type_setting:type play_tune:play next_part:list",
}
ROW_SELECTION = "copy:copy cut:cut paste:paste transpose_up,transpose_down:transpose"
ORDER_SELECTION = (
    "remove_order:remove repeat_pattern:repeat raise_order,lower_order:transpose"
    " order_earlier,order_later:move play_loop:loop"
)
_SELECTING = "select_down:select select_mode:select_by_arrows select_all:select_all"
_EVERYWHERE = {
    "Play": "play_tune:from_the_start play_loop:loop play_from_cursor:from_the_cursor stop:stop"
    " toggle_follow:follow fire_effect:fire_the_effect",
    "Views": "show_patterns:patterns show_orders:orders show_instruments:instruments"
    " show_effects:effects show_tunes:tunes show_source:source",
    "Song": "undo:undo redo:redo save:save open_file:open,_import export:export"
    " run_emulator:emulator quit_editor:quit",
}
_PARTS = {
    Focus.INSTRUMENT_LIST: "The list",
    Focus.EFFECT_LIST: "The list",
    Focus.TUNE_LIST: "The list",
    Focus.STEPS: "A sequence",
    Focus.SHEET: "The settings",
}


def parse(hints: str) -> list[Hint]:
    pairs = (hint.split(":") for hint in hints.split())
    return [(tuple(names.split(",")), words.replace("_", " ")) for names, words in pairs]


def help_sections(keymap: Keymap, view: Focus) -> dict[str, list[Hint]]:
    """A command of this view alone needs no hint to be listed: its title will do."""
    sections = {_PARTS.get(part, "Editing"): parse(HINTS[part]) for part in view}
    if view & Focus.ROWS:
        sections["Selection"] = parse(f"{_SELECTING} {ROW_SELECTION}")
    named = {name for hints in sections.values() for names, _ in hints for name in names}
    next(iter(sections.values())).extend(
        ((each.name,), each.title[0].lower() + each.title[1:])
        for each in keymap.commands.values()
        if each.where in view and not each.is_motion and each.name not in named
        if not keymap.key(each.name).startswith("alt+")
    )
    return sections | {title: parse(hints) for title, hints in _EVERYWHERE.items()}
