"""Memory and machine code."""

from c128basic.statements.family import Family


class SystemStatements(Family):
    pass
