"""SID register writes in, samples out."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from c128basic.chips.sid.chip import (
    CHIPS,
    CUTOFF_HIGH,
    CUTOFF_LOW,
    MODE_VOLUME,
    REGISTERS_AT_READY,
    RESONANCE_ROUTING,
    Write,
)
from c128basic.chips.sid.envelope import FULL_LEVEL
from c128basic.chips.sid.voices import Voices
from c128basic.clock import Clock
from c128basic.synth.board import Board
from c128basic.synth.offsets import OFFSETS
from c128basic.synth.oscillator import OscillatorRenderer
from c128basic.synth.rates import RATES
from c128basic.synth.timeline import MAX_BLOCK, Samples, Timeline
from c128basic.synth.wavetables import envelope_steps
from c128basic.synth.write_queue import WriteQueue

if TYPE_CHECKING:
    from c128basic.synth.filters.mos6581 import Filter6581
    from c128basic.synth.filters.mos8580 import Filter8580

_MUTE_VOICE_3 = 0x80

# Three square waves in step just reach the knee. Above it, resonance and clicks are rounded off.
_GAIN = 0.28
_KNEE, _CEILING = 0.85, 0.98
_FADE_SECONDS, _HELD_FADE_SECONDS = 0.04, 0.25


class Synthesizer:
    """Starts as the chip is at READY. `voice`, from 1, leaves the other two out of the mix.

    `levels` scale the voices, for one side of a stereo picture.
    """

    def __init__(
        self,
        video: str,
        rate: int,
        chip: str = "8580",
        voice: int | None = None,
        levels: Sequence[float] = (1, 1, 1),
    ) -> None:
        if chip not in CHIPS:
            raise ValueError(f"chip must be '8580' or '6581', not {chip!r}")
        if voice not in (None, 1, 2, 3):
            raise ValueError(f"voice must be 1, 2 or 3, not {voice!r}")
        if rate not in RATES:
            raise ValueError(f"rate must be from {RATES[0]} to {RATES[-1]} Hz, not {rate!r}")
        self.timeline = Timeline(Clock(video).hertz, rate)
        self.position = 0  # samples so far
        self._offsets = OFFSETS[chip]
        self._heard = range(3) if voice is None else [voice - 1]
        steps = envelope_steps(chip)
        self._loudness = [steps / np.float32(FULL_LEVEL / max(level, 1e-9)) for level in levels]
        self._writes = WriteQueue()
        self._cycle = 0
        self._voices = Voices(chip, traced=True)
        self._registers = bytearray(REGISTERS_AT_READY)
        self._oscillator = OscillatorRenderer(self.timeline, chip)
        self._chip = chip
        self._filter: Filter6581 | Filter8580 | None = None  # while a voice goes through it
        self._board = Board(rate)
        for register in range(CUTOFF_LOW):
            self._voices.write(0, register, REGISTERS_AT_READY[register])
        self._settle()

    @property
    def is_silent(self) -> bool:
        """Whether no voice can be heard until more writes are added."""
        if self._writes:
            return False
        ended = all(envelope.settled and not envelope.level for envelope in self._voices.envelopes)
        return ended or not self._registers[MODE_VOLUME] & 15

    def add(self, writes: Iterable[Write]) -> None:
        """Queue writes, in order of time. One that is already past takes effect at once."""
        self._writes.add(writes)

    def blocks(self, count: int) -> Iterator[Samples]:
        """The next `count` samples, in pieces of a bounded size."""
        for start in range(0, count, MAX_BLOCK):
            yield self._block(min(MAX_BLOCK, count - start))

    def render(self, count: int) -> Samples:
        return np.concatenate([np.empty(0, np.float32), *self.blocks(count)])

    def ring_out(self) -> Iterator[Samples]:
        """Go on until every envelope has ended or sustains, and then fade what is left."""
        rate, envelopes = self.timeline.rate, self._voices.envelopes
        while not self.is_silent and (self._writes or not all(each.settled for each in envelopes)):
            yield self._block(rate // 50)
        count = int(rate * (_FADE_SECONDS if self.is_silent else _HELD_FADE_SECONDS))
        yield self.render(count) * np.cos(np.linspace(0, np.pi / 2, count, dtype=np.float32)) ** 2

    def preset(self, register: int, value: int) -> None:
        """Set a register now, as if long ago: a change of volume makes no click."""
        self._write(self._cycle, register, value)
        self._settle()

    def _settle(self) -> None:
        self._board.settle(float(self._offset * self._gain))

    def _block(self, count: int) -> Samples:
        first, timeline = self.position, self.timeline
        end = timeline.cycle_at(first + count)
        old_levels = [envelope.level for envelope in self._voices.envelopes]
        mixer_writes = []
        for cycle, register, value in self._writes.due(end):
            self._cycle = max(cycle, self._cycle)
            if register < CUTOFF_LOW:
                self._write(self._cycle, register, value)
            else:
                mixer_writes.append((timeline.sample_at(self._cycle) - first, register, value))
        self._voices.advance(end)
        self._cycle = end
        signals = {voice: self._voice(voice, old_levels[voice], count) for voice in self._heard}
        self._forget_trace()

        # Sampled sound changes the volume thousands of times a second, so that is done apart.
        mix, start = np.zeros(count, np.float32), 0
        gains, edges = [self._gain], [0]
        for stop, register, value in mixer_writes:
            if (self._registers[register] ^ value) & (0xF0 if register == MODE_VOLUME else 0xFF):
                self._mix(signals, mix, start, stop)
                start = stop
            self._write(end, register, value)
            gains.append(self._gain)
            edges.append(stop)
        self._mix(signals, mix, start, count)
        mix *= np.repeat(gains, np.diff([*edges, count])) if gains[1:] else gains[0]
        self.position += count
        return _limited(self._board.run(mix).astype(np.float32))

    def _write(self, cycle: int, register: int, value: int) -> None:
        if register == RESONANCE_ROUTING and not value & 7:
            self._filter = None
        if register < CUTOFF_LOW and value != self._registers[register]:
            self._voices.write(cycle, register, value)
        self._registers[register] = value

    def _voice(self, voice: int, old_level: int, count: int) -> Samples | None:
        """Waveform times envelope, or None for silence."""
        envelope, timeline, first = self._voices.envelopes[voice], self.timeline, self.position
        if not old_level and not envelope.levels:
            return None
        signal = np.empty(count, np.float32)
        for stretch in self._voices.stretches[voice]:
            start, stop = timeline.sample_at(stretch.start), timeline.sample_at(stretch.end)
            if stop > start:
                self._oscillator.render(stretch, start, signal[start - first : stop - first])
        if offset := self._offsets.voice:
            signal += np.float32(offset)
        levels = self._loudness[voice].take(
            np.frombuffer(bytes([old_level, *envelope.levels]), np.uint8)
        )
        if envelope.levels:
            edges = np.concatenate(([0], timeline.samples_at(envelope.cycles, first), [count]))
            levels = levels.repeat(edges[1:] - edges[:-1])
        signal *= levels
        return signal

    def _forget_trace(self) -> None:
        for envelope, stretches in zip(self._voices.envelopes, self._voices.stretches, strict=True):
            envelope.cycles.clear()
            envelope.levels.clear()
            stretches.clear()

    def _mix(self, signals: dict[int, Samples | None], mix: Samples, start: int, stop: int) -> None:
        if stop == start:
            return
        registers, out = self._registers, mix[start:stop]
        resonance, routing = divmod(registers[RESONANCE_ROUTING], 16)
        count = (routing & 7).bit_count()
        routed = np.full_like(out, self._offsets.routed * count)
        for voice, signal in signals.items():
            if signal is None:
                continue
            if routing >> voice & 1:
                routed += signal[start:stop]
            elif voice != 2 or not registers[MODE_VOLUME] & _MUTE_VOICE_3:
                out += signal[start:stop]
        if count:
            cutoff = registers[CUTOFF_HIGH] << 3 | registers[CUTOFF_LOW] & 7
            self._filter = self._filter or _new_filter(self._chip, self.timeline.rate)
            out += self._filter.run(routed, cutoff, resonance, registers[MODE_VOLUME], count)
        out += self._offset

    @property
    def _offset(self) -> np.float32:
        offsets, registers = self._offsets, self._registers
        return np.float32(
            offsets.mixer
            + offsets.by_routed[(registers[RESONANCE_ROUTING] & 7).bit_count()]
            + offsets.by_outputs[(registers[MODE_VOLUME] >> 4 & 7).bit_count()]
        )

    @property
    def _gain(self) -> np.float32:
        return np.float32((self._registers[MODE_VOLUME] & 15) / 15 * _GAIN)


def _new_filter(chip: str, rate: int) -> "Filter6581 | Filter8580":
    """Most music needs none, so they are imported late."""
    from c128basic.synth.filters.mos6581 import Filter6581
    from c128basic.synth.filters.mos8580 import Filter8580

    return Filter6581(rate) if chip == "6581" else Filter8580(rate)


def _limited(signal: Samples) -> Samples:
    if max(signal.max(), -signal.min()) > _KNEE:
        loud = np.abs(signal) > _KNEE
        excess = (np.abs(signal[loud]) - _KNEE) / (_CEILING - _KNEE)
        signal[loud] = np.copysign(_KNEE + (_CEILING - _KNEE) * np.tanh(excess), signal[loud])
    return signal
