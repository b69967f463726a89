"""The page of a fit. It shows one model of the front at a time."""

from pathlib import Path
from typing import Any

import numpy as np

from evofuzzy.data.dataset import Dataset
from evofuzzy.experiment.holdout import Holdout
from evofuzzy.formats.readable import readable
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.measures import MEASURES
from evofuzzy.fuzzy.readability import MOST_FIRINGS, rule_table
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.report.calculator import calculator, schema
from evofuzzy.report.influence import Influence
from evofuzzy.report.page import PAGE, write_page
from evofuzzy.report.verdict import Verdicts
from evofuzzy.report.wording import as_argument

_ONLY_IN_CSV = "rule", "support", "rows_call_for"
_CURVES = {"training": "training rows", "held-out": "held-out folds"}


def write_fit_page(folder: Path, front: Front, data: Dataset, holdout: Holdout | None) -> None:
    stride = 1 + sum(system.n_rules for system in front) * len(data) // MOST_FIRINGS
    some = data.take(np.arange(0, len(data), stride))
    verdicts, influence = Verdicts(front, data, holdout), Influence(front, front.encode(some.X))
    content = {
        "folder": as_argument(folder),
        "schema": schema(front.selected),
        "front": _front(front),
        "selected": front.selected_index,
        "ruleRows": f"{'the' if stride == 1 else f'one in {stride} of the'} {len(data):,}",
        "verdicts": verdicts.shared,
        "influence": influence.shared,
        "models": [
            {
                **readable(system),
                "ruleColumns": _rule_columns(system, some),
                "verdict": verdicts.of(index),
                "influence": influence.of(system),
                "calculator": calculator(system),
            }
            for index, system in enumerate(front)
        ],
    }
    title = f"Rules for {data.y.name} in {data.name}"
    write_page(folder / PAGE, "fit", title, content, notes=data.notes)


def _front(front: Front) -> dict[str, Any]:
    """People are shown the RMSE, which is in the target's unit."""
    is_squared = front.measure == "half_mse"
    return {
        "measure": "RMSE" if is_squared else MEASURES[front.measure],
        "complexities": [system.complexity for system in front],
        "curves": {
            _CURVES[rows]: np.sqrt(2 * np.array(errors)) if is_squared else errors
            for rows, errors in front.known_errors.items()
        },
    }


def _rule_columns(system: RuleSystem, data: Dataset) -> dict[str, list[Any]]:
    columns = rule_table(system, data.X, data.y).items()
    return {name: cells.tolist() for name, cells in columns if name not in _ONLY_IN_CSV}
