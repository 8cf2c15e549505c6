"""Where the bundled `roms` and `examples` folders are."""

from pathlib import Path


def bundled(folder: str) -> Path:
    """A wheel has them inside the package, a checkout beside it."""
    package = Path(__file__).parent
    inside = package / folder
    return inside if inside.is_dir() else package.parent / folder
