"""A model as one C99 file or one Python file, which need nothing but the standard library."""

import math
from typing import Any

from evofuzzy.formats.templating import identifiers, render
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.outputs import ClassOutput, LinearOutput, TermOutput, WordOutput
from evofuzzy.fuzzy.rules import Line
from evofuzzy.fuzzy.shapes import BELL, GAUSSIAN, TRAPEZOID, Shape
from evofuzzy.fuzzy.system import RuleSystem

_FUNCTIONS = {TRAPEZOID: "log_trapezoid", GAUSSIAN: "log_gaussian", BELL: "log_bell"}


def to_c(system: RuleSystem, name: str) -> str:
    return render("model.c", prefix=identifiers([name])[0], **_parts(system))


def to_python(system: RuleSystem, name: str) -> str:
    return render("model.py", literal=ascii, **_parts(system))


def _parts(system: RuleSystem) -> dict[str, Any]:
    """Expressions here read the same in both languages."""
    base, premises, output = system.base, system.base.premises, system.output
    sets = list(map(_membership, premises.shapes, premises.column, premises.parameters))
    weights = [*premises.weights.tolist(), output.else_weight]
    logs = [_number(math.log(weight) if weight else -math.inf) for weight in weights]
    logs[-1] = logs[-1] if output.else_weight else "-1e308"  # it counts only where no rule fires
    firing = [
        _conjunction(log, sets, system.conjunction)
        for log, sets in zip(logs, [*premises.members, ()], strict=True)
    ]
    for first, *others in output.rivals(system.rules) if isinstance(output, LinearOutput) else ():
        for other in others:
            firing[first], firing[other] = f"fmax({firing[first]}, {firing[other]})", "-INFINITY"
    parts = {
        "inputs": system.inputs,
        "used": base.used,
        "outputs": output.names,
        "functions": {_FUNCTIONS[shape] for shape in premises.shapes},
        "sets": sets,
        "rules": list(zip([*system.rule_texts(), output.otherwise()], firing, strict=True)),
        "kind": output.kind,
    }
    if isinstance(output, ClassOutput):
        concluded = output.concluded(system.rules).tolist()
        return parts | {
            "classes": output.classes,
            "concluded": concluded,
            "by_max": output.aggregation == "max",
        }
    if isinstance(output, TermOutput):
        return parts | {
            "terms": [[part.tolist() for part in terms] for terms in output.terms(system.rules)]
        }
    if isinstance(output, WordOutput):
        values = list(map(_number, output.cores(system.rules)))
    else:
        values = [_line(rule.concluding(Line), system) for rule in system.rules]
    return parts | {"values": [*values, _number(output.else_value)]}


def _membership(shape: Shape, column: int, parameters: Array) -> str:
    numbers = ", ".join(map(_number, parameters[: shape.n_parameters]))
    return f"{_FUNCTIONS[shape]}(x[{column}], {numbers})"


def _conjunction(log_weight: str, sets: tuple[int, ...], conjunction: str) -> str:
    terms = [f"m[{index}]" for index in sets]
    while conjunction == "min" and len(terms) > 1:
        terms = [*terms[2:], f"fmin({terms[0]}, {terms[1]})"]
    return " + ".join(terms if terms and log_weight == "0.0" else [*terms, log_weight])


def _line(line: Line, system: RuleSystem) -> str:
    terms = [_number(line.intercept)]
    for slope in line.slopes:
        cell = f"x[{system.base.used.index(system.base.position[slope.variable])}]"
        if slope.level is not None:
            cell = f"({cell} == {system.base.variable(slope.variable).words.index(slope.level)})"
        terms.append(f"{_number(slope.coefficient)} * {cell}")
    return " + ".join(terms)


def _number(value: float) -> str:
    return repr(float(value)).replace("inf", "INFINITY")
