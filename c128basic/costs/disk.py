"""What the serial bus and a drive take, in units of work.

Every drive runs at the pace of a 1581, measured with its ROM in VICE. Seeks, rotation and the
motor's start are averaged into the figures.
"""

SELECT_FILE = 250  # the kernal's look-up in its table of open files
ADDRESS_DEVICE = 9_000  # TALK or LISTEN with a secondary address, and the release afterwards
SEND_BYTE = 840
RECEIVE_BYTE = 640
OPEN_FILE = 20_000  # or any other string that the drive answers from its memory
START_TRANSFER = 750_000  # of a load or a save
LOAD_BYTE = 172  # in burst mode
UPDATE_DISK = 1_100_000  # the directory and the allocation map are written back
