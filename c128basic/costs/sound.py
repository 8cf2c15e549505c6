"""What the sound statements cost, beyond reading their arguments."""

# PLAY's characters
SPACE = 70
LENGTH = 185
DOT = 165
ACCIDENTAL = 260
MEASURE = 228
LETTER = 220  # V, O, T, U or X
DIGIT = {ord("V"): 350, ord("O"): 360, ord("T"): 455, ord("U"): 410, ord("X"): 590}
FIND_NOTE = 210
FIND_REST = 130
START_NOTE = 110
WAKE = 130  # the rest of the interrupt that freed the voice
WRITE = 9  # from one of a note's writes to the next

CONVERSION = 325  # of each argument that is given, to a byte or a word
TEMPO = 110
VOL = 170
ENVELOPE = 750
FILTER = 480
SOUND = 230
