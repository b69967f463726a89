"""A model's formulas as plain data, which the form on a page works out in `formulas.js`."""

import math
from typing import Any

from evofuzzy.fuzzy.assessment import COVERAGE
from evofuzzy.fuzzy.formulas import Call, Cell, Formula, Step, firing_formulas
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.levels import level_name


def schema(system: RuleSystem) -> dict[str, Any]:
    """What all models of a front share: their columns, and how cells are read."""
    facts = "name", "levels", "low", "high", "fill"
    return {
        "inputs": [{key: getattr(each, key, None) for key in facts} for each in system.inputs],
        "markers": system.spelling.markers,
        "targets": system.output.names,
        "labels": list(map(level_name, system.output.labels)),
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

    parts = system.output.rule_parts(system.base)
    return {
        "used": system.base.used,
        "answers": list(map(plain, system.output.formulas(system.base))),
        "interval": [],
        "holds": list(map(plain, firing_formulas(system.base.premises))),
        "parts": {"meaning": parts.meaning, "formulas": list(map(plain, parts.formulas))},
        "steps": steps,
    }
