"""The desktop's clipboard, for terminals that do not pass text on to it, such as Terminal.app."""

import os


def copy(text: str) -> bool:
    """Whether the clipboard now holds the text. If not, only the terminal can take it."""
    import pyperclip

    if "SSH_CONNECTION" in os.environ:  # it would be the far computer's clipboard
        return False
    try:
        pyperclip.copy(text)
        return bool(pyperclip.paste().split() == text.split())  # it reports no tool's failure
    except (pyperclip.PyperclipException, OSError, UnicodeError):
        return False
