"""What memory access and machine code cost, in units of work."""

PEEK = 470
POKE = 40
POKE_NOT_ZERO = 290  # the value needs shifting
WAIT = 200
WAIT_POLL = 70
SYS = 380
SYS_REGISTER = 250
TRANSFER = 1700  # setting up the RAM expansion

# For 1000 cycles of machine code. The VIC takes its share, and so does the system's interrupt.
MASKED_CODE = 1070
INTERRUPTIBLE_CODE = 1137

ROM_ROUTINE = 30  # one that does next to nothing, or whose part spends the rest
FAR_ACCESS = 55
FLOAT_ADDITION = 250
FLOAT_PRODUCT = 2400
FLOAT_FUNCTION = 28_000
LOAD_FONT = 628_000
RESTORE_VECTORS = 900
INITIALISE_CHIPS = 1400
MONITOR_BYTE = 190


def conversion(value: int) -> int:
    """Shifting a small argument down to a whole number. Zero needs no shifting."""
    return 460 if value else 0
