"""The serial bus: which devices are connected."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from c128basic.drives.peripheral import Peripheral
from c128basic.errors import InputError

PRINTER_UNIT = 4
DRIVE_UNITS = range(8, 12)


class Bus:
    """The DOS is imported when it is needed, since most runs never use their folder."""

    def __init__(self, drives: Mapping[int, Path], printer: Path | None) -> None:
        self.origin: Path | None = None  # the running program's file, which a save should resemble
        self._unused_folders: dict[int, Path] = {}
        self._devices: dict[int, Peripheral] = {}
        for unit, path in drives.items():
            self.mount(unit, Path(path))
        if printer:
            from c128basic.drives.printer import Printer

            self._devices[PRINTER_UNIT] = Printer(Path(printer))

    def mount(self, unit: int, path: Path) -> None:
        if unit not in DRIVE_UNITS:
            raise InputError(f"{path}: a drive's unit is 8, 9, 10 or 11, not {unit}")
        drive = None if path.is_dir() else _drive(path)
        self._unused_folders.pop(unit, None)
        if old := self._devices.pop(unit, None):
            old.shut_down()
        if drive:
            self._devices[unit] = drive
        else:
            self._unused_folders[unit] = path.absolute()

    def device(self, unit: int) -> Peripheral | None:
        if (folder := self._unused_folders.pop(unit, None)) and folder.is_dir():
            self._devices[unit] = _drive(folder, self.origin)
        return self._devices.get(unit)

    def shut_down(self) -> None:
        with ExitStack() as devices:  # one that fails does not stop the others
            for device in self._devices.values():
                devices.callback(device.shut_down)


def _drive(path: Path, origin: Path | None = None) -> Peripheral:
    from c128basic.drives.dos import Drive
    from c128basic.drives.mounting import open_volume

    return Drive(open_volume(path, origin))
