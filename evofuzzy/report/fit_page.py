"""The page of a fit. It shows one model of the front at a time."""

from pathlib import Path
from typing import Any

from evofuzzy.data.dataset import Dataset
from evofuzzy.experiment.holdout import Holdout
from evofuzzy.formats.readable import readable
from evofuzzy.fuzzy.arrays import Array, Matrix
from evofuzzy.fuzzy.columns import checked_weights
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.measures import MEASURES, as_rmse
from evofuzzy.fuzzy.readability import MOST_FIRINGS, rule_figures
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.report.calculator import calculator, schema
from evofuzzy.report.influence import Influence
from evofuzzy.report.page import PAGE, write_page
from evofuzzy.report.verdict import Verdicts

_ONLY_IN_CSV = "support", "rows_call_for", "class"
_CURVES = {"training": "training rows", "held-out": "held-out folds"}


def write_fit_page(folder: Path, front: Front, data: Dataset, holdout: Holdout | None) -> None:
    stride = 1 + sum(system.n_rules for system in front) * len(data) // MOST_FIRINGS
    rows, y = front.encode(data.X[::stride]), data.y[::stride].to_numpy()
    weight = checked_weights(data.weight, len(data))[::stride]
    verdicts, influence = Verdicts(front, data, holdout), Influence(front, rows, weight)
    content = {
        "schema": schema(front.selected),
        "front": _front(front),
        "selected": front.selected_index,
        "ruleRows": f"{'the' if stride == 1 else f'one in {stride} of the'} {len(data):,}",
        "verdicts": verdicts.shared,
        "influence": influence.shared,
        "models": [
            {
                **readable(system),
                "ruleColumns": _rule_columns(system, rows, y, weight),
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
    is_squared = front.measure == "half_mse"
    return {
        "measure": "RMSE" if is_squared else MEASURES[front.measure],
        "models": [
            {
                "rules": system.n_rules,
                "complexity": system.complexity,
                "objectives": {each.name: each.values[index] for each in front.objectives},
                "selected": index == front.selected_index,
            }
            for index, system in enumerate(front)
        ],
        "curves": {
            _CURVES[rows]: as_rmse(errors) if is_squared else errors
            for rows, errors in front.known_errors.items()
        },
    }


def _rule_columns(system: RuleSystem, rows: Matrix, y: Any, weight: Array) -> dict[str, Any]:
    columns = rule_figures(system, rows, y, weight).items()
    return {name: cells for name, cells in columns if name not in _ONLY_IN_CSV}
