"""The SID's three voices, run from one register write to the next.

This is the chip's digital half. PEEK reads voice 3 from it, and the synthesizer turns its trace
into samples.
"""

from typing import NamedTuple

from c128basic.chips.sid.envelope import Envelope
from c128basic.chips.sid.waveforms import (
    GATE,
    NOISE,
    NOISE_AT_POWER_ON,
    NOISE_FULL,
    PULSE,
    RING,
    SAWTOOTH,
    SYNC,
    TEST,
    TRIANGLE,
    WAVEFORMS,
    noise_after_test,
    noise_output,
    noise_sequence,
    shape,
)

VOICE_REGISTERS = 7
FREQUENCY, WIDTH, CONTROL, ATTACK_DECAY, SUSTAIN_RELEASE = 0, 2, 4, 5, 6

PHASE_MASK = 0xFFFFFF
HALF_TURN = 0x800000
NOISE_SHIFT = 20  # the noise register shifts when bit 19 rises, so once in 2^20
NOISE_OFFSET = 1 << 19

# How long charge lasts: an output with no waveform, or the noise register under the test bit.
LEAK_CYCLES = {"8580": 800_000, "6581": 54_000}
_SYNC_MEMORY_CYCLES = 1 << 22  # longer than any block that the synthesizer renders


class Stretch(NamedTuple):
    """An oscillator between two writes: its settings, and its state at `start`."""

    start: int
    end: int
    control: int
    frequency: int  # 0 while the test bit holds it
    width: int
    phase: int
    noise: int
    noise_phase: int
    held: int  # the output that stays when no waveform is selected
    held_until: int
    resets: list[int]  # the cycles at which sync zeroed the phase
    source: "Stretch | None" = None  # the ring modulator


def rings(control: int) -> bool:
    return control & (RING | TRIANGLE | SAWTOOTH) == RING | TRIANGLE


def steady_output(control: int, phase: int, width: int, noise: int, chip: str) -> int:
    """The 12-bit output of a selected waveform, without ring modulation."""
    if control & PULSE and not control & TEST and phase >> 12 < width:
        return 0
    if control & NOISE:
        # Another waveform pulls the noise register's bits down until none is left.
        return noise_output(noise) if control & WAVEFORMS == NOISE else 0
    return shape(control, phase >> 12, chip)


class Oscillator:
    def __init__(self, chip: str) -> None:
        self.control = 0
        self.frequency = 0
        self.width = 0
        self.phase = 0
        self.cycle = 0
        self._chip = chip
        self._noise = NOISE_AT_POWER_ON
        self._shifts_owed = 0  # the register always runs, but is worked out only when it is used
        self._noise_phase = 0  # like `phase`, but sync is taken not to disturb the noise
        self._tested_at = 0
        self._held = 0
        self._held_until = 0

    @property
    def step(self) -> int:
        """What each cycle adds to the phase."""
        return 0 if self.control & TEST else self.frequency

    def _noise_now(self) -> int:
        if self._shifts_owed:
            self._noise = noise_sequence(self._noise, self._shifts_owed % NOISE_FULL) & NOISE_FULL
            self._shifts_owed = 0
        return self._noise

    def output(self, source: "Oscillator") -> int:
        control = self.control
        if not control & WAVEFORMS:
            return self._held if self.cycle < self._held_until else 0
        noise = self._noise_now() if control & NOISE else 0
        value = steady_output(control, self.phase, self.width, noise, self._chip)
        if value and rings(control) and not source.phase & HALF_TURN:
            return shape(control, (self.phase ^ HALF_TURN) >> 12, self._chip)
        return value

    def set_control(self, control: int, source: "Oscillator") -> None:
        if self.control & WAVEFORMS and not control & WAVEFORMS:
            self._held = self.output(source)
            self._held_until = self.cycle + LEAK_CYCLES[self._chip]
        if control & TEST and not self.control & TEST:
            self.phase = self._noise_phase = 0
            self._tested_at = self.cycle
        elif self.control & TEST and not control & TEST:
            has_leaked = self.cycle - self._tested_at > LEAK_CYCLES[self._chip]
            self._noise = noise_after_test(NOISE_FULL if has_leaked else self._noise_now())
            self._shifts_owed = 0
        elif control & NOISE and control & WAVEFORMS != NOISE and not control & TEST:
            self._noise = self._shifts_owed = 0
        self.control = control

    def stretch(self, end: int, resets: list[int]) -> Stretch:
        return Stretch(
            self.cycle,
            end,
            self.control,
            self.step,
            self.width,
            self.phase,
            self._noise_now() if self.control & NOISE else 0,
            self._noise_phase,
            self._held,
            self._held_until,
            resets,
        )

    def advance(self, cycle: int, resets: list[int]) -> None:
        distance = self.step * (cycle - self.cycle)
        phase = self.step * (cycle - resets[-1]) if resets else self.phase + distance
        self.phase = phase & PHASE_MASK
        self.cycle = cycle
        before = self._noise_phase + NOISE_OFFSET
        self._shifts_owed += (before + distance >> NOISE_SHIFT) - (before >> NOISE_SHIFT)
        self._noise_phase = self._noise_phase + distance & PHASE_MASK


class Voices:
    """With `traced`, `stretches` and the envelopes record what happens, for a reader to take."""

    def __init__(self, chip: str = "8580", traced: bool = False) -> None:
        self.oscillators = [Oscillator(chip) for _ in range(3)]
        self.envelopes = [Envelope(traced) for _ in range(3)]
        self.stretches: list[list[Stretch]] = [[], [], []]
        self._traced = traced
        self._coupled = False  # whether some voice depends on another

    def write(self, cycle: int, register: int, value: int) -> None:
        """Take a write to one of the first 21 registers."""
        voice, field = divmod(register, VOICE_REGISTERS)
        oscillator, envelope = self.oscillators[voice], self.envelopes[voice]
        if field >= CONTROL:
            envelope.advance(cycle)
        if field == ATTACK_DECAY:
            envelope.attack_decay = value
            return
        if field == SUSTAIN_RELEASE:
            envelope.sustain_release = value
            return
        if field == CONTROL and value ^ oscillator.control == GATE and not value & NOISE:
            oscillator.control = value  # the oscillator goes on as it was, in the same stretch
            envelope.set_gate(bool(value & GATE))
            return
        if self._coupled or (field == CONTROL and value & (SYNC | RING)):
            self._advance_together(cycle)
        else:
            self._advance_alone(voice, cycle)
        if field == CONTROL:
            oscillator.set_control(value, self.oscillators[voice - 1])
            envelope.set_gate(bool(value & GATE))
            self._coupled = any(each.control & (SYNC | RING) for each in self.oscillators)
        elif field < WIDTH:
            oscillator.frequency = _with_byte(oscillator.frequency, field, value)
        else:
            oscillator.width = _with_byte(oscillator.width, field - WIDTH, value) & 0xFFF

    def advance(self, cycle: int) -> None:
        for envelope in self.envelopes:
            envelope.advance(cycle)
        if self._coupled:
            self._advance_together(cycle)
        else:
            for voice in range(3):
                self._advance_alone(voice, cycle)

    def _advance_alone(self, voice: int, cycle: int) -> None:
        oscillator = self.oscillators[voice]
        if cycle > oscillator.cycle:
            if self._traced:
                self.stretches[voice].append(oscillator.stretch(cycle, []))
            oscillator.advance(cycle, [])

    def _advance_together(self, cycle: int) -> None:
        oscillators = self.oscillators
        if not self._traced and not self._may_sync_until(cycle):  # as between most close writes
            for oscillator in oscillators:
                if cycle > oscillator.cycle:
                    oscillator.advance(cycle, [])
            return
        # Sync wipes out the past, so of a long pause that nobody hears only the end matters.
        free_until = cycle - _SYNC_MEMORY_CYCLES if self._coupled else cycle
        for voice in range(3):
            self._advance_alone(voice, free_until)
        if cycle <= oscillators[0].cycle:
            return
        resets = self._sync_resets(cycle)
        stretches = [each.stretch(cycle, at) for each, at in zip(oscillators, resets, strict=True)]
        for voice, stretch in enumerate(stretches):
            oscillators[voice].advance(cycle, stretch.resets)
            if self._traced:
                source = stretches[voice - 1] if rings(stretch.control) else None
                self.stretches[voice].append(stretch._replace(source=source))

    def _may_sync_until(self, cycle: int) -> bool:
        """Whether the top bit of some phase could rise by then."""
        for each in self.oscillators:
            if each.frequency * (cycle - each.cycle) > HALF_TURN - 1 - each.phase & PHASE_MASK:
                return True
        return False

    def _sync_resets(self, end: int) -> list[list[int]]:
        """For each voice, the cycles up to `end` at which its source's top bit rises."""
        resets: list[list[int]] = [[], [], []]
        now = self.oscillators[0].cycle
        phases = [each.phase for each in self.oscillators]
        steps = [each.step for each in self.oscillators]
        synced = [v for v in range(3) if self.oscillators[v].control & SYNC and steps[v - 1]]
        while synced:
            waits = [(HALF_TURN - 1 - phases[v - 1] & PHASE_MASK) // steps[v - 1] for v in synced]
            wait = min(waits)
            now += wait + 1
            if now > end:
                break
            for voice in range(3):
                phases[voice] += steps[voice] * (wait + 1)
            for voice, own_wait in zip(synced, waits, strict=True):
                if own_wait == wait:
                    phases[voice] = 0
                    resets[voice].append(now)
        return resets


def _with_byte(word: int, high: int, value: int) -> int:
    return word & 0xFF | value << 8 if high else word & 0xFF00 | value
