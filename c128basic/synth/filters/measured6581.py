"""The numbers of the 6581's filter, for any setting of its registers.

Real chips differ widely. These were fitted by least squares to recordings of reSIDfp's average
chip, first to the samples and then to third-octave levels.

Each row of a table is one number of the model. Its columns are the value at each of four cutoffs,
what full resonance adds at the first of them and at the last, and what each voice after the first
adds by loading the summer.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from c128basic.chips.sid.chip import BAND_PASS, HIGH_PASS, LOW_PASS
from c128basic.synth.filters.linear import Outputs
from c128basic.synth.wavetables import BIT_WEIGHTS_6581

FITTED_RATE = 44_100
LAST_CLOSED = 800  # above this cutoff the transistors are wide open


class ClosedCircuit(NamedTuple):
    """A conductance is the share of its input that an integrator takes in one sample."""

    conductance: float  # of the first integrator, at rest
    gain: float  # it is fed gain * input - damping * band - feedback * low
    damping: float
    feedback: float
    least: float  # a second, fixed path gives the first this much
    first_up: float  # what a unit of positive voltage adds to its conductance
    first_down: float  # and of negative voltage
    smallest_current: float  # less than this does not pass its transistor
    second_up: float
    second_down: float
    second_offset: float  # how much better the second conducts at rest
    closing: float  # what its own output takes from that
    second_least: float
    loop_lag: float  # a delay, in samples, that makes up for moving in whole steps
    input_bend: float  # the share of its square that is added to the input
    upward_offset: float  # how much better the first conducts a positive voltage


class OpenCircuit(NamedTuple):
    """An ideal filter. Products of its three outputs, with these weights, add to its input."""

    corner: float  # radians in a sample
    damping: float
    high_high: float
    high_band: float
    high_low: float
    band_band: float
    band_low: float
    low_low: float
    high_cubed: float
    band_cubed: float


class OutputStage(NamedTuple):
    """What is heard of the filter, and how the mixer's amplifier distorts it."""

    heard: Outputs
    bend: float  # the share of its square that is added
    squeeze: float  # the share of its cube that is taken away, while it is small
    direct_lag: float = 0  # like `loop_lag`, for what is heard of the input


class _Fit(NamedTuple):
    cutoffs: tuple[int, ...]
    curve: dict[int, float]  # is added to the conductance or the corner, by cutoff
    circuit: NDArray[np.float64]
    mixes: NDArray[np.float64]


_CLOSED = _Fit(
    cutoffs=(0, 280, 520, 800),
    curve={
        0: -0.0506, 100: -0.0170, 150: 0.0080, 215: 0.0455, 280: 0.0923, 340: 0.1437,
        400: 0.2059, 500: 0.3386, 600: 0.4485, 700: 0.6104, 800: 0.7407,
    },
    circuit=np.array([
        ( 0.0000,  0.0000,  0.0000,  0.0000, -0.0641,  0.1077,  0.0068),  # conductance
        ( 0.5262,  0.5439,  0.5792,  0.5317, -0.0088,  0.0022, -0.0279),  # gain
        ( 1.2045,  1.1375,  1.1016,  0.9769, -0.8276, -0.6151, -0.0037),  # damping
        ( 0.6956,  0.7165,  0.7944,  0.7583, -0.1805, -0.1068, -0.0327),  # feedback
        ( 0.0392,  0.0355,  0.0432,  0.0521,  0.0083,  0.0016, -0.0018),  # least
        ( 0.0658,  0.1642,  0.0597, -0.0419,  0.0843, -0.0411, -0.0041),  # first_up
        ( 0.3408,  0.4549,  0.3510,  0.3032,  0.2862,  0.3792, -0.0396),  # first_down
        ( 0.0029,  0.0027,  0.0023,  0.0028, -0.0010, -0.0010,  0.0003),  # smallest_current
        ( 0.3885,  0.7169,  1.0222,  1.0694,  0.0760,  0.0930,  0.0072),  # second_up
        ( 0.2624,  0.2723,  0.2707,  0.1523,  0.0262, -0.0343, -0.0070),  # second_down
        ( 0.0181, -0.0237, -0.0386, -0.0003,  0.0018, -0.0136,  0.0024),  # second_offset
        ( 0.0441,  0.0754,  0.1432,  0.1907, -0.0054,  0.0096, -0.0054),  # closing
        ( 0.0542,  0.0521,  0.0557,  0.0552, -0.0039,  0.0025,  0.0010),  # second_least
        ( 0.1254,  0.1274,  0.1579,  0.3239, -0.0427,  0.0096,  0.0549),  # loop_lag
        (-0.0455, -0.0215, -0.0161, -0.0067,  0.0004,  0.0061,  0.0069),  # input_bend
        ( 0.0699, -0.0342, -0.0553, -0.0047,  0.0428, -0.0325, -0.0061),  # upward_offset
    ]),
    mixes=np.array([
        (-1.0264, -0.9798, -1.0568, -1.1334,  0.0467, -0.0475, -0.0379),  # low-pass: low
        ( 0.0314,  0.0312, -0.0319, -0.0193,  0.0104,  0.0607, -0.0127),  # low-pass: band
        (-0.0002, -0.0048,  0.0135,  0.0191, -0.0033,  0.0064,  0.0003),  # low-pass: direct
        ( 0.0209,  0.0383,  0.0574,  0.0671,  0.0004,  0.0005, -0.0813),  # low-pass: bend
        ( 0.0176,  0.0129,  0.0115,  0.0138,  0.0043, -0.0021,  0.0066),  # low-pass: squeeze
        ( 0.0103,  0.0085,  0.0207,  0.0122,  0.0070,  0.0145,  0.0026),  # low-pass: direct_lag
        ( 0.1829,  0.2186,  0.3289,  0.3454,  0.0033,  0.0534, -0.0067),  # band-pass: low
        ( 1.1753,  1.1357,  1.1758,  1.1649, -0.1165,  0.0126,  0.1332),  # band-pass: band
        (-0.0028, -0.0413, -0.1243, -0.1204, -0.0165, -0.0693,  0.0146),  # band-pass: direct
        ( 0.0429,  0.0640,  0.0668,  0.0516,  0.0071,  0.0169,  0.0165),  # band-pass: bend
        ( 0.0214,  0.0263,  0.0323,  0.0336, -0.0071, -0.0038, -0.0048),  # band-pass: squeeze
        ( 0.0039,  0.0087,  0.0571,  0.1154, -0.0088, -0.0309, -0.0091),  # band-pass: direct_lag
        ( 0.7061,  0.7027,  0.7848,  0.8239, -0.1763, -0.1773, -0.0069),  # high-pass: low
        ( 0.8316,  0.8401,  0.8731,  1.0247, -0.8080, -0.7819, -0.0036),  # high-pass: band
        (-0.5685, -0.5591, -0.5971, -0.6014,  0.0160,  0.0432,  0.0070),  # high-pass: direct
        ( 0.0572,  0.0519,  0.0480,  0.0338, -0.0365, -0.0419,  0.0014),  # high-pass: bend
        ( 0.0240,  0.0279,  0.0287,  0.0253,  0.0117,  0.0132,  0.0014),  # high-pass: squeeze
        (-0.0005, -0.0052, -0.0121, -0.0002, -0.0033, -0.0162, -0.0068),  # high-pass: direct_lag
    ]),
)  # fmt: skip

_OPEN = _Fit(
    cutoffs=(800, 1023, 1400, 2047),
    curve={
        800: 0.9125, 900: 1.1192, 1023: 1.3872, 1400: 2.0763, 2047: 2.7894,
    },
    circuit=np.array([
        ( 0.0000,  0.0000,  0.0000,  0.0000, -0.0751, -0.1779, -0.1047),  # corner
        ( 1.3812,  1.3745,  1.2928,  1.2137, -0.9203, -0.8970,  0.0674),  # damping
        (-0.0426, -0.0520, -0.0504, -0.0438, -0.1654, -0.1593, -0.1276),  # high_high
        ( 0.0055, -0.0159, -0.0088, -0.0061,  0.0480,  0.0467,  0.2397),  # high_band
        ( 0.0209,  0.0058,  0.0116,  0.0256,  0.0297,  0.0115,  0.0146),  # high_low
        (-0.0116, -0.0086, -0.0220, -0.0181, -0.1320, -0.1336, -0.0444),  # band_band
        (-0.1154, -0.0561, -0.0380, -0.0403, -0.0207, -0.0412,  0.0484),  # band_low
        (-0.0597, -0.0662, -0.0683, -0.0737,  0.0376,  0.0183,  0.0402),  # low_low
        (-0.0141, -0.0177, -0.0170, -0.0151, -0.0319, -0.0308, -0.0515),  # high_cubed
        ( 0.0071,  0.0141,  0.0185,  0.0187,  0.0364,  0.0377,  0.0150),  # band_cubed
    ]),
    mixes=np.array([
        (-0.8117, -0.7164, -0.7484, -0.7630, -0.1811, -0.1523,  0.1339),  # low-pass: low
        (-0.1168, -0.0552, -0.1083, -0.1436, -0.1478, -0.1263, -0.0926),  # low-pass: band
        ( 0.0179,  0.0118, -0.0440, -0.0444,  0.0326,  0.0372, -0.0674),  # low-pass: direct
        ( 0.0032, -0.0142, -0.0128, -0.0110,  0.0147,  0.0090, -0.1153),  # low-pass: bend
        ( 0.0324,  0.0300,  0.0267,  0.0238,  0.0041,  0.0023,  0.0123),  # low-pass: squeeze
        ( 0.0137,  0.0551,  0.1013,  0.1241, -0.0485, -0.0374, -0.0364),  # band-pass: low
        ( 0.5950,  0.6180,  0.6257,  0.5926,  0.1449,  0.1815,  0.0846),  # band-pass: band
        ( 0.1216,  0.0858,  0.0386,  0.0196,  0.0705,  0.0604,  0.0487),  # band-pass: direct
        (-0.1149, -0.1059, -0.0992, -0.0892, -0.0662, -0.0692, -0.0518),  # band-pass: bend
        ( 0.0243,  0.0248,  0.0217,  0.0204, -0.0059, -0.0055, -0.0090),  # band-pass: squeeze
        ( 0.5040,  0.5118,  0.5192,  0.5213,  0.0055,  0.0170, -0.0110),  # high-pass: low
        ( 0.4737,  0.5072,  0.4678,  0.4501, -0.4916, -0.5063,  0.0136),  # high-pass: band
        (-0.5309, -0.5377, -0.5463, -0.5481, -0.0071, -0.0200,  0.0109),  # high-pass: direct
        (-0.1765, -0.2134, -0.1945, -0.1963, -0.1373, -0.1439,  0.0155),  # high-pass: bend
        ( 0.0499,  0.0487,  0.0431,  0.0386,  0.0332,  0.0310,  0.0186),  # high-pass: squeeze
    ]),
)  # fmt: skip


@lru_cache(maxsize=2048)
def measured(
    cutoff: int, resonance: int, mode: int, voices: int
) -> tuple[ClosedCircuit | OpenCircuit, OutputStage]:
    """`voices` is how many are routed to the filter."""
    fit = _OPEN if cutoff > LAST_CLOSED else _CLOSED
    first, *_, last = fit.cutoffs
    columns = np.array(
        [
            *_shares(fit.cutoffs, cutoff),
            *_shares((first, last), cutoff) * resonance / 15,
            voices - 1,
        ]
    )
    is_on = [bool(mode & bit) for bit in (LOW_PASS, BAND_PASS, HIGH_PASS)]
    mix = is_on @ (fit.mixes @ columns).reshape(3, -1)
    low, band, direct, bend, squeeze, *lag = mix.tolist()
    count = max(sum(is_on), 1)
    stage = OutputStage(Outputs(low, band, direct), bend / count, abs(squeeze) / count, *lag)

    values = (fit.circuit @ columns).tolist()
    values[0] += float(_shares(tuple(fit.curve), cutoff) @ list(fit.curve.values()))
    if fit is _OPEN:
        return OpenCircuit(*values), stage
    closed = ClosedCircuit(*values)
    return closed._replace(  # the loop divides by these
        first_up=max(closed.first_up, 0.01), closing=max(closed.closing, 0.01)
    ), stage


def _shares(cutoffs: tuple[int, ...], cutoff: int) -> NDArray[np.float64]:
    """The weight of each in a straight line between the two that lie around `cutoff`."""
    places = np.arange(len(cutoffs))
    place = np.interp(_converted(cutoff), [_converted(each) for each in cutoffs], places)
    return np.asarray(np.maximum(1 - abs(places - place), 0), np.float64)


@lru_cache(maxsize=2048)
def _converted(cutoff: int) -> float:
    """What the chip's converter makes of a cutoff. It drops back at 1024."""
    return sum(weight for bit, weight in enumerate(BIT_WEIGHTS_6581) if cutoff >> bit & 1)
