"""A whole Commodore 128 in one object. It touches nothing of the host but its drives."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Self

from c128basic.basic.vm.prompt import Stopped
from c128basic.costs import interpreter as costs
from c128basic.drives.launch import read_program
from c128basic.kernal.hardware import Setup
from c128basic.kernal.jiffies import JIFFIES_PER_DAY
from c128basic.listing.escapes import parse_keys
from c128basic.listing.reader import Listing, parse_listing
from c128basic.listing.source.includes import Includes
from c128basic.listing.source.map import SourceMap
from c128basic.machine.execution import Execution
from c128basic.machine.input import Input, mouse_paddles
from c128basic.machine.program import LoadedProgram
from c128basic.machine.screen import Screens, checked_columns
from c128basic.machine.script import JOYSTICK_LINES, parse_script
from c128basic.machine.transcript import Transcript
from c128basic.machine.variables import read_variable
from c128basic.machine.wiring import assemble
from c128basic.play.player import is_sounding

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from c128basic.machine.cells import Cell

_BANNER = (b"BASIC V7.0  122365 BYTES FREE", b"C128BASIC", b"", b"")
_FOR_EVER = 1e12  # seconds
_BANKS = 16

FilePath = str | os.PathLike[str]


class Machine:
    """A C128 that has just been switched on and waits at READY.

    The same calls always give the same screens, sound and clock. `seed` stands for the moment of
    switching on: it sets TI and the timers behind RND(0).

    docs/api.md lists the members that users can rely on. The others, with `input`, `display` and
    `program`, serve this package's front ends. Only the machine itself touches `parts`.
    """

    def __init__(
        self,
        *,
        columns: int = 80,
        video: str = "ntsc",
        drives: Mapping[int, FilePath] | None = None,
        seed: int | None = None,
        chargen: FilePath | None = None,
        expansion_kb: int = 0,
        printer: FilePath | None = None,
    ) -> None:
        setup = Setup(
            checked_columns(columns),
            video,
            {unit: Path(path) for unit, path in (drives or {}).items()},
            None if chargen is None else Path(chargen),
            expansion_kb,
            None if printer is None else Path(printer),
        )
        self.parts = parts = assemble(setup)
        self.input = Input(parts)
        self.display = Screens(parts)
        self.program = LoadedProgram(parts, self.input)
        self.transcript: Transcript | None = None  # while `on_print` is set
        self.execution = Execution(parts, self.input)
        self._prompt = self.execution.prompt
        self._names = SourceMap()  # of the listing that was last loaded
        self._switch_on(seed)

    def _switch_on(self, seed: int | None) -> None:
        parts = self.parts
        parts.editor.write(b"\r")
        for line in _BANNER:
            parts.editor.write(line.center(parts.editor.columns).rstrip() + b"\r")
        self._prompt.ready()
        parts.clock.idle_until(parts.clock.next_tick + costs.READY_IN_FRAME)
        if seed is not None:
            # Odd multipliers spread neighbouring seeds over an hour of TI and the timers' range.
            parts.clock.spend(seed * 40503 % 0x10000)
            parts.jiffies.set(seed * 104729 % (JIFFIES_PER_DAY // 24) + 1)
        self.run(0.1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        """Finish with the drives."""
        self.parts.channels.shut_down()

    def load(
        self,
        path: FilePath,
        case: str | None = None,
        *,
        include: FilePath | Iterable[FilePath] = (),
    ) -> None:
        """Put a listing, text or tokenised, in memory. A running program is abandoned."""
        data, name, drive = read_program(Path(path))
        folders = [include] if isinstance(include, str | os.PathLike) else include
        # A program on a disk or in an archive has no folder from which to include files.
        includes = Includes(name, map(Path, folders)) if drive.is_dir() else None
        self._install_and_warn(parse_listing(data, name, case, includes))

    def load_text(self, text: str, case: str | None = None) -> None:
        """The same, for a listing in a string."""
        self._install_and_warn(parse_listing(text.encode(), "<text>", case))

    def _install_and_warn(self, listing: Listing) -> None:
        for problem in listing.problems:
            warnings.warn(str(problem), stacklevel=3)
        self.install(listing)

    def install(self, listing: Listing) -> None:
        """The same, for a listing that has been read."""
        self._names = listing.map
        self.input.gate.act(partial(self._install, listing))

    def _install(self, listing: Listing) -> None:
        if self.running:
            self.execution.abandon()
            self._prompt.ready()
        self.parts.program.load_file(listing.name, listing.body)
        self.parts.vm.clear()

    def start(self) -> None:
        """RUN, without the word on the screen. The program runs as time passes."""
        self.input.gate.act(self._start)

    def _start(self) -> None:
        vm = self.parts.vm
        self.execution.abandon(vm.steps.after(vm.steps.text.first))
        vm.clear()
        vm.enter_program()

    def type(self, keys: bytes | str) -> None:
        """Queue keys. One is handed over whenever the machine looks for one and has none."""
        if isinstance(keys, Integral):  # bytes(13) would be thirteen zeros
            raise TypeError(f"keys must be a str or bytes, such as bytes([{keys}])")
        self.input.queue(parse_script(keys) if isinstance(keys, str) else [bytes(keys)])

    def hold_key(self, name: str) -> None:
        """Press a key, which types once and stays down until `release_key`."""
        self.input.hold(name)

    def release_key(self, name: str | None = None) -> None:
        """Let go of one key, or of all."""
        self.input.release(name)

    def joystick(
        self,
        port: int,
        *,
        up: bool = False,
        down: bool = False,
        left: bool = False,
        right: bool = False,
        fire: bool = False,
    ) -> None:
        """Hold the joystick in port 1 or 2 like this until the next call."""
        held = zip(JOYSTICK_LINES.values(), (up, down, left, right, fire), strict=True)
        self.input.set_joystick(port, sum(line for line, is_held in held if is_held))

    def paddles(self, port: int, first: int, second: int) -> None:
        """Turn a port's two paddles, from 0 to 255. Their buttons are its left and right."""
        self.input.set_paddles(port, first, second)

    def mouse(self, port: int, x: int, y: int, *, left: bool = False, right: bool = False) -> None:
        """Put a 1351 mouse at a place, with y counting upwards, and hold its buttons."""
        self.paddles(port, *mouse_paddles(x, y))
        self.joystick(port, fire=left, up=right)

    def light_pen(self, x: int, y: int) -> None:
        """Point the light pen at the 40-column screen, in the coordinates of sprites."""
        self.input.set_light_pen(x, y)

    def press_stop(self) -> None:
        """RUN/STOP, which is seen at the next test of that key."""
        self.input.set_stop(True)

    def press_restore(self) -> None:
        """RUN/STOP-RESTORE: back to READY from anywhere, keeping the program and its variables."""
        self.input.gate.act(self._restore)

    def _restore(self) -> None:
        self.execution.abandon()
        parts = self.parts
        parts.keyboard.stop_pending = False
        parts.vm.reset_stack()
        parts.vm.events.restore.notify()
        parts.editor.reset()
        self._prompt.ready()

    def run(self, seconds: float = 60) -> bool:
        """Run until the machine waits for a key and has none (True), or the time is up (False)."""
        return self._advance(seconds, until_idle=True)

    def wait(self, seconds: float) -> None:
        """Let this much C128 time pass, whether or not the machine is idle."""
        self._advance(seconds, until_idle=False)

    def _advance(self, seconds: float, *, until_idle: bool) -> bool:
        clock = self.parts.clock
        clock.end_slice_at(clock.cycles + round(min(seconds, _FOR_EVER) * clock.hertz))
        return self.execution.finish_slice(until_idle=until_idle)

    @property
    def running(self) -> bool:
        """False at READY."""
        return self._prompt.running

    @property
    def error(self) -> Stopped | None:
        """Why the last run stopped, unless it came to its end."""
        return self._prompt.stopped

    @property
    def cycles(self) -> int:
        """C128 time, in cycles of the 1 MHz clock."""
        return self.parts.clock.cycles

    @property
    def hertz(self) -> int:
        """The cycles in a second."""
        return self.parts.clock.hertz

    @property
    def video(self) -> str:
        return self.parts.clock.video

    @property
    def sid_writes(self) -> list[tuple[int, int, int]]:
        """(cycle, register, value) for each write so far. The list may be cleared."""
        return self.parts.sid.writes

    @property
    def sid_registers(self) -> bytes:
        """What was last written to each."""
        return bytes(self.parts.sid.registers)

    @property
    def vdc_ram(self) -> bytes:
        """The 80-column chip's memory: characters at 0, attributes at 0x800."""
        return bytes(self.parts.vdc.ram)

    def memory(self, start: int, length: int, bank: int = 0) -> bytes:
        """What PEEK would read, without side effects."""
        self.parts.clock.catch_up()
        return self.parts.memory.look(start, length, bank % _BANKS)

    @property
    def screens(self) -> tuple[int, ...]:
        """The screens in use, by their columns: the text's, and the VIC's if it has graphics."""
        return self.display.in_use

    def screen_text(self, columns: int | None = None) -> str:
        """The current text screen, or the one with so many columns, without trailing blanks."""
        return self.display.text(columns or self.display.current)

    def cells(self, columns: int | None = None) -> list[list[Cell]]:
        """The same screen as 25 rows of cells, each with its character and colours."""
        return self.display.cells(columns or self.display.current)

    def picture(self, columns: int | None = None) -> NDArray[np.uint8]:
        """The first of `screens`, or the screen with so many columns, as rows of RGB pixels."""
        return self.display.picture(columns or self.screens[0])

    @property
    def on_print(self) -> Callable[[str], object] | None:
        """It is called with each piece of text that is printed to the screen."""
        return self.transcript.put if self.transcript else None

    @on_print.setter
    def on_print(self, put: Callable[[str], object] | None) -> None:
        if not (put is None or callable(put)):
            raise TypeError(f"on_print must be a function or None, not {put!r}")
        if self.transcript:
            self.transcript.detach()
        self.transcript = None
        if put is not None:
            self.record_printing(put)

    def record_printing(self, put: Callable[[str], object]) -> Transcript:
        """An answer to INPUT shows after its prompt, as on the screen. A command does not."""
        self.transcript = Transcript(self.parts.editor, put)
        self.transcript.shows_entered = lambda: self.running
        return self.transcript

    @contextmanager
    def unheard(self) -> Iterator[None]:
        """What is printed meanwhile does not reach `on_print`."""
        transcript, self.transcript = self.transcript, None
        if transcript:
            transcript.detach()
        try:
            yield
        finally:
            self.transcript = transcript
            if transcript:
                transcript.attach()

    def hide_messages(self) -> None:
        """Print no READY and no errors, for a front end that reports them in its own way."""
        self.parts.vm.quiet = True

    def end_slices_exactly(self) -> None:
        """From now on, stop at the first statement after a slice. Hot loops may run a few more."""
        self.parts.vm.hot.switch_off()

    def limit_slow_slices(self, cycles: int) -> None:
        """Let `run` return after this long once machine code runs, which is slow for the host."""
        self.parts.clock.slow_slice = cycles

    @property
    def is_sounding(self) -> bool:
        """Whether a note of PLAY or a tone of SOUND has yet to end."""
        clock = self.parts.clock
        if clock.cycles > clock.system_interrupt_until:  # then no note ever ends
            return False
        return is_sounding(self.parts.memory)

    def take_notes(self) -> list[str]:
        """New remarks on what the program has met that differs from a real C128."""
        return self.parts.notes.take()

    def audio(self, *, rate: int = 44100, chip: str = "8580") -> NDArray[np.float32]:
        """The sound of `sid_writes` from power-on to now, and on to the end of the last release."""
        from c128basic.synth.take import render_writes

        writes = self.sid_writes
        return render_writes(writes, self.video, until_cycle=self.cycles, rate=rate, chip=chip)

    def get_variable(self, name: str, *subscripts: int) -> float | bytes:
        """A variable such as "A$", or with subscripts an element. Strings are PETSCII bytes."""
        return read_variable(self.parts.vm.variables, self._names.short_name(name), subscripts)

    def set_variable(self, name: str, value: float | bytes | str, *subscripts: int) -> None:
        """Assign as LET would. A `str` is read as `type` reads it."""
        if isinstance(value, str):
            value = parse_keys(value)
        elif isinstance(value, bytearray | memoryview):
            value = bytes(value)
        self.program.assign(self._names.short_name(name), subscripts, value)
