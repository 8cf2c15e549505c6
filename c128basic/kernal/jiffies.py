"""The jiffy clock behind TI, worked out from the frames that have passed."""

from c128basic.chips.locations import JIFFIES
from c128basic.chips.memory import Memory, Mirror
from c128basic.clock import Clock

JIFFIES_PER_SECOND = 60
JIFFIES_PER_DAY = 24 * 60 * 60 * JIFFIES_PER_SECOND
_END = JIFFIES + 3


class Jiffies:
    def __init__(self, clock: Clock, memory: Memory) -> None:
        self._clock = clock
        self._ram = memory.ram0
        self.set(0)
        memory.add_mirror(0, Mirror(JIFFIES, _END, self._publish, self._absorb))

    @property
    def ticks(self) -> int:
        """Since power-on. On PAL the kernal adds a sixth to every five interrupts."""
        frames = self._clock.frames
        return frames * 6 // 5 if self._clock.video == "pal" else frames

    def cycle_of(self, ticks: int) -> int:
        """When `ticks` is reached."""
        frames = -(-ticks * 5 // 6) if self._clock.video == "pal" else ticks
        return frames * self._clock.frame_cycles

    def get(self) -> int:
        passed = self.ticks - self._ticks_when_set
        if not passed:
            return self._value
        # The tick after a full day, or after anything more, makes it zero.
        return (min(self._value, JIFFIES_PER_DAY) + passed) % (JIFFIES_PER_DAY + 1)

    def set(self, value: int) -> None:
        self._value = value & 0xFFFFFF
        self._ticks_when_set = self.ticks

    def _publish(self) -> None:
        self._ram[JIFFIES:_END] = self.get().to_bytes(3)

    def _absorb(self, address: int) -> None:
        self.set(int.from_bytes(self._ram[JIFFIES:_END]))
