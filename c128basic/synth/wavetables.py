"""One period of each waveform, without the harmonics that would alias."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from c128basic.chips.sid.waveforms import PULSE, SAWTOOTH, TOP, loses_top_bit, shape
from c128basic.synth.timeline import Integers, Samples

TABLE_BITS = 15  # long enough to be read without interpolation: the error is 70 dB down at O4A
STEPS = TOP + 1
_MOST_HARMONICS = STEPS // 2 - 1
# What each of the twelve bits adds to a 6581's output, measured on a slow sawtooth. They should
# double, but fall short, which puts kinks into a ramp and makes the triangle buzz a little.
BIT_WEIGHTS_6581 = (1.8, 2.7, 5.0, 9.5, 18.4, 35.9, 70.1, 136.8, 267.6, 523.9, 1027.6, 1995.7)
# The same for the envelope's eight bits, measured on a slow attack. Their sum is 255.
_ENVELOPE_WEIGHTS_6581 = (1.82, 2.65, 4.68, 8.83, 16.99, 32.87, 63.72, 123.44)


def centred(value: int) -> float:
    """A 12-bit output in the synthesizer's unit, in which a voice spans -1 to 1."""
    return value / (STEPS / 2) - 1


def envelope_steps(chip: str) -> Samples:
    """How loud each level of the envelope is, from 0 to 255."""
    levels = np.arange(256)
    steps = _converted(levels, _ENVELOPE_WEIGHTS_6581) if chip == "6581" else levels
    return steps.astype(np.float32)


def harmonics_below(limit: float) -> int:
    """Round down to three significant bits, so that neighbouring pitches share a table."""
    count = min(int(limit), _MOST_HARMONICS)
    dropped = max(count.bit_length() - 3, 0)
    return count >> dropped << dropped


@lru_cache(maxsize=16)
def stepped(waveforms: int, chip: str) -> Samples:
    """The chip's own 4096 values, with any pulse taken as high."""
    values = np.arange(STEPS)
    if waveforms != SAWTOOTH:  # which is the phase itself, and also serves every pulse
        values = np.array([shape(waveforms, phase, chip) for phase in range(STEPS)])
    output = _converted(values, BIT_WEIGHTS_6581) if chip == "6581" else values
    return np.asarray(output, np.float32) / np.float32(STEPS / 2) - np.float32(1)


@lru_cache(maxsize=128)
def band_limited(waveforms: int, width: int, harmonics: int, chip: str) -> Samples:
    spectrum = np.fft.rfft(_period(waveforms, width, chip), norm="forward")[: harmonics + 1]
    return np.fft.irfft(spectrum, 1 << TABLE_BITS, norm="forward").astype(np.float32)


@lru_cache(maxsize=128)
def as_clocked(waveforms: int, width: int, frequency: int, samples_per_cycle: float) -> Samples:
    """A 6581's waveform at one pitch, to be read only at whole cycles.

    The chip's clock folds harmonics near its multiples down to where they are heard, as a
    roughness. This table keeps those too.
    """
    spectrum = _stepped_spectrum(waveforms, width)
    turns_per_cycle = np.arange(len(spectrum)) * (frequency / (1 << 24))
    is_heard = abs(turns_per_cycle - np.rint(turns_per_cycle)) < samples_per_cycle / 2
    return np.fft.irfft(spectrum * is_heard, norm="forward").astype(np.float32)


@lru_cache(maxsize=8)
def _stepped_spectrum(waveforms: int, width: int) -> NDArray[np.complex128]:
    period = _period(waveforms, width, "6581").repeat((1 << TABLE_BITS) // STEPS)
    return np.fft.rfft(period, norm="forward")


def _period(waveforms: int, width: int, chip: str) -> NDArray[np.float64]:
    period = stepped(waveforms, chip).astype(np.float64)
    if waveforms & PULSE:
        period[:width] = centred(0)
        if loses_top_bit(waveforms, chip):
            period[STEPS // 2 :] = period[: STEPS // 2]
    return period


def _converted(numbers: Integers, weights: tuple[float, ...]) -> NDArray[np.float64]:
    """What a converter whose bits have these weights makes of each number."""
    return np.asarray((numbers[:, None] >> np.arange(len(weights)) & 1) @ weights, np.float64)
