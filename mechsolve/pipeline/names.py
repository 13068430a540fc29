"""One spelling for a file's name. macOS may store é as e and an accent, where others store é."""

import unicodedata
from pathlib import Path


def composed(name: str | Path) -> str:
    return unicodedata.normalize("NFC", str(name))


def caseless(name: str | Path) -> str:
    """The same for two names that some file systems take for one."""
    return composed(name).casefold()
