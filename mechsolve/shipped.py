"""The folders that come with the package."""

from pathlib import Path


def shipped(folder: str) -> Path:
    """`templates` or `problems`: inside an installed package, or beside it in a checkout."""
    package = Path(__file__).resolve().parent
    installed = package / "data" / folder
    return installed if installed.is_dir() else package.parent / folder
