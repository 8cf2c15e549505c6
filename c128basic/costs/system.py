"""What memory access and machine code cost, in units of work."""

PEEK = 470
POKE = 40
BANK = 380
WAIT = 200
WAIT_POLL = 70
SYS = 380
# These two take less than the evaluator has charged for an argument.
RREG_VARIABLE = -240
USR = -220
TRANSFER = 1700  # setting up the RAM expansion

# For 1000 cycles of machine code. The VIC takes its share, and so does the system's interrupt.
MASKED_CODE = 1070
INTERRUPTIBLE_CODE = 1137

ROM_ROUTINE = 30  # one that does next to nothing, or whose part spends the rest
FAR_ACCESS = 55
FLOAT_ADDITION = 250
FLOAT_PRODUCT = 2400
FLOAT_FUNCTION = 28_000
MONITOR_BYTE = 190
