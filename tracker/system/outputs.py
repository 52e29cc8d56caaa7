"""Writing a command's results without destroying anything else.

Our own earlier output is replaced. Any other file in the way is first kept under a backup name.
A song is replaced only by a song, and a name's ending must match the format.
"""

import filecmp
import os
import re
import shutil
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from tracker.system.errors import TrackerError
from tracker.system.files import Draft, atomic_output, is_stream, open_draft, wrap_os_errors
from tracker.system.own_files import claim_file, is_own_file, register_folder
from tracker.system.text import decoded

SONG_ENDING = ".tvcsong"
_FORMATS = {
    "a song": SONG_ENDING,
    "WAV audio": ".wav",
    "Ogg audio": ".ogg",
    "MP3 audio": ".mp3",
    "FLAC audio": ".flac",
    "another audio or video format": ".aac .aif .aiff .au .m4a .mp2 .mp4 .oga .opus .webm .wma",
    "a TVC program": ".cas",
    "a disk image": ".dsk",
    "a tape image": ".tap .ttp .tzx",
    "raw bytes": ".bin",
    "assembly": ".asm",
    "C source": ".c",
    "a C header": ".h",
    "a list of labels": ".sym",
    "BASIC": ".bas",
    "MIDI": ".mid .midi .kar .rmi",
    "a SID tune": ".sid",
    "a chip tune": ".vgm .vgz .ym .ay",
    "a tracker module": ".mod .it .s3m .xm",
    "an archive, a picture or a document": ".zip .gif .jpg .png .pdf",
}
_FORMAT_OF = {ending: name for name, endings in _FORMATS.items() for ending in endings.split()}
_SONG_LINES = (r"""["']?format["']?\s*=\s*\d""", r"\[\[\s*(?:tune|instrument|pattern|effect)\s*]]")
_SEARCHED_BYTES = 1 << 18
_LOCKS = 256


def check_ending(path: Path, content: str, endings: Sequence[str], only: bool = False) -> None:
    """Refuse an ending that belongs to another format or, with `only`, any other at all."""
    ending = path.suffix.lower()
    if ending not in endings and (ending in _FORMAT_OF or (only and ending)):
        owner = _FORMAT_OF.get(ending, "a format that TVC Tracker does not write")
        *others, last = endings
        choice = f"{', '.join(others)} or {last}" if others else last
        raise TrackerError(
            f"{path}: {ending} is for {owner}, and this is {content}; end the name in {choice}"
        )


def holds_song(path: Path) -> bool:
    """Whether the file is a song under any name, even one that has a mistake in it."""
    with suppress(OSError):
        if is_stream(path) or not path.is_file():
            return False
        if Path(os.path.realpath(path)).suffix.lower() == SONG_ENDING:
            return True
        with path.open("rb") as file:
            start = file.read(_SEARCHED_BYTES)
        if b"[[" in start.replace(b"\0", b""):
            text = decoded(start).text
            return all(re.search(rf"(?m)^[ \t]*{sign}", text) for sign in _SONG_LINES)
    return False


def refuse_song(path: Path) -> None:
    """For output that is not a song. Call it before long work, too, to fail early."""
    if holds_song(path):
        raise TrackerError(f"{path}: this is a song, and only a song may replace it")
    if path.suffix.lower() == SONG_ENDING:
        raise TrackerError(f"{path}: {SONG_ENDING} is for a song; choose another ending")


def write_outputs(
    contents: Sequence[tuple[Path, bytes]], updated: Collection[Path] = ()
) -> tuple[str, ...]:
    """Write all of the files or none, and return a warning for each backup made.

    `updated` names those whose new content includes the old, as a disk image's does.
    """
    files = [path for path, _ in contents if not is_stream(path)]
    targets = [os.path.normcase(os.path.realpath(path)) for path in files]
    for path, target in zip(files, targets, strict=True):
        refuse_song(path)
        if targets.count(target) > 1:
            raise TrackerError(f"{path}: two of the export's files would have this name")
    with ExitStack() as stack:
        drafts = []
        for path, data in contents:
            drafts.append(stack.enter_context(open_draft(path)))
            drafts[-1].file.write(data)
        return _publish(drafts, updated)


@contextmanager
def output_file(
    path: Path, warnings: list[str], song: bool = False, claim: bool = True
) -> Iterator[BinaryIO]:
    """One file to write bit by bit, or a `song`. A backup's warning is added to `warnings`.

    Without `claim` it is not registered as our output, so later output backs it up first.
    """
    if not song:
        refuse_song(path)
    with open_draft(path) as draft:
        yield draft.file
        warnings += _publish([draft], claim=claim)


@contextmanager
def file_lock(path: Path, wanted: bool = True) -> Iterator[None]:
    """For reading a file and writing it back changed, so that `make -j` loses no change."""
    with ExitStack() as held:
        if wanted:
            from filelock import FileLock

            # Files share a few locks, since a lock's file can never be removed safely.
            number = zlib.crc32(os.fsencode(os.path.normcase(os.path.realpath(path)))) % _LOCKS
            with suppress(OSError, NotImplementedError):  # a read-only home must not stop a build
                held.enter_context(FileLock(register_folder().with_name("locks") / str(number)))
        yield


def _publish(
    drafts: Sequence[Draft], updated: Collection[Path] = (), claim: bool = True
) -> tuple[str, ...]:
    warnings = []
    for draft in drafts:
        draft.finish()
    for draft in drafts:
        # An updated file stays partly the user's, so it is neither claimed nor backed up.
        if draft.temporary and draft.path not in updated:
            with wrap_os_errors(draft.path, "keep a backup of it"):
                if _needs_backup(draft.target, draft.temporary):
                    warnings.append(
                        f"{draft.path} was edited, or not written by TVC Tracker;"
                        f" it is kept as {_back_up(draft.target).name}"
                    )
                if claim:  # first, or a parallel build would back it up as the user's
                    claim_file(draft.temporary)
    for draft in drafts:
        draft.publish()
    return tuple(warnings)


def _needs_backup(old: Path, new: Path) -> bool:
    if not old.exists() or not old.stat().st_size:
        return False
    return not (is_own_file(old) or filecmp.cmp(old, new, shallow=False))


def _back_up(path: Path) -> Path:
    """Copy it to NAME.bak, or NAME.2.bak and so on: an earlier backup is never replaced."""
    for number in count(1):
        backup = path.with_name(f"{path.name}{f'.{number}' * (number > 1)}.bak")
        try:
            backup.touch(exist_ok=False)
            break
        except FileExistsError:
            if backup.is_file() and filecmp.cmp(path, backup, shallow=False):
                return backup
    try:
        with atomic_output(backup) as file, path.open("rb") as original:
            shutil.copyfileobj(original, file)
    except BaseException:
        backup.unlink()
        raise
    with suppress(OSError):
        shutil.copystat(path, backup)
    return backup
