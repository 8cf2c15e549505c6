"""The 8502 as BASIC meets it."""

from c128basic.chips.memory import Memory
from c128basic.clock import Clock, Waiting
from c128basic.errors import Unsupported


class Processor:
    def __init__(self, clock: Clock, memory: Memory, *devices: object) -> None:
        self._clock = clock
        memory.ram0[981] = 15

    def fit_expansion(self, kilobytes: int) -> None:
        self._kilobytes = kilobytes

    def call(self, address: int, bank: int) -> Waiting[None]:
        raise Unsupported(f"no machine code yet at {address} in bank {bank}")

    def timer_bytes(self) -> bytes:
        return (self._clock.cycles * 2654435761 & 0xFFFFFFFF).to_bytes(4)
