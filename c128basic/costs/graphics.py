"""Drawing and sprites, beyond the cost of reading and evaluating their arguments.

Fitted to the real ROMs, with each statement timed in a loop.
"""

SETTING = 460  # a small number that is checked and stored, such as WIDTH's
READING = 800  # a function with one such number
GRAPHIC = 630
MOVE_PROGRAM_BYTE = 110
CLEAR_BITMAP = 116_000
CLEAR_COLOUR_RAM = 13_000
COLOR = 1000
CHAR = 1400
CHAR_ON_BITMAP = 570  # for each character
SWITCH_SPEED = 130

POINT = 550
POLAR = 2000
SCALING = 1900
SCALE_LIMITS = 5100

DRAW = 700
PLOT_ATTEMPT = 100
PLOT = 220  # more for a pixel that is on the screen
LINE = 450
LINE_STEP = 120
LINE_MINOR_STEP = 70
BOX = 6400
BOX_FILL_LINE = 680
CIRCLE = 4200
CIRCLE_CORNER = 5030
PAINT = 700
PAINT_RUN = 820
PAINT_PIXEL = 850
SSHAPE = 100
SSHAPE_BYTE = 470
GSHAPE = 200
GSHAPE_PIXEL = 674

MOVSPR = 400
SPRITE_LAUNCH = 1250
SPRITE_STEP = 205  # in every interrupt, for each unit of a moving sprite's speed
SPRITE_TO_STRING = 5200
SPRITE_BYTE = 65
POT = 2270
