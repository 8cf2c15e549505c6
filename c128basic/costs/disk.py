"""What the serial bus and a drive take, in units of work.

Every drive runs at the pace of a 1581. Seeks and rotation are averaged into the figures.
"""

SELECT_FILE = 250  # the kernal's look-up in its table of open files
ADDRESS_DEVICE = 2_800  # TALK or LISTEN with a secondary address, and the release afterwards
SEND_BYTE = 600
RECEIVE_BYTE = 600
OPEN_FILE = 150_000  # the drive searches its directory
LOAD_BYTE = 140  # burst mode
SAVE_BYTE = 800
