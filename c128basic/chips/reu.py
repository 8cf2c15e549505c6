"""The RAM expansion unit (1700, 1764 and 1750) and its DMA controller."""

from c128basic.chips.memory import Memory
from c128basic.chips.mmu import RAM_SETUP, SECOND_BANK, SYSTEM
from c128basic.clock import Clock
from c128basic.errors import InputError

REU_START, REU_END = 0xDF00, 0xE000
SIZES_KB = (128, 256, 512)

# Registers. Addresses and the length have the low byte first.
STATUS, COMMAND, ADDRESS, EXPANSION_ADDRESS, EXPANSION_BANK, LENGTH = 0, 1, 2, 4, 6, 7
_INTERRUPT_MASK, _ADDRESS_CONTROL = 9, 10

# Bits of COMMAND.
STASH, FETCH, SWAP, VERIFY = range(4)
AT_ONCE, _RELOAD, EXECUTE = 0x10, 0x20, 0x80

_LARGE_CHIPS, _DIFFERENT, _FINISHED = 0x10, 0x20, 0x40  # bits of STATUS
_FIX_EXPANSION_ADDRESS, _FIX_ADDRESS = 0x40, 0x80
_UNUSED_BITS = {EXPANSION_BANK: 0xF8, _INTERRUPT_MASK: 0x1F, _ADDRESS_CONTROL: 0x3F}


class Reu:
    """A device at $DF00. A transfer starts at once, or else with the next write to $FF00."""

    def __init__(self, clock: Clock, memory: Memory, kilobytes: int) -> None:
        if kilobytes not in SIZES_KB:
            sizes = ", ".join(map(str, SIZES_KB))
            raise InputError(f"a RAM expansion has one of {sizes} kilobytes, not {kilobytes}")
        self.ram = bytearray(kilobytes * 1024)
        self._clock = clock
        self._memory = memory
        self._registers = bytearray([0, AT_ONCE, 0, 0, 0, 0, 0, 0xFF, 0xFF, 0, 0])
        self._written = self._registers.copy()  # what a reload brings back
        if kilobytes > SIZES_KB[0]:
            self._registers[STATUS] = _LARGE_CHIPS
        memory.attach(REU_START, REU_END, self)

    def peek(self, address: int) -> int:
        register = address & 0x1F
        if register >= len(self._registers):
            return 0xFF
        return self._registers[register] | _UNUSED_BITS.get(register, 0)

    def read(self, address: int) -> int:
        value = self.peek(address)
        if address & 0x1F == STATUS:
            self._registers[STATUS] &= _LARGE_CHIPS
        return value

    def write(self, address: int, value: int) -> None:
        register = address & 0x1F
        if STATUS < register < len(self._registers):
            self._registers[register] = self._written[register] = value
        if register == COMMAND and value & AT_ONCE:
            self.trigger(SYSTEM)

    def trigger(self, configuration: int) -> None:
        """Do the transfer that is waiting, if any. It uses the VIC's bank of RAM."""
        registers = self._registers
        command = registers[COMMAND]
        if not command & EXECUTE:
            return
        bank = self._memory.mmu.registers[RAM_SETUP] & SECOND_BANK
        near = int.from_bytes(registers[ADDRESS:EXPANSION_ADDRESS], "little")
        far = int.from_bytes(registers[EXPANSION_ADDRESS:LENGTH], "little")
        length = int.from_bytes(registers[LENGTH:_INTERRUPT_MASK], "little") or 0x10000
        near_step = not registers[_ADDRESS_CONTROL] & _FIX_ADDRESS
        far_step = not registers[_ADDRESS_CONTROL] & _FIX_EXPANSION_ADDRESS
        registers[COMMAND] = command & ~EXECUTE | AT_ONCE
        view, ram, kind = self._memory.view(configuration & 0x3F | bank), self.ram, command & 3
        left, same = length, True
        while left and same:
            kept = ram[far % len(ram)]
            if kind in (STASH, SWAP):
                ram[far % len(ram)] = view.read(near)
            # The controller does not answer itself, which would start transfer upon transfer.
            if kind in (FETCH, SWAP) and not view.shows(near, self):
                view.write(near, kept)
            same = kind != VERIFY or view.read(near) == kept
            near, far, left = near + near_step & 0xFFFF, far + far_step & 0xFFFFFF, left - 1
        registers[STATUS] |= (0 if left else _FINISHED) | (0 if same else _DIFFERENT)
        after = (max(left, 1) << 40 | far << 16 | near).to_bytes(7, "little")
        reloaded = self._written[ADDRESS:_INTERRUPT_MASK]
        registers[ADDRESS:_INTERRUPT_MASK] = reloaded if command & _RELOAD else after
        self._clock.spend((length - left) * (2 if kind == SWAP else 1))


def fitted(memory: Memory) -> Reu | None:
    device = memory.devices.get(REU_START >> 8)
    return device if isinstance(device, Reu) else None
