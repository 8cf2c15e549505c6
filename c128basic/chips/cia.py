"""The 6526 interface adapter: two ports, two timers and a time-of-day clock.

Nothing ticks. Each part remembers its state at some cycle, and works out the present when asked.
"""

from collections.abc import Callable

from c128basic.clock import Clock

CIA_1, CIA_2 = 0xDC00, 0xDD00

# Registers. Timers have the low byte first.
PORT_A, PORT_B, DIRECTION_A, DIRECTION_B = range(4)
TIMER_A, TIMER_B = 4, 6
TENTHS, SECONDS, MINUTES, HOURS = range(8, 12)
SERIAL, INTERRUPTS, CONTROL_A, CONTROL_B = range(12, 16)

# Bits of the control registers, then of INTERRUPTS.
START, ONE_SHOT, LOAD = 0x01, 0x08, 0x10
_COUNTS_PIN, _COUNTS_TIMER_A, _SETS_ALARM = 0x20, 0x40, 0x80
_ALARM, _SET = 0x04, 0x80

_PM = 0x80
_DAY_TENTHS = 864_000
_TIME_MASKS = (0x0F, 0x7F, 0x7F, 0x9F)

# Gets the levels that the chip drives on ports A and B, and gives those that it finds there.
Wiring = Callable[[int, int], tuple[int, int]]


class Timer:
    """Counts down, and on passing zero starts again from its latch."""

    def __init__(self) -> None:
        self.latch = self.count = 0xFFFF
        self.control = ONE_SHOT

    def advance(self, pulses: int) -> int:
        """How often it passed zero."""
        if not self.control & START:
            return 0
        if pulses <= self.count:
            self.count -= pulses
            return 0
        if self.control & ONE_SHOT:
            self.control &= ~START
            self.count = self.latch
            return 1
        periods, rest = divmod(pulses - self.count - 1, self.latch + 1)
        self.count = self.latch - rest
        return periods + 1

    def set_latch(self, high: int, value: int) -> None:
        self.latch = self.latch & 0xFF | value << 8 if high else self.latch & 0xFF00 | value
        if high and not self.control & START:
            self.count = self.latch

    def set_control(self, value: int) -> None:
        self.control = value & ~LOAD
        if value & LOAD:
            self.count = self.latch


class TimeOfDay:
    """Tenths, seconds, minutes and hours in BCD. It stands at one o'clock until it is set."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._time = bytearray([0, 0, 0, 1])
        self._alarm = bytearray(4)
        self._frozen: bytes | None = None
        self._started: int | None = None  # the cycle
        self._tenths_counted = 0

    def advance(self) -> bool:
        """Come up to date, and say whether that passed the alarm."""
        if self._started is None:
            return False
        tenths = (self._clock.cycles - self._started) * 10 // self._clock.hertz
        passed = tenths - self._tenths_counted
        if passed <= 0:
            return False
        before = _to_tenths(self._time)
        self._tenths_counted = tenths
        self._time[:] = _from_tenths(before + passed)
        to_alarm = (_to_tenths(self._alarm) - before - 1) % _DAY_TENTHS
        return bool(self._alarm[3]) and to_alarm < passed

    @property
    def at_alarm(self) -> bool:
        return self._time == self._alarm

    def peek(self, register: int) -> int:
        return (self._frozen or self._time)[register - TENTHS]

    def after_read(self, register: int) -> None:
        """Reading the hours holds the reading until the tenths have been read."""
        if register == HOURS:
            self._frozen = self._frozen or bytes(self._time)
        elif register == TENTHS:
            self._frozen = None

    def write(self, register: int, value: int, *, alarm: bool) -> None:
        value &= _TIME_MASKS[register - TENTHS]
        if alarm:
            self._alarm[register - TENTHS] = value
            return
        if register == HOURS:
            self._started = None
            if value & ~_PM == 0x12:
                value ^= _PM  # the chip takes that for the turn of the half day
        elif register == TENTHS and self._started is None:
            self._started, self._tenths_counted = self._clock.cycles, 0
        self._time[register - TENTHS] = value


def _to_tenths(time: bytearray) -> int:
    tenths, seconds, minutes, hours = ((byte >> 4 & 7) * 10 + (byte & 15) for byte in time)
    hours = hours % 12 + (12 if time[3] & _PM else 0)
    return ((hours * 60 + minutes) * 60 + seconds) * 10 + tenths


def _from_tenths(tenths: int) -> bytes:
    hours = tenths // 36000 % 24
    parts = tenths % 10, tenths // 10 % 60, tenths // 600 % 60, (hours - 1) % 12 + 1
    *rest, hour = (part // 10 << 4 | part % 10 for part in parts)
    return bytes([*rest, hour | (_PM if hours >= 12 else 0)])


class Cia:
    """A device of 16 registers."""

    def __init__(self, clock: Clock, wiring: Wiring) -> None:
        self.registers = bytearray(16)  # of which the ports' and SERIAL are used
        self.mask = 0  # the sources that may interrupt
        self._clock = clock
        self._wiring = wiring
        self._timers = Timer(), Timer()
        self._time_of_day = TimeOfDay(clock)
        self._flags = 0
        self._cycle = 0  # that the timers have reached
        self._last_change = 0

    def peek(self, address: int) -> int:
        register, registers = address & 15, self.registers
        if register <= PORT_B:
            driven_a = (registers[PORT_A] | ~registers[DIRECTION_A]) & 0xFF
            driven_b = (registers[PORT_B] | ~registers[DIRECTION_B]) & 0xFF
            return self._wiring(driven_a, driven_b)[register]
        self._advance()
        if TIMER_A <= register < TENTHS:
            return self._timers[register >= TIMER_B].count >> 8 * (register & 1) & 0xFF
        if TENTHS <= register <= HOURS:
            return self._time_of_day.peek(register)
        if register == INTERRUPTS:
            return self._flags | (_SET if self._flags & self.mask else 0)
        if register >= CONTROL_A:
            return self._timers[register - CONTROL_A].control
        return registers[register]

    def read(self, address: int) -> int:
        value = self.peek(address)
        if address & 15 == INTERRUPTS:
            self._flags = 0
        self._time_of_day.after_read(address & 15)
        return value

    def write(self, address: int, value: int) -> None:
        register = address & 15
        if register < TIMER_A or register == SERIAL:
            self.registers[register] = value
            return
        self._advance()
        if register < TENTHS:
            self._timers[register >= TIMER_B].set_latch(register & 1, value)
        elif register <= HOURS:
            alarm = bool(self._timers[1].control & _SETS_ALARM)
            self._time_of_day.write(register, value, alarm=alarm)
            self._flags |= _ALARM if self._time_of_day.at_alarm else 0
        elif register == INTERRUPTS:
            self.mask = self.mask | value & ~_SET if value & _SET else self.mask & ~value
        else:
            self._timers[register - CONTROL_A].set_control(value)
        self._last_change = self._cycle

    def next_interrupt(self, after: int) -> int | None:
        """The first cycle beyond `after` at which a timer that may interrupt passes zero."""
        first, second = self._timers
        after, cycles = max(after, self._last_change), []
        for source, timer in enumerate(self._timers):
            cycle, period = self._cycle + timer.count + 1, timer.latch + 1
            if timer is second and timer.control & _COUNTS_TIMER_A:
                if not first.control & START:
                    continue
                cycle = self._cycle + first.count + 1 + timer.count * (first.latch + 1)
                period *= first.latch + 1
            elif timer.control & _COUNTS_PIN:
                continue
            if self.mask >> source & timer.control & START:
                if not timer.control & ONE_SHOT:
                    cycle = after + 1 + (cycle - after - 1) % period
                if cycle > after:
                    cycles.append(cycle)
        return min(cycles, default=None)

    def _advance(self) -> None:
        self._clock.catch_up()  # an interrupt that is served late must find the timers as they were
        passed = self._clock.cycles - self._cycle
        if passed <= 0:
            return
        self._cycle += passed
        first, second = self._timers
        underflows = first.advance(0 if first.control & _COUNTS_PIN else passed)
        if second.control & _COUNTS_TIMER_A:
            passed = underflows
        elif second.control & _COUNTS_PIN:
            passed = 0
        self._flags |= bool(underflows) | bool(second.advance(passed)) << 1
        if self._time_of_day.advance():
            self._flags |= _ALARM
