"""Which export options and file names go together."""

from pathlib import Path

from tracker.export.export_options import DEFAULTS, FORMATS, OPTIONS, ExportOptions, Format, Player
from tracker.export.media.cas import LOAD_ADDRESS
from tracker.song.model import Song
from tracker.song.validation import check_tune_number
from tracker.system.errors import TrackerError, option
from tracker.system.files import is_same_file, is_stream
from tracker.system.outputs import check_ending, refuse_song


def format_of(path: Path, options: ExportOptions) -> Format:
    if options.format:
        return options.format
    ending = path.suffix.lower()
    # A name cannot choose the tape: most people who ask for a .wav want to listen to it.
    named = [kind for kind in Format if kind is not Format.TAPE]
    for kind in named:
        if ending in FORMATS[kind].endings:
            return kind
    if ending == Format.TAPE.suffix:
        raise TrackerError(
            f"{path}: add {option('format', 'tape')} for a WAV that the TVC loads,"
            " or render the song for one to listen to"
        )
    refuse_song(path)
    endings = ", ".join(kind.suffix for kind in named)
    raise TrackerError(f"{path}: end the name in {endings}, or give {option('format')}")


def player_of(kind: Format, options: ExportOptions) -> Player | None:
    if options.player:
        return options.player
    if options.game or options.high or options.sound:
        return Player.BASIC if OPTIONS["with"].applies_to(kind) else None
    return Player.STANDALONE if kind.runnable else None


def check_paths(paths: list[Path], kind: Format, options: ExportOptions) -> None:
    """Fail before the long work on what could not be written. The main file comes first."""
    for path in paths:
        refuse_song(path)
        if options.game and is_same_file(path, options.game):
            raise TrackerError(f"{path}: this is the BASIC program; choose another output")
    check_ending(paths[0], FORMATS[kind].content, FORMATS[kind].endings)
    if options.symbols:
        check_ending(options.symbols, "a list of labels", (".sym", ".asm", ".h"))
    if is_stream(paths[0]) and len(paths) > 1 + bool(options.symbols):
        raise TrackerError(f"{paths[0]}: this export has several files, so it needs a file's name")


def _check_system_memory(options: ExportOptions) -> None:
    """A game shows that it has left the system by naming its own ports."""
    own_ports = [name for name in ("port_copies", "colours") if getattr(options, name) is not None]
    if len(own_ports) > 1:
        raise TrackerError(f"give {option('port_copies')} or {option('colours')}, not both")
    if own_ports and options.player:
        raise TrackerError(f"{option(own_ports[0])} is for music without a player")
    for name in () if own_ports or options.player else ("org", "data", "ram"):
        if (address := getattr(options, name)) is not None and address < LOAD_ADDRESS:
            raise TrackerError(
                f"{option(name)} ${address:04X} lies in the system's memory: its stack, its"
                f" variables and BASIC's end at ${LOAD_ADDRESS - 1:04X}. Choose a higher address;"
                f" or, for a game that has left the system, add {option('colours')} or"
                f" {option('port_copies')}"
            )


def check_options(song: Song, kind: Format, options: ExportOptions) -> None:
    check_tune_number(song, options.tune or 0)
    for each in OPTIONS.values():
        given = getattr(options, each.field) != getattr(DEFAULTS, each.field)
        if given and not each.applies_to(kind):
            raise TrackerError(
                f"{option(each.name)} does not apply to {FORMATS[kind].content};"
                f" it is for {', '.join(each.formats)}"
            )
    if options.player and (options.data, options.ram) != (None, None):
        raise TrackerError(
            f"{option('data')} and {option('ram')} are for music without a player; a player keeps"
            f" driver, data and variables together, at {option('org')} if you give it"
        )
    _check_system_memory(options)
    for name, given in (("prefix", options.prefix != DEFAULTS.prefix), ("split", options.split)):
        if given and options.player:
            raise TrackerError(f"{option(name)} is for music without a player")
    if options.split and options.data is None:
        raise TrackerError(f"{option('split')} needs {option('data')}: where each tune is loaded")
    if options.player is Player.STANDALONE and options.controls:
        raise TrackerError(
            f"the stand-alone player uses no controls; add {option('player', 'game')} to try them,"
            f" or {option('player', 'basic')}"
        )
    for name, given in (("with", options.game), ("high", options.high), ("sound", options.sound)):
        if given and options.player is not Player.BASIC:
            raise TrackerError(f"{option(name)} is for {option('player', 'basic')}")
    if options.high and options.org is not None:
        raise TrackerError(f"{option('high')} chooses the addresses, so leave {option('org')} out")
