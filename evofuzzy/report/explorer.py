"""The data behind the page's clickable fronts."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.measures import MEASURES
from evofuzzy.fuzzy.sets import Meaning
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Numeric

MOST_RULES = 100
MOST_VARIABLES = 24


def explorable(
    label: str, front: Front, test_errors: Sequence[float] = (), most_models: int = 1000
) -> dict[str, Any]:
    """A front thinned to `most_models`, with both ends and the selected model kept."""
    spread = np.linspace(0, len(front) - 1, min(most_models, len(front))).round().astype(int)
    errors = {**front.known_errors, **({"test": test_errors} if test_errors else {})}
    return {
        "label": label,
        "measure": MEASURES[front.measure],
        "models": [
            {
                "index": index,
                "selected": index == front.selected_index,
                "errors": {rows: each[index] for rows, each in errors.items()},
                **_model(front[index]),
            }
            for index in sorted({*spread.tolist(), front.selected_index})
        ],
    }


def _model(system: RuleSystem) -> dict[str, Any]:
    return {
        "complexity": system.complexity,
        "nRules": system.n_rules,
        "rules": system.lines(MOST_RULES),
        "variables": [_variable(*each) for each in system.worded()[-MOST_VARIABLES:]],
    }


def _variable(variable: Numeric, used: list[Meaning]) -> dict[str, Any]:
    """Outlines are in thousandths of the axis, which keeps the page small."""
    low, high = variable.span
    sets = []
    for each in used:
        x = each.outline(low, high)
        points = np.array([(x - low) / ((high - low) or 1), each.membership(x)]).T
        sets.append([variable.label(each), (1000 * points).round().astype(int).ravel().tolist()])
    return {"name": variable.name, "ends": [variable.show(low), variable.show(high)], "sets": sets}
