"""The tunes of a file that holds several, and the choice among them."""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.system.errors import TrackerError, option


class Subtunes(NamedTuple):
    names: Sequence[str] = ("",)  # empty where the format has none
    default: int = 1

    def chosen(self, wanted: int | None, warnings: list[str]) -> int:
        count = len(self.names)
        if wanted is None and count > 1:
            warnings.append(
                f"this is subtune {self.default} of {count}; {option('subtune')} picks another"
            )
        if wanted is not None and not 1 <= wanted <= count:
            raise TrackerError(f"there is no subtune {wanted}; the file has 1 to {count}")
        return wanted or self.default
