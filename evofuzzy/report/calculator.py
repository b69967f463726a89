"""A model's formulas as plain data, which the form on a page works out in `formulas.js`."""

import math
from typing import Any

from evofuzzy.fuzzy.assessment import COVERAGE
from evofuzzy.fuzzy.formulas import Call, Cell, Formula, Step, call, firing_formulas
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Variable
from evofuzzy.levels import level_name


def schema(system: RuleSystem) -> dict[str, Any]:
    """What all models of a front share: their columns, and how cells are read."""
    return {
        "inputs": [
            {"name": each.name, "levels": getattr(each, "levels", None)} for each in system.inputs
        ],
        "markers": system.spelling.markers,
        "targets": system.output.names,
        "labels": list(map(level_name, system.output.labels)),
        "positive": system.output.positive,
        "coverage": COVERAGE,
    }


def calculator(system: RuleSystem) -> dict[str, Any]:
    """A formula is a number, `["cell", slot]`, `["step", place]` or `[operation, *arguments]`."""
    steps: list[Any] = []
    places: dict[str, int] = {}

    def plain(formula: Formula) -> Any:
        if isinstance(formula, Call):
            return [formula.operation, *map(plain, formula.arguments)]
        if isinstance(formula, Step):
            if formula.name not in places:
                steps.append(plain(formula.formula))
                places[formula.name] = len(steps) - 1
            return ["step", places[formula.name]]
        if isinstance(formula, Cell):
            return ["cell", formula.slot]
        return formula if math.isfinite(formula) else str(formula).replace("inf", "Infinity")

    output, base = system.output, system.base
    answers = [Step(f"answer_{at}", each) for at, each in enumerate(output.formulas(base))]
    holds = [Step(f"holds_{at}", each) for at, each in enumerate(firing_formulas(base.premises))]
    parts = output.rule_parts(base)
    return {
        "used": [_used(position, system.inputs[position]) for position in base.used],
        "answers": list(map(plain, answers)),
        "interval": list(map(plain, _bounds(system, answers[0], holds))),
        "holds": list(map(plain, holds)),
        "parts": {"meaning": parts.meaning, "formulas": list(map(plain, parts.formulas))},
        "steps": steps,
    }


def _used(position: int, variable: Variable) -> dict[str, Any]:
    facts = {key: getattr(variable, key, None) for key in ("low", "high", "fill")}
    return facts | {"position": position, "typical": variable.show(variable.encoded_fill)}


def _bounds(system: RuleSystem, prediction: Step, firing: list[Step]) -> list[Formula]:
    """There are none if the model has too few held-out errors."""
    if not system.intervals or system.intervals.greatest_coverage < COVERAGE:
        return []
    floor, ceiling = system.output.limits
    bounds = system.intervals.formulas(prediction, firing, COVERAGE)
    return [call("min", call("max", bound, floor), ceiling) for bound in bounds]
