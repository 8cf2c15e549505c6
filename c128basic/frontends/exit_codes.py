"""How a run, or any other command, ends."""

DONE = 0
FAILED = 1  # the program stopped on an error
BAD_INPUT = 2
KILLED = 128  # plus the signal's number, as shells report it
INTERRUPTED = 130
