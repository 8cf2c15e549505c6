"""Where samples fall in C128 time. It is all integers, so no result depends on block sizes."""

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]
Integers = NDArray[np.int64]

MAX_BLOCK = 16384  # samples rendered at once; their arrays fit in the processor's cache

# A moment is a cycle with 40 more bits. A 24-bit phase with those bits fills 64, and wraps itself.
FINE = 40


class Timeline:
    def __init__(self, hertz: int, rate: int) -> None:
        self.hertz = hertz
        self.rate = rate
        self.step = (hertz << FINE) // rate  # from one sample's moment to the next

    def sample_at(self, cycle: int) -> int:
        """The first sample that does not begin before `cycle`."""
        return -((-cycle << FINE) // self.step)

    def samples_at(self, cycles: list[int], first: int) -> Integers:
        """`sample_at` for many cycles near sample `first`, counted from it."""
        origin, fraction = divmod(first * self.step, 1 << FINE)
        return -((fraction - (np.array(cycles, np.int64) - origin << FINE)) // self.step)

    def cycle_at(self, sample: int) -> int:
        """The last cycle whose `sample_at` is no later than `sample`."""
        return sample * self.step >> FINE


def to_pcm(samples: Samples) -> bytes:
    """16-bit samples in the host's byte order."""
    pcm: NDArray[np.int16] = np.rint(samples * np.float32(32767)).astype(np.int16)
    return pcm.tobytes()
