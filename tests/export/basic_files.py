"""BASIC programs as SAVE writes them."""

from tracker.export.media.basic_listing import listing_body
from tracker.export.media.cas import cas_file


def tokenised(*lines):
    listing = "".join(f"{10 * number} {line}\n" for number, line in enumerate(lines, 1))
    return listing_body(listing.encode(), "2.2")


def saved(*lines, code=b""):
    return cas_file(tokenised(*lines) + code, autostart=False)
