"""The memory management unit: which RAM, ROM or chip an address reaches."""

from collections.abc import Callable
from enum import Enum

MMU_START, MMU_END = 0xD500, 0xD600
# In every configuration: that configuration, then four places that each load a prepared one.
ALWAYS_START, ALWAYS_END = 0xFF00, 0xFF05

SYSTEM = 0  # the configuration of bank 15
BANK_CONFIGURATIONS = bytes.fromhex("3f 7f bf ff 16 56 96 d6 2a 6a aa ea 06 0a 01 00")

# Registers. 1 to 4 are the prepared configurations.
MODE, RAM_SETUP, ZERO_PAGE, STACK_PAGE, VERSION = 5, 6, 7, 9, 11
SECOND_BANK = 0x40  # of a configuration for the processor; of RAM_SETUP for the VIC and for DMA

_NO_IO, _RAM_AT_4000 = 0x01, 0x02
_SHARE_BOTTOM, _SHARE_TOP = 0x04, 0x08
_SHARED_PAGES = (4, 16, 32, 64)
_C64_MODE, _8502_RUNS, _KEY_40_COLUMNS = 0x40, 0x01, 0x80
_POWER_ON = bytes([0, 0x3F, 0x7F, 0x01, 0x41, 0x37, 0x04, 0, 0xF0, 1, 0xF0, 0x20])


class Area(Enum):
    RAM = "RAM"
    ROM = "ROM"
    CHARACTERS = "the character ROM"
    IO = "the I/O area"
    EMPTY = "an empty ROM socket"


def area(configuration: int, page: int) -> Area:
    """What a page shows to a read. A write goes to RAM anywhere but in the I/O area."""
    if page < 0x40:
        return Area.RAM
    if page < 0x80:
        return Area.RAM if configuration & _RAM_AT_4000 else Area.ROM
    choice = configuration >> (2 if page < 0xC0 else 4) & 3
    if page >> 4 == 0xD:
        if not configuration & _NO_IO:
            return Area.IO
        if choice == 0:
            return Area.CHARACTERS
    return (Area.ROM, Area.EMPTY, Area.EMPTY, Area.RAM)[choice]


class Mmu:
    """A device at $D500. The configuration register itself belongs to whoever is addressing."""

    def __init__(self, on_remap: Callable[[], None]) -> None:
        self.registers = bytearray(_POWER_ON)
        self._on_remap = on_remap
        self._next_bank = {ZERO_PAGE: 0, STACK_PAGE: 0}  # takes effect with the page

    def reset(self) -> None:
        key = self.registers[MODE] & _KEY_40_COLUMNS
        self.registers[:] = _POWER_ON
        self.registers[MODE] |= key
        self._on_remap()

    def set_display_key(self, columns: int) -> None:
        """The 40/80 DISPLAY key, which stays down for 80."""
        self.registers[MODE] = _POWER_ON[MODE] | (_KEY_40_COLUMNS if columns == 40 else 0)

    @property
    def left_128_mode(self) -> bool:
        """Whether a program has asked for the C64's memory map or for the Z80."""
        return self.registers[MODE] & (_C64_MODE | _8502_RUNS) != _8502_RUNS

    def locate(self, configuration: int, page: int) -> tuple[int, int]:
        """The RAM bank and page. Pages 0 and 1 can change places with any others."""
        bank = self._unless_shared(bool(configuration & SECOND_BANK), page)
        for home, register in enumerate((ZERO_PAGE, STACK_PAGE)):
            moved_to = self.registers[register]
            moved_bank = self._unless_shared(self.registers[register + 1] & 1, home)
            if page == home:
                return moved_bank, moved_to
            if page == moved_to and bank == moved_bank:
                return bank, home
        return bank, page

    def _unless_shared(self, bank: int, page: int) -> int:
        setup = self.registers[RAM_SETUP]
        size = _SHARED_PAGES[setup & 3]
        shared = setup & _SHARE_BOTTOM and page < size or setup & _SHARE_TOP and page >= 256 - size
        return 0 if shared else bank

    def peek(self, address: int) -> int:
        register = address & 0xFF
        return self.registers[register] if register <= VERSION else 0xFF

    read = peek

    def write(self, address: int, value: int) -> None:
        register, registers = address & 0xFF, self.registers
        if register < MODE:
            registers[register] = value
        elif register == MODE:
            switches = _C64_MODE | _8502_RUNS
            registers[MODE] = registers[MODE] & ~switches | value & switches
        elif register - 1 in self._next_bank:
            self._next_bank[register - 1] = value
        elif register < VERSION:
            before = bytes(registers)
            registers[register] = value
            if register != RAM_SETUP:
                registers[register + 1] = self._next_bank[register] | 0xF0
            if registers != before:
                self._on_remap()
