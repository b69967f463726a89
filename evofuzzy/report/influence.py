"""Which inputs matter to each model of a front, and how its answer moves with each."""

from dataclasses import replace
from operator import itemgetter
from typing import Any

import numpy as np

from evofuzzy.fuzzy.arrays import Array, Matrix
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.importance import N_SWAPS, in_proportion, swap_shares
from evofuzzy.fuzzy.rulebase import Predictor
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Nominal, Variable

N_POINTS, N_ROWS = 25, 128
"""A curve has up to so many points, each the mean answer for so many rows."""
MOST_WORK = 3e8
"""Conditions × rows, for a whole page. Larger models are measured on fewer rows."""
_SPARSE = 10
"""A model that uses under one in so many inputs is cut down to them, to spare copying the rest."""


class Influence:
    """`rows` are the encoded training rows."""

    def __init__(self, front: Front, rows: Matrix, weight: Array) -> None:
        inputs = front.selected.inputs
        used = sorted({position for system in front for position in system.base.used})
        self._spreads = {at: _spread(inputs[at], rows[:, at], weight) for at in used}
        cost = {at: N_SWAPS + N_ROWS * len(self._spreads[at]["points"]) for at in used}
        work = sum(system.complexity * cost[at] for system in front for at in system.base.used)
        share = min(1.0, MOST_WORK / (1 + work))
        # Laid out by column, as `encode` does, or the predictor would be compiled a second time.
        self._drawn = np.asfortranarray(rows[in_proportion(weight, max(64, int(share * N_SWAPS)))])
        self._sample, self._weight = rows, weight
        if len(rows) > (most := max(4, int(share * N_ROWS))):
            self._sample, self._weight = rows[in_proportion(weight, most)], np.ones(most)

    @property
    def shared(self) -> dict[str, Any]:
        return {"spreads": self._spreads, "rows": len(self._sample), "swaps": len(self._drawn)}

    def of(self, system: RuleSystem) -> list[dict[str, Any]]:
        """For each input in use, the most important first."""
        used, rows, sample = system.base.used, self._drawn, self._sample
        columns = used
        if 0 < _SPARSE * len(used) < len(system.inputs):
            system = replace(system, inputs=system.used_inputs)
            rows, sample, columns = rows[:, used], sample[:, used], system.base.used
        answer = system.answer_encoded
        shares = swap_shares(answer, rows, columns)
        found = [
            {
                "input": position,
                "share": shares[column],
                "curves": _dependence(
                    answer, sample, self._weight, column, self._spreads[position]["points"]
                ),
            }
            for position, column in zip(used, columns, strict=True)
        ]
        return sorted(found, key=itemgetter("share"), reverse=True)


def _dependence(
    answer: Predictor, sample: Matrix, weight: Array, column: int, points: Array
) -> Array:
    """The mean answer with a column set to each point, as `[target or class, point]`."""
    rows = np.tile(sample.T, len(points)).T
    rows[:, column] = np.repeat(points, len(sample))
    answers = answer(rows).reshape(len(points), len(sample), -1)
    return np.asarray(np.average(answers, axis=1, weights=weight).T)


def _spread(variable: Variable, cells: Array, weight: Array) -> dict[str, Any]:
    """Where to draw an input's curve, and where its rows lie."""
    cells = np.where(np.isnan(cells), variable.encoded_fill, cells)
    if isinstance(variable, Nominal):
        counts = np.bincount(
            cells[cells >= 0].astype(int), weight[cells >= 0], len(variable.levels)
        )
        return {"points": np.arange(len(counts)), "shares": counts / weight.sum()}
    shares = 0.01, *np.arange(1, 10) / 10, 0.99  # a few far values would squeeze the rest
    low, *deciles, high = np.quantile(cells, shares, weights=weight, method="inverted_cdf")
    low, high = (low, high) if low < high else (cells.min(), cells.max())
    if len(points := np.unique(cells)) > N_POINTS:
        points = np.union1d(deciles, np.linspace(low, high, N_POINTS - len(deciles)))
    return {"points": points, "deciles": deciles}
