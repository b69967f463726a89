"""A model as one C99 file or one Python file, which need nothing but the standard library."""

import math
import textwrap
from collections.abc import Callable
from typing import Any

from evofuzzy.formats.exports.templating import identifiers, render
from evofuzzy.fuzzy.formulas import Call, Cell, Formula, Step, parts_of
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.levels import CODE, MISSING, TRUTHS

Spelling = Callable[[str, list[str]], str]
"""From an operation and its arguments to a language's call."""

_INFIX = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "equals": "=="}
_MOST_CHAINED = 40
"""Python's compiler recurses on each + of a sum, so a longer one is a call."""


def to_c(system: RuleSystem, name: str) -> str:
    return render("model.c", prefix=identifiers([name])[0], **_parts(system, _in_c))


def to_python(system: RuleSystem, name: str) -> str:
    cells = {"missing": [*MISSING, *system.spelling.missing], "truths": TRUTHS, "code": CODE}
    return render("model.py", literal=ascii, **cells, **_parts(system, _in_python))


def _parts(system: RuleSystem, spelling: Spelling) -> dict[str, Any]:
    def spell(formula: Formula) -> str:
        match formula:
            case Step(name):
                return name
            case Cell(slot):
                return f"x[{slot}]"
            case Call(operation, arguments):
                texts = list(map(operand if operation in _INFIX else spell, arguments))
                return spelling(operation, texts)
        return repr(float(formula)).replace("inf", "INFINITY")

    def operand(formula: Formula) -> str:
        is_infix = isinstance(formula, Call) and formula.operation in _INFIX
        return f"({spell(formula)})" if is_infix else spell(formula)

    def lines(formula: Formula) -> list[str]:
        return textwrap.wrap(spell(formula), 90, break_long_words=False, break_on_hyphens=False)

    results = system.output.formulas(system.base)
    parts = parts_of(results)
    return {
        "inputs": system.inputs,
        "used": system.base.used,
        "markers": [marker for marker in system.spelling.markers if math.isfinite(marker)],
        "outputs": system.output.names,
        "labels": system.output.labels,
        "operations": {part.operation for part in parts if isinstance(part, Call)},
        "steps": [(s.comment, s.name, lines(s.formula)) for s in parts if isinstance(s, Step)],
        "results": list(map(lines, results)),
    }


def _in_c(operation: str, arguments: list[str]) -> str:
    if operation in ("min", "max"):
        if (half := len(arguments) // 2) == 0:
            return arguments[0]
        first, second = _in_c(operation, arguments[:half]), _in_c(operation, arguments[half:])
        return f"f{operation}({first}, {second})"
    return _in_either(operation, arguments)


def _in_python(operation: str, arguments: list[str]) -> str:
    if operation == "add" and len(arguments) > _MOST_CHAINED:
        return f"sum([{', '.join(arguments)}])"
    return _in_either(operation, arguments)


def _in_either(operation: str, arguments: list[str]) -> str:
    if operation in _INFIX:
        return f" {_INFIX[operation]} ".join(arguments)
    return f"{operation}({', '.join(arguments)})"
