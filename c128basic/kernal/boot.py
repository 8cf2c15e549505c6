"""Start a disk by its boot sector: track 1, sector 0, if that begins with CBM."""

from contextlib import suppress

from c128basic.chips.memory import Memory
from c128basic.clock import Waiting
from c128basic.drives.peripheral import COMMAND_CHANNEL
from c128basic.errors import BasicError
from c128basic.kernal.channels import Channels

_BUFFER = 0x0B00
_COMMAND_FILE, _DATA_FILE = 0, 13
_SECTORS = 21  # to a track, whatever the drive
_TITLE = 7  # after CBM, and the address, bank and number of further blocks


def boot_disk(channels: Channels, memory: Memory, unit: int) -> Waiting[int | None]:
    """Load what the boot sector asks for, and give the address of its code, for bank 15."""
    channels.close_device(unit)
    try:
        yield from channels.open(_COMMAND_FILE, unit, COMMAND_CHANNEL, b"I")
        yield from channels.open(_DATA_FILE, unit, _DATA_FILE, b"#")
        sector = _read_block(channels, 0)
        memory.ram0[_BUFFER : _BUFFER + len(sector)] = sector
        if not sector.startswith(b"CBM"):
            return None
        title, name, *_ = (sector[_TITLE:] + b"\0").split(b"\0", 2)
        channels.write(b"\rBOOTING %b...\r" % title)
        address, bank, count = sector[3] | sector[4] << 8, sector[5], sector[6]
        blocks = b"".join(_read_block(channels, number + 1) for number in range(count))
        for place, byte in enumerate(blocks, address):
            memory.write(place & 0xFFFF, byte, bank & 15)
    finally:
        _reset_drive(channels)
    if name:
        with suppress(BasicError):  # the ROM calls the code in any case
            yield from channels.load(unit, b"0:" + name, None, 0)
    return _BUFFER + _TITLE + len(title) + len(name) + 2


def _read_block(channels: Channels, number: int) -> bytes:
    track, sector = divmod(number, _SECTORS)
    channels.output_to(_COMMAND_FILE)
    channels.write(b"U1:%d 0 %d %d" % (_DATA_FILE, track + 1, sector))
    channels.reset()
    channels.input_from(_DATA_FILE)
    block = bytes(channels.get_directly() for _ in range(256))
    channels.reset()
    return block


def _reset_drive(channels: Channels) -> None:
    channels.close(_DATA_FILE)
    with suppress(BasicError):
        channels.output_to(_COMMAND_FILE)
        channels.write(b"UI")
    channels.reset()
    channels.close(_COMMAND_FILE, keep_drive_files=True)
