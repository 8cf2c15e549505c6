"""The sample rates on offer. They stand apart so that naming them does not load numpy."""

DEFAULT_RATE = 44_100
RATES = range(8_000, 192_001)
