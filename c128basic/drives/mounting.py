"""From a host path to a disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from c128basic.drives.geometry import geometry_of_size
from c128basic.drives.status import DosError
from c128basic.drives.volume import Volume
from c128basic.errors import InputError, Unsupported


def open_volume(path: Path, origin: Path | None = None) -> Volume:
    """A folder, or an image whose size and directory are sound."""
    if path.is_dir():
        from c128basic.drives.folder import Folder

        return Folder(path, origin)
    if not path.is_file():
        raise InputError(f"{path}: there is no such folder or disk image")
    from c128basic.drives.image import ImageFile

    with reported(path):
        image = ImageFile(path)
    with reported(path, "the directory is damaged"):
        image.entries()
    return image


def is_image(path: Path) -> bool:
    """Whether a file has the size of an image, and is not a listing that happens to."""
    if not path.is_file() or not geometry_of_size(path.stat().st_size):
        return False
    data = path.read_bytes()
    return b"\0" in data and not data.startswith((b"\xff\xfe", b"\xfe\xff"))


@contextmanager
def reported(path: Path | str, subject: str = "") -> Iterator[None]:
    """Turn the DOS's errors into ones for the command line."""
    try:
        yield
    except DosError as error:
        raise InputError(": ".join(filter(None, (str(path), subject, str(error))))) from None
    except Unsupported as error:  # a folder's listing has a fault, and the message names it
        raise InputError(str(error)) from None
