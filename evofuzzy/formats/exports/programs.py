"""A model as one C99 file or one Python file, which need nothing but the standard library."""

import math
import textwrap
from collections.abc import Callable
from typing import Any

from evofuzzy.formats.exports.expressions import ARITHMETIC, expression
from evofuzzy.formats.exports.lookups import missing_texts
from evofuzzy.formats.exports.templating import identifiers, render
from evofuzzy.fuzzy.formulas import Call, Cell, Formula, Step, parts_of
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.levels import CODE, TRUTHS

_INFIX = ARITHMETIC | {"equals": " == "}
_MOST_CHAINED = 40
"""Python's compiler recurses on each + of a sum, so a longer one is a call."""


def to_c(system: RuleSystem, name: str) -> str:
    return render("model.c", prefix=identifiers([name])[0], **_template_values(system, _in_c))


def to_python(system: RuleSystem, name: str) -> str:
    cells = {"missing": missing_texts(system), "truths": TRUTHS, "code": CODE}
    return render("model.py", literal=ascii, **cells, **_template_values(system, _in_python))


def _template_values(system: RuleSystem, spell: Callable[[Formula], str]) -> dict[str, Any]:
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


def _in_c(formula: Formula) -> str:
    return expression(formula, _atom, _c_function, _INFIX)


def _in_python(formula: Formula) -> str:
    return expression(_with_sums(formula), _atom, _python_function, _INFIX)


def _atom(part: float | Cell | Step) -> str:
    match part:
        case Step(name):
            return name
        case Cell(slot):
            return f"x[{slot}]"
    return repr(float(part)).replace("inf", "INFINITY")


def _c_function(operation: str, arguments: list[str]) -> str:
    """`fmin` and `fmax` take two numbers."""
    if operation not in ("min", "max"):
        return f"{operation}({', '.join(arguments)})"
    if (half := len(arguments) // 2) == 0:
        return arguments[0]
    first, second = (_c_function(operation, part) for part in (arguments[:half], arguments[half:]))
    return f"f{operation}({first}, {second})"


def _python_function(operation: str, arguments: list[str]) -> str:
    listed = ", ".join(arguments)
    return f"sum([{listed}])" if operation == "sum" else f"{operation}({listed})"


def _with_sums(formula: Formula) -> Formula:
    if not isinstance(formula, Call):
        return formula
    is_long = formula.operation == "add" and len(formula.arguments) > _MOST_CHAINED
    return Call("sum" if is_long else formula.operation, tuple(map(_with_sums, formula.arguments)))
