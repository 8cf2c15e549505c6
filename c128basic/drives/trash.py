"""Where a folder keeps what the DOS would have destroyed."""

import os
from pathlib import Path

from c128basic.drives.status import DosError, Status
from c128basic.files import atomic_write

TRASH_FOLDER = ".c128basic-trash"

# For one run, so that an endless program cannot fill the host's disk.
MOST_FILES = 10_000
MOST_BYTES = 256 * 1024 * 1024


class Trash:
    def __init__(self, folder: Path) -> None:
        self._path = folder / TRASH_FOLDER
        self._versions: dict[str, int] = {}
        self._files = 0
        self._bytes = 0

    def move(self, file: Path) -> None:
        file.rename(self._place_for(file))

    def copy(self, file: Path, contents: bytes) -> None:
        """For a file that is about to be replaced, and must never be missing."""
        with atomic_write(self._place_for(file)) as stream:
            stream.write(contents)

    def _place_for(self, file: Path) -> Path:
        """scores.seq, then scores~2.seq, and so on."""
        if self._files >= MOST_FILES or self._bytes >= MOST_BYTES:
            raise DosError(Status.DISK_FULL)
        if self._path.is_symlink():
            raise DosError(Status.WRITE_PROTECT_ON)
        self._path.mkdir(exist_ok=True)
        self._files += 1
        self._bytes += file.lstat().st_size
        while True:
            version = self._versions[file.name] = self._versions.get(file.name, 0) + 1
            place = self._path / (
                f"{file.stem}~{version}{file.suffix}" if version > 1 else file.name
            )
            if not os.path.lexists(place):
                return place
