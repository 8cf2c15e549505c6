"""How the DOS of the three drives differs."""

from typing import NamedTuple

from c128basic.drives.bus import NO_DEVICE, READ_TIMEOUT, WRITE_TIMEOUT
from c128basic.drives.status import Status


class Model(NamedTuple):
    version: str  # the text of status 73
    longest_command: int
    buffers: int  # that open files share
    ram_size: int
    burst: bool  # loads through a command of its own, which sees only programs
    matches_after_star: bool
    second_drive: Status  # the answer to drive number 1
    super_side_sector: bool  # relative files have one more level of index
    refusal: int  # ST after writing to a channel that is not open


_TIMED_OUT = NO_DEVICE | READ_TIMEOUT | WRITE_TIMEOUT

CBM_1541 = Model(
    version="CBM DOS V2.6 1541",
    longest_command=41,
    buffers=4,
    ram_size=0x800,
    burst=False,
    matches_after_star=False,
    second_drive=Status.DRIVE_NOT_READY,
    super_side_sector=False,
    refusal=NO_DEVICE,
)
CBM_1571 = CBM_1541._replace(version="CBM DOS V3.0 1571", burst=True, refusal=_TIMED_OUT)
CBM_1581 = CBM_1571._replace(
    version="COPYRIGHT CBM DOS V10 1581",
    buffers=9,
    ram_size=0x2000,
    matches_after_star=True,
    second_drive=Status.UNKNOWN_COMMAND,
    super_side_sector=True,
)
