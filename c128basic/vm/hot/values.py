"""The bytecode of expressions and assignments as Python source.

Whole numbers below 2**32 add and multiply exactly, in the ROM as in Python. So a value that is
known to be an int carries its bounds, and is checked only where they might not hold.
"""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from c128basic.compiler.bytecode import Instruction, Op
from c128basic.compiler.primitives import LONGEST_STRING, PRIMITIVES
from c128basic.costs import interpreter as costs
from c128basic.numbers import arithmetic
from c128basic.numbers.functions import next_random
from c128basic.vm.closures import needs_guard
from c128basic.vm.hot.source import Source, Untranslatable, identifier
from c128basic.vm.state import ROOMY_DEPTH, Definition, State
from c128basic.vm.variables import SMALL, compact

_EXACT = 2**32 - 1
_BOUNDS = {"b": (0, 0xFF), "w": (0, 0xFFFF), "i": (-0x8000, 0x7FFF)}
_CONVERSIONS = ("BYTE", "WORD", "SIGNED", "INTEGER")
_RELATIONS = {"<": "<", "=": "==", ">": ">", "<=": "<=", "=>": ">=", "<>": "!="}
_CHARACTERS = tuple(bytes([code]) for code in range(256))
_ARITHMETIC = {
    "+": (arithmetic.add, arithmetic.add_stored),
    "-": (arithmetic.subtract, arithmetic.subtract_stored),
    "*": (arithmetic.multiply, arithmetic.multiply_stored),
    "/": (arithmetic.divide, arithmetic.divide_stored),
}
_ROUND, _INT = Instruction(Op.APPLY, "ROUND"), Instruction(Op.APPLY, "INT")


class Kind(Enum):
    TRUTH = auto()  # a Python bool, for 0 or -1
    WHOLE = auto()  # an int within the bounds
    STORED = auto()  # any number without a rounding byte
    NUMBER = auto()
    STRING = auto()


class Value(NamedTuple):
    """`text` is an expression that cannot raise; whatever can is computed at once."""

    text: str
    kind: Kind
    low: int = 0
    high: int = 0


class Place(NamedTuple):
    name: str
    text: str
    is_element: bool


class Assumptions:
    """What the code of a whole region takes for granted about the variables."""

    def __init__(self, state: State, fractional: set[str], tracks_latest: bool) -> None:
        self.state = state
        self.fractional = fractional  # variables that are not always small ints; it grows
        self.whole: dict[str, None] = {}  # those that the code takes for small ints
        self.tracks_latest = tracks_latest
        self._whole_arrays: dict[str, bool] = {}

    def is_whole(self, name: str) -> bool:
        if name in self.fractional or type(self.state.variables.values[name]) is not int:
            return False
        self.whole[name] = None
        return True

    def is_whole_array(self, name: str) -> bool:
        if name not in self._whole_arrays:
            elements = self.state.variables.arrays[name].elements
            self._whole_arrays[name] = float not in map(type, elements)
        return self._whole_arrays[name]


class Translator:
    """One statement's values. Checks go to the source now, changes to `effects` for later."""

    def __init__(self, source: Source, assumed: Assumptions, speculates: bool) -> None:
        self._source = source
        self._assumed = assumed
        self.state = assumed.state
        self.speculates = speculates  # that whole numbers stay small, and arrays whole
        self.effects: list[str] = []
        self.cost = 0
        self._bound: dict[str, Value] = {}  # variables whose new value is not yet stored
        self._seed = "state.seed"
        self._depth = 0

    def translate(self, code: Sequence[Instruction]) -> list[Value]:
        stack: list[Any] = []
        for at, (op, operand) in enumerate(code):
            following = code[at + 1] if at + 1 < len(code) else None
            if op is Op.GUARD and not needs_guard(operand) or op is Op.OPEN_FOR:
                continue
            if op is Op.STORE:
                self.store(*_take(stack, 2))
            else:
                stack.append(self._value(op, operand, stack, following))
        return stack

    def _value(self, op: Op, operand: Any, stack: list[Any], following: Instruction | None) -> Any:
        match op:
            case Op.CONST:
                return self._constant(operand)
            case Op.LOAD:
                return self.load(operand)
            case Op.ELEMENT:
                return self._element(self._place(operand[0], _take(stack, operand[1])))
            case Op.LOCATE:
                return self._place(operand[0], _take(stack, operand[1]))
            case Op.MULTIPLY:
                return self._product(*_take(stack, 2), following)
            case Op.APPLY if operand in _ARITHMETIC:
                return self.arithmetic(operand, *_take(stack, 2), following)
            case Op.APPLY:
                return self._apply(operand, _take(stack, len(PRIMITIVES[operand].takes)))
            case Op.COMPARE | Op.COMPARE_STRINGS if operand in _RELATIONS:
                return self._comparison(_RELATIONS[operand], *_take(stack, 2))
            case Op.RND:
                return self._random(stack.pop())
            case Op.FN:
                return self._user_function(stack.pop(), *operand)
        raise Untranslatable

    # Variables

    def _constant(self, value: float | bytes) -> Value:
        if isinstance(value, bytes):
            return Value(self._source.constant(value), Kind.STRING)
        if type(value := compact(value)) is int:
            return Value(repr(value), Kind.WHOLE, value, value)
        return Value(
            repr(value), Kind.STORED if arithmetic.truncated(value) == value else Kind.NUMBER
        )

    def load(self, name: str) -> Value:
        if name in self._bound:
            return self._bound[name]
        if name.endswith(("$", "%")):
            return _typed_by_name(name, identifier(name))
        if self._assumed.is_whole(name):
            return Value(name, Kind.WHOLE, -SMALL, SMALL)
        return Value(name, Kind.STORED)

    def _place(self, name: str, subscripts: list[Value]) -> Place:
        if not subscripts:
            return Place(name, identifier(name), False)
        array = self.state.variables.arrays[name]
        if len(array.extents) != len(subscripts):
            raise Untranslatable
        terms, stride = [], 1
        for subscript, extent in zip(subscripts[:-1], array.extents, strict=False):
            terms.append(f"{self._narrow(subscript, 0, extent - 1).text} * {stride}")
            stride *= extent
        last = subscripts[-1].text  # too high a one is an IndexError
        index = " + ".join([*terms, f"{last} * {stride}"]).replace(" * 1 ", " ") if terms else last
        return Place(name, f"{self._source.constant(array.elements)}[{index}]", True)

    def _element(self, place: Place) -> Value:
        text = self._source.compute(place.text)
        if place.name.endswith(("$", "%")):
            return _typed_by_name(place.name, text)
        if self.speculates and self._assumed.is_whole_array(place.name):
            self._source.bail_if(f"type({text}) is not int")
            return Value(text, Kind.WHOLE, -SMALL, SMALL)
        return Value(text, Kind.STORED)

    def store(self, place: Place, value: Value) -> Value:
        if value.kind is Kind.STRING:
            value = self._atom(value)
            self._exchange_string(place, value.text)
        else:
            value = self.compact(value)
        if place.is_element:  # first, because it is the one change that can fail
            self.effects.insert(0, f"{place.text} = {value.text}")
        else:
            self._bound[place.name] = value = self._atom(value)
            self.effects.append(f"{place.text} = {value.text}")
            if value.kind is Kind.STORED:
                self._assumed.fractional.add(place.name)
        self.note_latest(value if value.text.isidentifier() else Value(place.text, value.kind))
        return value

    def note_latest(self, value: Value) -> None:
        if self._assumed.tracks_latest:
            self.effects.append(f"variables.latest = {value.text}")

    def _exchange_string(self, place: Place, new: str) -> None:
        old, length = self._source.compute(place.text), self._source.compute(f"len({new})")
        self._source.bail_if(f"{length} + 2 > variables.free")
        self.effects += [
            f"variables.free += (len({old}) + 2 if {old} else 0) - ({length} and {length} + 2)",
            f"work += {length} * {costs.STORED_BYTE}",
        ]

    def compact(self, value: Value) -> Value:
        """A rounded number, fit for a variable or a frame."""
        value = _number(value)
        if value.kind is Kind.WHOLE and (self.speculates or _within(value, -SMALL, SMALL)):
            return self._narrow(value, -SMALL, SMALL)
        text = self._atom(value).text
        return Value(
            self._source.compute(f"{text} if type({text}) is float else compact({text})"),
            Kind.STORED,
        )

    # Operators

    def arithmetic(
        self, sign: str, left: Value, right: Value, following: Instruction | None = _ROUND
    ) -> Value:
        left, right = _number(left), _number(right)
        if left.kind is right.kind is Kind.WHOLE:
            if sign != "/":
                exact = _whole_result(sign, left, right)
                if self.speculates or _within(exact, -_EXACT, _EXACT):
                    return (
                        exact
                        if _within(exact, -_EXACT, _EXACT)
                        else self._narrow(exact, -SMALL, SMALL)
                    )
            elif following == _INT and self.speculates:
                # Too far from the next whole number for the ROM's rounding to reach it.
                left, right = self._narrow(left, 0, SMALL), self._narrow(right, 1, SMALL)
                return Value(f"({left.text} // {right.text})", Kind.WHOLE, 0, left.high)
        general, stored = _ARITHMETIC[sign]
        if following == _ROUND and right.kind is not Kind.NUMBER:
            return Value(self._call(stored, left, right), Kind.STORED)
        return Value(self._call(general, left, right), Kind.NUMBER)

    def _product(self, left: Value, right: Value, following: Instruction | None) -> Value:
        if right.kind in (Kind.STORED, Kind.NUMBER):
            right = self._atom(right)
            charge = f"{costs.FRACTIONAL_MULTIPLIER} if {right.text} % 1 else 0"
            self.effects.append(f"work += {self._source.compute(charge)}")
        return self.arithmetic("*", left, right, following)

    def _comparison(self, relation: str, left: Value, right: Value) -> Value:
        left, right = _number(left), _number(right)
        if right.kind is Kind.NUMBER:
            return Value(
                f"({self._call(arithmetic.compare, left, right)} {relation} 0)", Kind.TRUTH
            )
        return Value(f"({left.text} {relation} {right.text})", Kind.TRUTH)

    def _apply(self, name: str, operands: list[Value]) -> Value:
        if all(operand.kind is Kind.TRUTH for operand in operands) and name in ("AND", "OR"):
            return Value(f"({operands[0].text} {name.lower()} {operands[1].text})", Kind.TRUTH)
        operands = list(map(_number, operands))
        if operands[0].kind is Kind.STRING:
            native = self._native_string(name, *operands)
        elif all(operand.kind is Kind.WHOLE for operand in operands):
            native = self._native_whole(name, *operands)
        else:
            native = self._native_number(name, operands[0])
        if native:
            return native
        function, _, gives = PRIMITIVES[name]
        text = self._call(function, *operands)
        if gives in _BOUNDS:
            return Value(text, Kind.WHOLE, *_BOUNDS[gives])
        if name == "INT" and self.speculates:
            self._source.bail_if(f"type({text}) is not int")
            return Value(text, Kind.WHOLE, -(2**31), 2**31)
        rounded = Kind.STORED if name in ("ROUND", "TRUNCATE") else Kind.NUMBER
        return Value(text, Kind.STRING if gives == "s" else rounded)

    def _native_whole(self, name: str, first: Value, *others: Value) -> Value | None:
        match name:
            case "ROUND" | "TRUNCATE" | "INT" if name != "INT" or _within(
                first, -(2**31) + 1, 2**31 - 1
            ):
                return first
            case "NEGATE":
                return Value(f"(-{first.text})", Kind.WHOLE, -first.high, -first.low)
            case "ABS":
                return Value(f"abs({first.text})", Kind.WHOLE, 0, max(first.high, -first.low))
            case "SUBSCRIPT":  # what it is a subscript of has a lower limit than 32767
                return self._narrow(first, 0, first.high)
            case "AND" | "OR":
                left, right = (self._narrow(each, *_BOUNDS["i"]) for each in (first, *others))
                masked = name == "AND" and right.low >= 0
                text = f"({left.text} {'&' if name == 'AND' else '|'} {right.text})"
                return Value(text, Kind.WHOLE, *((0, right.high) if masked else _BOUNDS["i"]))
            case "CHR$":
                return Value(f"{self._source.constant(_CHARACTERS)}[{first.text}]", Kind.STRING)
            case _ if name in _CONVERSIONS:
                return self._narrow(first, *_BOUNDS[PRIMITIVES[name].gives])
        return None

    def _native_number(self, name: str, first: Value) -> Value | None:
        match name:
            case "ROUND" | "TRUNCATE" if first.kind is Kind.STORED:
                return first
            case "NEGATE":
                return Value(f"(0 - {first.text})", first.kind)
            case "ABS":
                return Value(f"abs({first.text})", first.kind)
        return None

    def _native_string(self, name: str, first: Value, *others: Value) -> Value | None:
        match name:
            case "JOIN":
                joined = self._source.compute(f"{first.text} + {others[0].text}")
                self._source.bail_if(f"len({joined}) > {LONGEST_STRING}")
                return Value(joined, Kind.STRING)
            case "LEN":
                return Value(f"len({first.text})", Kind.WHOLE, *_BOUNDS["b"])
            case "LEFT$":
                return Value(f"{first.text}[:{others[0].text}]", Kind.STRING)
            case "MID$":
                start = self._source.compute(f"{self._narrow(others[0], 1, 0xFF).text} - 1")
                return Value(f"{first.text}[{start}:{start} + {others[1].text}]", Kind.STRING)
        return None

    def _random(self, argument: Value) -> Value:
        self._source.bail_if(f"{_number(argument).text} <= 0")
        self._seed = self._call(next_random, Value(self._seed, Kind.STORED))
        self.effects.append(f"state.seed = {self._seed}")
        return Value(self._seed, Kind.STORED)

    def _user_function(self, argument: Value, name: str, depth: int) -> Value:
        """The body is built in. DEF sees to it that this code goes when the body changes."""
        definition = self.state.variables.values[name]
        if not isinstance(definition, Definition) or self._depth + depth > ROOMY_DEPTH:
            raise Untranslatable
        body = definition.body
        if not body.linked or not self.state.steps.is_settled(body):
            raise Untranslatable
        outer = self._bound, self._depth
        self._bound = self._bound | {definition.parameter: self._atom(_number(argument))}
        self._depth += depth
        self._source.bail_if(f"state.depth > {ROOMY_DEPTH - self._depth}")
        self.cost += body.cost
        (result,) = self.translate(body.bytecode.code)
        self._bound, self._depth = outer
        return result

    # Helpers

    def _call(self, function: object, *arguments: Value) -> str:
        listed = ", ".join(argument.text for argument in arguments)
        return self._source.compute(f"{self._source.constant(function)}({listed})")

    def _atom(self, value: Value) -> Value:
        """The same value, cheap to repeat and safe from the statement's own changes."""
        if value.text[0] in "tk0123456789" and value.text.isalnum():
            return value
        return value._replace(text=self._source.compute(value.text))

    def _narrow(self, value: Value, low: int, high: int) -> Value:
        if _within(value, low, high):
            return value
        text = value.text if value.text.isidentifier() else self._source.compute(value.text)
        failures = [f"{text} < {low}"] * (value.low < low) + [f"{text} > {high}"] * (
            value.high > high
        )
        self._source.bail_if(" or ".join(failures))
        return Value(text, Kind.WHOLE, max(value.low, low), min(value.high, high))


def _take(stack: list[Any], count: int) -> Any:
    taken = stack[len(stack) - count :]
    del stack[len(stack) - count :]
    return taken


def _typed_by_name(name: str, text: str) -> Value:
    return Value(text, Kind.STRING) if name[-1] == "$" else Value(text, Kind.WHOLE, *_BOUNDS["i"])


def _number(value: Value) -> Value:
    return Value(f"(-{value.text})", Kind.WHOLE, -1, 0) if value.kind is Kind.TRUTH else value


def _within(value: Value, low: int, high: int) -> bool:
    return low <= value.low and value.high <= high


def _whole_result(sign: str, left: Value, right: Value) -> Value:
    if sign == "+":
        extremes = [left.low + right.low, left.high + right.high]
    elif sign == "-":
        extremes = [left.low - right.high, left.high - right.low]
    else:
        extremes = [a * b for a in (left.low, left.high) for b in (right.low, right.high)]
    return Value(f"({left.text} {sign} {right.text})", Kind.WHOLE, min(extremes), max(extremes))
