"""The two banks of RAM, and what each BANK number shows of them."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

COMMON_END = 0x0400
IO_START, IO_END = 0xD000, 0xE000


class Device(Protocol):
    """A chip in the I/O area. It gets whole addresses."""

    def peek(self, address: int) -> int:
        """The value, without the effects that reading has."""

    def read(self, address: int) -> int: ...

    def write(self, address: int, value: int) -> None: ...


class Mirror(NamedTuple):
    """RAM that stands for state which some part keeps in a handier form."""

    start: int
    end: int
    publish: Callable[[], None] | None  # before any access: bring the RAM up to date
    absorb: Callable[[int], None] | None  # after a write, with its address: take it over


class Memory:
    """Parts use `ram0` and `ram1` directly; a program's own accesses go through the methods."""

    def __init__(self) -> None:
        self.ram0 = bytearray(0x10000)
        self.ram1 = bytearray(0x10000)
        self.chargen = bytes(0x1000)
        self._devices: dict[int, Device] = {}
        self._mirrors: tuple[list[Mirror], list[Mirror]] = ([], [])

    def attach(self, start: int, end: int, device: Device) -> None:
        """Give a device whole pages of the I/O area."""
        self._devices.update(dict.fromkeys(range(start >> 8, end >> 8), device))

    def add_mirror(self, ram_bank: int, mirror: Mirror) -> None:
        self._mirrors[ram_bank].append(mirror)

    def word(self, address: int) -> int:
        return self.ram0[address] | self.ram0[address + 1] << 8

    def set_word(self, address: int, value: int) -> None:
        self.ram0[address : address + 2] = (value & 0xFFFF).to_bytes(2, "little")

    def peek(self, address: int, bank: int) -> int:
        """What `read` would give, without its effects."""
        device = self._device(address, bank)
        return device.peek(address) if device else self._ram(address, bank)[address]

    def read(self, address: int, bank: int) -> int:
        device = self._device(address, bank)
        return device.read(address) if device else self._ram(address, bank)[address]

    def write(self, address: int, value: int, bank: int) -> None:
        if device := self._device(address, bank):
            device.write(address, value)
            return
        ram = self._ram(address, bank)
        ram[address] = value
        for mirror in self._mirrors[ram is self.ram1]:
            if mirror.absorb and mirror.start <= address < mirror.end:
                mirror.absorb(address)

    def _device(self, address: int, bank: int) -> Device | None:
        return self._devices.get(address >> 8) if bank >= 4 and bank != 14 else None

    def _ram(self, address: int, bank: int) -> bytearray:
        second = bank < 12 and bank & 1 and address >= COMMON_END
        for mirror in self._mirrors[second]:
            if mirror.publish and mirror.start <= address < mirror.end:
                mirror.publish()
        return self.ram1 if second else self.ram0
