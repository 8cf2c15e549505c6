"""A machine in use: where its sound goes, how fast it runs, and when it is over."""

import math
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from c128basic.basic.vm.prompt import Stopped
from c128basic.chips.sid.chip import REGISTERS_AT_READY, Write
from c128basic.clock import FRAME_CYCLES
from c128basic.frontends.exit_codes import DONE
from c128basic.frontends.screens import bare_code
from c128basic.frontends.watch import Watcher
from c128basic.listing.reader import Listing
from c128basic.machine.machine import Machine
from c128basic.machine.program import LoadedProgram

if TYPE_CHECKING:
    from c128basic.frontends.audio.speakers import Speakers
    from c128basic.frontends.video.film import Film
    from c128basic.music.recorder import Recorder

FULL_SPEED = math.inf
RECORDING_MINUTES = 10  # without a time limit, so that an endless tune cannot fill the disk

_SCRATCH_SECONDS = 5  # a SCRATCH, which takes two itself, has been followed by its SAVE by then
_SCRATCH_LINES = 2  # and stands at most this many lines before it


class Start(NamedTuple):
    """A machine just switched on, and what it was given to run."""

    machine: Machine
    file: str = ""  # as the command line names it
    name: str = ""
    source: Path | None = None  # the host's file that holds the program
    listing: Listing | None = None
    watcher: Watcher | None = None

    @property
    def lost_its_file(self) -> bool:
        """As when a program has scratched its old copy, and not yet saved the new one."""
        return bool(self.source and not self.source.exists())


class Host(NamedTuple):
    """What a session needs from the command. The first two may raise InputError or OSError."""

    switch_on: Callable[[str], Start]  # with a file, as the command line would name it
    keep_copy: Callable[[Start], Path | None]  # of a program that is not saved
    warn: Callable[[str], None]
    describe: Callable[[Exception], str]
    report: Callable[[str], None] = lambda _: None  # a text that names its own place in a file
    findings: Callable[[Start], list[str]] = lambda _: []  # of a program that is watched


class Session:
    """Outlives its machines: a dropped or saved file gets a new one, and the clock goes on."""

    def __init__(self, start: Start, host: Host, seconds: float | None) -> None:
        self.start = start
        self.host = host
        self.hertz = start.machine.hertz
        self.speed = 1.0
        self.last_cycle = math.inf if seconds is None else self.cycles_in(seconds)
        self.paused = False
        self.idle = False  # nothing will happen until a key arrives
        self.exit_code: int | None = None
        self.speakers: Speakers | None = None
        self.recorders: list[Recorder] = []
        self.records_each_frame = False  # for a recorder that also looks at the machine
        self.film: Film | None = None
        self.recording_is_full = False
        self.ending = ExitStack()  # what must be done at the end, however suddenly that comes
        self.on_trouble: Callable[[str], None] = host.warn
        self.on_stop: Callable[[Stopped], None] | None = None
        self._last_stop: Stopped | None = None
        self._first_cycle = -start.machine.cycles

    @property
    def machine(self) -> Machine:
        return self.start.machine

    @property
    def cycles(self) -> int:
        """C128 time since the session began."""
        return self._first_cycle + self.machine.cycles

    @property
    def is_timed(self) -> bool:
        return self.last_cycle < math.inf

    @property
    def out_of_time(self) -> bool:
        return self.cycles >= self.last_cycle

    def cycles_in(self, seconds: float) -> int:
        return round(seconds * self.hertz)

    def run(self, cycles: float) -> None:
        """Run for that long, or until the machine is idle or a picture of the film is due."""
        self.idle = self.machine.run(self._seconds_within_limit(cycles))
        self._follow_with_film()
        if self.records_each_frame:
            self.deliver_sound()
        self.notice_stop()

    def wait(self, cycles: float) -> None:
        """Run for that long, idle or not."""
        end = min(self.cycles + cycles, self.last_cycle)
        while True:
            self.machine.wait(self._seconds_within_limit(end - self.cycles))
            self._follow_with_film()
            if self.cycles >= end or self.machine.execution.is_held:
                break

    def notice_stop(self) -> None:
        """Call `on_stop` if BASIC has stopped early since the last call."""
        stop, before = self.machine.error, self._last_stop
        self._last_stop = stop
        if stop and stop is not before and self.on_stop:
            self.on_stop(stop)

    def pass_on_notes(self) -> None:
        """Tell the user where the program has met something that a real C128 does otherwise."""
        for note in self.machine.take_notes():
            self.on_trouble(note)

    def deliver_sound(self) -> None:
        writes = self.machine.sid_writes
        if self.speakers or self.recorders or self.film:
            offset = self._first_cycle
            timed = [(max(0, cycle + offset), register, value) for cycle, register, value in writes]
            self._play(timed)
            self._record(timed)
        writes.clear()

    def finish(self, exit_code: int = DONE) -> None:
        if self.exit_code is None:
            self.exit_code = exit_code

    def finish_saving(self) -> None:
        """Hurry a SAVE to its end. It can take a minute, and people leave without waiting."""
        machine = self.machine
        program = machine.program
        awaits_save = self.start.lost_its_file or _is_replacing_a_file(program)
        grace = machine.cycles + self.cycles_in(_SCRATCH_SECONDS) * awaits_save
        while program.save_ends is None and machine.running and machine.cycles < grace:
            machine.wait(0.1)
        if program.save_ends is not None:
            machine.wait(max(program.save_ends - machine.cycles, 0) / self.hertz + 0.1)

    def replace(self, start: Start) -> None:
        """Go on with another machine."""
        silence = (
            (self.machine.cycles, register, 0) for register in range(len(REGISTERS_AT_READY))
        )
        self.machine.sid_writes.extend(silence)
        self.deliver_sound()
        old, self._first_cycle = self.machine, self.cycles - start.machine.cycles
        self.start = start
        self.paused = self.idle = False
        old.close()

    def _play(self, writes: list[Write]) -> None:
        if self.speakers:
            from c128basic.frontends.audio.speakers import NoSound

            try:
                self.speakers.feed(writes, self.cycles)
            except NoSound as loss:
                self.speakers = None
                self.on_trouble(str(loss))

    @property
    def _recording_end(self) -> int:
        return int(self.last_cycle) if self.is_timed else self.cycles_in(60 * RECORDING_MINUTES)

    def _record(self, writes: list[Write]) -> None:
        end = self._recording_end
        for recorder in self.recorders:
            recorder.feed([write for write in writes if write[0] <= end], min(self.cycles, end))
        if (self.recorders or self.film) and self.cycles >= end and not self.is_timed:
            self.recorders, self.film, self.recording_is_full = [], None, True
            self.on_trouble(
                f"the recording stops at {RECORDING_MINUTES} minutes; --seconds sets another length"
            )

    def _follow_with_film(self) -> None:
        if self.film:
            self.film.follow(self.machine, min(self.cycles, self._recording_end))

    def _seconds_within_limit(self, cycles: float) -> float:
        # The last second is run apart, so that the end does not depend on how time was sliced.
        end = self.last_cycle - self.hertz
        if self.cycles >= end:
            end = self.last_cycle
            self.machine.end_slices_exactly()
        if self.film and self.cycles < self.film.next_cycle:
            end = min(end, self.film.next_cycle)
        if self.records_each_frame:
            cycles = min(cycles, FRAME_CYCLES[self.machine.video])
        return max(1, math.ceil(min(cycles, end - self.cycles))) / self.hertz


def _is_replacing_a_file(program: LoadedProgram) -> bool:
    """Whether BASIC may stand between a SCRATCH and a SAVE, where leaving would lose a file."""
    if (current := program.current_line) is None:
        return True  # a typed command may be SCRATCH "A":DSAVE "A"
    lines = program.lines()
    behind = [line for line in lines if line.number <= current][-_SCRATCH_LINES - 1 :]
    ahead = [line for line in lines if line.number >= current][: _SCRATCH_LINES + 1]
    has_scratched = any("SCRATCH" in bare_code(line) for line in behind)
    return has_scratched and any("SAVE" in bare_code(line) for line in ahead)
