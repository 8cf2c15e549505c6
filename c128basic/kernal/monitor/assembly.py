"""Instructions to text and back, in the monitor's notation."""

from py65.devices.mpu6502 import MPU

from c128basic.kernal.monitor.line import Line, Mistake

# By py65's names for the addressing modes. Zeros stand for the operand's digits.
_SHAPES = {
    "imp": "", "acc": "", "imm": "#$00", "rel": "$0000", "ind": "($0000)",
    "zpg": "$00", "zpx": "$00,X", "zpy": "$00,Y", "inx": "($00,X)", "iny": "($00),Y",
    "abs": "$0000", "abx": "$0000,X", "aby": "$0000,Y",
}  # fmt: skip
_INSTRUCTIONS: list[tuple[str, str]] = MPU.disassemble  # a mnemonic and a mode for each opcode


def instruction_length(opcode: int) -> int:
    mode = _INSTRUCTIONS[opcode][1]
    return 2 if mode == "rel" else 1 + _SHAPES[mode].count("00")


def disassemble(address: int, code: bytes) -> bytes:
    """One instruction: its address, its bytes and its text."""
    mnemonic, mode = _INSTRUCTIONS[code[0]]
    operand = int.from_bytes(code[1:], "little", signed=mode == "rel")
    if mode == "rel":
        operand = address + 2 + operand & 0xFFFF
    zeros = "0" * _SHAPES[mode].count("0")
    text = zeros and _SHAPES[mode].replace(zeros, f"{operand:0{len(zeros)}X}")
    return f"{address:05X}  {code.hex(' ').upper():9}{mnemonic} {text}".encode()


def assemble(address: int, line: Line) -> bytes:
    """The instruction in the rest of the line. Nothing, if there is none."""
    mnemonic = _mnemonic(line)
    if not mnemonic:
        return b""
    shape, operand = _operand(line)
    for opcode, (name, mode) in enumerate(_INSTRUCTIONS):
        if (name, _SHAPES[mode]) != (mnemonic, shape):
            continue
        if mode == "rel":
            distance = operand - (address & 0xFFFF) - 2
            if not -128 <= distance < 128:
                raise Mistake
            operand = distance & 0xFF
        return bytes([opcode]) + operand.to_bytes(instruction_length(opcode) - 1, "little")
    raise Mistake


def _mnemonic(line: Line) -> str:
    """The first three characters in a row. That passes over the bytes of a disassembled line."""
    mnemonic = ""
    while len(mnemonic) < 3 and (code := line.take()):
        mnemonic = "" if chr(code) == " " else mnemonic + chr(code)
    return mnemonic


def _operand(line: Line) -> tuple[str, int]:
    shape, operand = "", None
    while line.peek():
        if operand is None:
            value = line.bare_number()
            if line.digits:
                if value > 0xFFFF:
                    raise Mistake
                is_long = value > 0xFF or (line.digits == 4 and line.base > 2)
                shape, operand = shape + ("$0000" if is_long else "$00"), value
        shape += chr(line.take()).strip(" \0")
    return shape, operand or 0
