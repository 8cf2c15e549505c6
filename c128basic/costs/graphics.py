"""Drawing and sprites, beyond the cost of reading and evaluating their arguments.

Fitted to the real ROMs, with each statement timed in a loop.
"""

READING = 340  # a function that looks up a setting
GRAPHIC = 170
MOVE_PROGRAM_BYTE = 110
CLEAR_BITMAP = 116_000
CLEAR_COLOUR_RAM = 13_000
COLOR = 500
CHAR = 1400
# For each character.
CHAR_ON_TEXT = 45
CHAR_ON_BITMAP = 570
CHAR_IN_MULTICOLOUR = 800
SWITCH_SPEED = 130

POINT = 550
POLAR = 2600
RELATIVE = 170
SCALING = 1900
SCALE = 150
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

MOVSPR = 200
SPRITE_LAUNCH = 750
SPRITE_SHOWN = 110  # in every frame, while the VIC fetches its rows
SPRITE_STEP = 195  # in every interrupt, for each unit of a moving sprite's speed
SPRITE_TO_STRING = 4200
SPRITE_BYTE = 75
POT = 2270
