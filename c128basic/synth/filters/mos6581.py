"""The 6581's filter, whose cutoff follows the signal.

Like the 8580's, it is a summer and two integrators in a ring. But each integrator is fed through
a transistor that conducts better the more voltage is across it, so a loud note opens the filter
and is distorted. At high cutoffs the transistors are open anyway, and what remains is the milder
distortion of the chip's weak amplifiers.
"""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from c128basic.synth.filters.linear import Outputs, Resonator
from c128basic.synth.filters.measured6581 import (
    FITTED_RATE,
    ClosedCircuit,
    OpenCircuit,
    OutputStage,
    measured,
)
from c128basic.synth.timeline import Samples

_LOWEST_RATE = 40_000  # below it, each sample is taken in several steps
_MOST_CONDUCTANCE = 1.2  # with more in both integrators, a loud chord would grow without end
_MOST_VOLTAGE = 3  # an amplifier distorts no further beyond this


class Filter6581:
    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._model: _Closed | _Open = _Closed(rate, 0, 0)

    def run(self, signal: Samples, cutoff: int, resonance: int, mode: int, voices: int) -> Samples:
        """`voices` is how many are routed to it."""
        circuit, stage = measured(cutoff, resonance, mode, voices)
        model = self._model
        if isinstance(circuit, OpenCircuit):
            if not isinstance(model, _Open):
                model = _Open(self._rate, model.low, model.band, float(signal[0]))
            output = model.run(signal, circuit, stage.heard)
        else:
            if not isinstance(model, _Closed):
                model = _Closed(self._rate, model.low, model.band)
            output = model.run(signal, circuit, stage)
        self._model = model
        output /= np.sqrt(1 + 2 * stage.squeeze * output * output)
        output *= 1 + stage.bend * output
        return output


class _Open:
    """The distortion is mild, so it needs no loop over samples. One ideal filter finds the
    voltages, and a second is given the input together with the distortion that they cause.
    """

    def __init__(self, rate: int, low: float, band: float, level: float) -> None:
        self.low, self.band = low, band  # as in a Resonator
        self._first, self._second = (Resonator(rate, low, band, level) for _ in range(2))

    def run(self, signal: Samples, circuit: OpenCircuit, heard: Outputs) -> Samples:
        hertz, quality = circuit.corner * FITTED_RATE / (2 * math.pi), 1 / circuit.damping
        low, band, direct = self._first.voltages(signal, hertz, quality)
        high = (direct - low - circuit.damping * band).clip(-_MOST_VOLTAGE, _MOST_VOLTAGE)
        band = band.clip(-_MOST_VOLTAGE, _MOST_VOLTAGE)
        direct += high * high * (circuit.high_high + circuit.high_cubed * high)
        direct += band * band * (circuit.band_band + circuit.band_cubed * band)
        direct += high * (circuit.high_band * band + circuit.high_low * low)
        direct += low * (circuit.band_low * band + circuit.low_low * low)
        output = self._second.run(direct, hertz, quality, heard)
        self.low, self.band = self._second.low, self._second.band
        return output


class _Closed:
    """The distortion is strong, and takes a loop over samples, the synthesizer's only one."""

    def __init__(self, rate: int, low: float, band: float) -> None:
        self.low, self.band = low, band  # as in a Resonator
        self._steps = math.ceil(_LOWEST_RATE / rate)
        self._pace = FITTED_RATE / (rate * self._steps)
        self._late: Samples | None = None  # what the last sample leaves to the next

    def run(self, signal: Samples, circuit: ClosedCircuit, stage: OutputStage) -> Samples:
        signal = signal * (1 + circuit.input_bend * signal)
        looped = self._looped(signal, circuit, stage.heard)
        late = circuit.loop_lag * looped + stage.direct_lag * signal
        late = np.concatenate((late[:1] if self._late is None else self._late, late))
        self._late = late[-1:]
        return looped + stage.heard.direct * signal - np.diff(late)

    def _looped(self, signal: Samples, circuit: ClosedCircuit, heard: Outputs) -> Samples:
        """To save arithmetic in the loop, the voltages are scaled and shifted until the summer
        only subtracts, and the second integrator's conductance at rest is just `-low`.
        """
        pace, conductance, least = self._pace, circuit.conductance, circuit.least
        band_scale = pace * circuit.closing
        input_scale = band_scale / circuit.damping
        low_scale = input_scale * circuit.feedback
        first_ratio, second_ratio = circuit.damping, low_scale / band_scale
        shift = pace * second_ratio * (conductance + circuit.second_offset)

        upward = conductance + circuit.upward_offset
        dead = circuit.smallest_current / max(conductance, least)
        first = _FirstTransistor(
            below=input_scale * min(-dead, (conductance - least) / circuit.first_down),
            above=input_scale * max(dead, (least - upward) / circuit.first_up),
            upward=pace * first_ratio * upward,
            downward=pace * first_ratio * conductance,
            up=pace * first_ratio * circuit.first_up / input_scale,
            down=pace * first_ratio * circuit.first_down / input_scale,
            least=pace * first_ratio * least,
            most=min(pace, 1) * first_ratio * _MOST_CONDUCTANCE,
        )
        second = _SecondTransistor(
            up=pace * second_ratio * circuit.second_up / band_scale,
            down=pace * second_ratio * -circuit.second_down / band_scale,
            least=pace * second_ratio * circuit.second_least,
            most=min(pace, 1) * second_ratio * _MOST_CONDUCTANCE,
        )

        low_unit = circuit.gain * input_scale
        band_unit = circuit.gain * band_scale / math.sqrt(circuit.feedback)
        if self._steps > 1:
            signal = signal.repeat(self._steps)
        # One step more than there are samples reveals the last state.
        inputs = np.concatenate((signal, [0]), dtype=np.float64)
        inputs *= low_unit
        inputs -= shift
        low, band = self.low * low_unit - shift, self.band * band_unit
        steps = _integrate(inputs.data, low, band, first, second)
        across = np.fromiter(steps, np.float64, len(inputs))

        # Finding both outputs again from that one voltage is quicker than mixing them in the loop.
        bands = np.cumsum(np.concatenate(([band], first.currents(across[:-1]))))
        lows = inputs - across - bands + shift
        self.low, self.band = float(lows[-1]) / low_unit, float(bands[-1]) / band_unit
        mixed = lows[:-1] * (heard.low / low_scale) + bands[1:] * (heard.band / band_scale)
        return np.asarray(mixed[self._steps - 1 :: self._steps], np.float32)


class _FirstTransistor(NamedTuple):
    below: float  # between these two voltages it has its least conductance
    above: float
    upward: float  # its conductance at rest, for a positive voltage
    downward: float  # and for a negative one
    up: float  # what a unit of positive voltage adds
    down: float  # and a unit of negative voltage
    least: float
    most: float

    def currents(self, across: NDArray[np.float64]) -> NDArray[np.float64]:
        """What `_integrate` adds to the band-pass, for many voltages at once."""
        flows = np.where(across > self.above, self.upward + self.up * across, self.least)
        flows = np.where(across < self.below, self.downward - self.down * across, flows)
        return across * np.minimum(flows, self.most)


class _SecondTransistor(NamedTuple):
    up: float  # these times a positive or a negative voltage add to its conductance
    down: float
    least: float
    most: float


def _integrate(
    inputs: Iterable[float],
    low: float,
    band: float,
    first: _FirstTransistor,
    second: _SecondTransistor,
) -> Iterator[float]:
    """The voltage across the first transistor, for each input."""
    below, above, upward, downward, first_up, first_down, first_least, first_most = first
    second_up, second_down, second_least, second_most = second
    bottom, top = (downward - first_most) / first_down, (first_most - upward) / first_up
    for value in inputs:
        across = value - low - band
        yield across
        if across > above:
            band += across * (upward + first_up * across if across < top else first_most)
        elif across < below:
            band += across * (downward - first_down * across if across > bottom else first_most)
        else:
            band += across * first_least
        flow = band * second_up - low if band > 0.0 else band * second_down - low
        if flow < second_least:
            low += band * second_least
        elif flow < second_most:
            low += band * flow
        else:
            low += band * second_most
