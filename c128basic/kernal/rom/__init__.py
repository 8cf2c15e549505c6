"""What machine code finds at the ROMs' entry points: routines of our own, in Python."""
