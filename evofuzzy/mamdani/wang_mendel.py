"""Wang and Mendel's (1992) method: each row proposes a rule, and each cell keeps its strongest."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evofuzzy.errors import InputError
from evofuzzy.estimator import settings
from evofuzzy.estimator.base import FrontRegressor
from evofuzzy.estimator.selection import front_of_one
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.fuzzy.hedge import NAMES
from evofuzzy.fuzzy.outputs import WordOutput
from evofuzzy.fuzzy.rules import Condition, Rule
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Nominal, Variable, with_even_sets
from evofuzzy.mamdani.problem import PAPER_ELSE_WEIGHT

MAX_COMPLEXITY = 1_000_000


class WangMendelRegressor(FrontRegressor):
    """One rule for each occupied cell of a grid of `n_terms` even triangles a variable."""

    def __init__(self, *, n_terms: int = 5) -> None:
        self.n_terms = n_terms

    def fit(self, X: Rows, y: Any, sample_weight: Any = None) -> Self:
        """A row's weight counts in the ELSE rule's mean. A row of weight 0 proposes no rule."""
        n_terms = settings.whole("n_terms", self.n_terms, 2, len(NAMES))
        data = self._training_set(X, y, sample_weight)
        inputs = tuple(with_even_sets(variable, n_terms) for variable in data.inputs)
        output = with_even_sets(data.output, n_terms)
        used = [index for index, variable in enumerate(inputs) if variable.varies]
        rules = _rules(data, inputs, used, output) if used and output.varies else ()
        # A row fires its own cell's rule with as little as 1/2 for each input.
        else_weight = max(PAPER_ELSE_WEIGHT * 0.5 ** len(used), 1e-300)
        system = RuleSystem(inputs, rules, WordOutput(output, data.mean, else_weight))
        self._adopt(front_of_one(system, data), data)
        return self


def _rules(
    data: TrainingSet, inputs: tuple[Variable, ...], used: list[int], output: Variable
) -> tuple[Rule, ...]:
    nearest = [*(_nearest(inputs[i], data.X[:, i]) for i in used), _nearest(output, data.y)]
    words = pd.DataFrame(np.column_stack([word for word, _ in nearest]))
    words["weakness"] = -np.round(sum(np.log(degree) for _, degree in nearest), 9)
    premise = list(range(len(used)))
    cells = words.sort_values(["weakness", len(used)]).drop_duplicates(premise).sort_values(premise)
    if len(cells) * len(used) > MAX_COMPLEXITY:
        raise InputError(
            f"this grid needs {len(cells):,} rules of {len(used)} conditions, over the limit of "
            f"{MAX_COMPLEXITY:,} conditions: lower n_terms, or use a clustering method"
        )
    conditions = [[Condition(inputs[i].name, word) for word in inputs[i].words] for i in used]
    conclusions = output.words
    return tuple(
        Rule(tuple(map(list.__getitem__, conditions, cell)), conclusions[conclusion])
        for *cell, conclusion in cells.drop(columns="weakness").to_numpy().tolist()
    )


def _nearest(
    variable: Variable, values: NDArray[np.float64]
) -> tuple[NDArray[np.int16], NDArray[np.float64]]:
    """Each value's best word, and its membership there."""
    if isinstance(variable, Nominal):
        return values.astype(np.int16), np.ones(len(values))
    position = (values - variable.low) / (variable.high - variable.low) * (len(variable.sets) - 1)
    word = np.rint(position)
    return word.astype(np.int16), 1 - np.abs(position - word)
