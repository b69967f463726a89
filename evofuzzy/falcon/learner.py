"""The on-line network's state, between the user's units and its own."""

from functools import cached_property
from typing import Any

import numpy as np

from evofuzzy.estimator.selection import front_of_one
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.falcon.grid import grid_premises
from evofuzzy.falcon.network import SIGMA, FalconNetwork, linked, spans_of
from evofuzzy.falcon.stream import Layer, Rules, Scratch, State, learn
from evofuzzy.fuzzy.columns import UNSEEN
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.variables import Nominal, Numeric

FIRST_OUTPUT_TERMS = 3
OVERLAP = 1.5
IN_ORDER = slice(None)
_SLICE = 2_000


class Learner:
    def __init__(
        self,
        data: TrainingSet,
        n_terms: int,
        most_terms: int,
        most_rules: int,
        rate: float,
        beta: float,
    ) -> None:
        self._used = [index for index, variable in enumerate(data.inputs) if variable.varies]
        used = [data.inputs[index] for index in self._used]
        self._low, self._span = (
            np.array([(v.low, v.high - v.low) if isinstance(v, Numeric) else (0, 1) for v in used])
            .reshape(-1, 2)
            .T
        )
        self._y_low, self._y_span = np.array([each.low for each in data.outputs]), spans_of(data)
        self._rate, self._beta, self._means = rate, beta, data.means
        self._mean_weight = data.total_weight / len(data.y)
        self.first = data.without_rows()
        self.latest: TrainingSet | None = None
        inputs = _even_layer(len(used), n_terms, n_terms)
        inputs.n_terms[[isinstance(each, Nominal) for each in used]] = 0
        self.state = State(
            inputs,
            _even_layer(len(data.outputs), FIRST_OUTPUT_TERMS, most_terms),
            Rules(
                np.zeros((most_rules, len(used)), int),
                np.zeros((most_rules, len(data.outputs)), int),
                np.zeros(most_rules),
                np.zeros(2, int),
            ),
            Scratch(
                np.zeros((len(used), n_terms)),
                np.zeros(most_rules),
                np.zeros(most_rules, int),
                np.zeros(most_terms),
                np.zeros(len(used), int),
            ),
        )

    def learn(self, data: TrainingSet, order: Any) -> None:
        """A row with a level that came too late to have rules teaches nothing."""
        X = (data.X[:, self._used] - self._low) / self._span
        y = (data.y.reshape(len(X), -1) - self._y_low) / self._y_span
        weight = np.minimum(data.weight * data.total_weight / self._mean_weight, 5)
        known = ~(X[:, self.state.inputs.n_terms == 0] == UNSEEN).any(axis=1)
        rows = np.arange(len(X))[order]
        for part in np.split(rows[known[rows]], range(_SLICE, len(rows), _SLICE)):
            cells, targets = np.ascontiguousarray(X[part]), np.ascontiguousarray(y[part])
            learn(cells, targets, weight[part], self.state, self._rate, self._beta)
        self.latest = data
        self.__dict__.pop("front", None)

    @cached_property
    def front(self) -> Front:
        """The latest rows are held only until they have given its training error."""
        rows, self.latest = self.latest, None
        assert rows is not None
        return front_of_one(self.network().system(self.first), rows)

    def network(self) -> FalconNetwork:
        inputs, outputs, rules, _ = self.state
        terms = {}
        for place, column in enumerate(self._used):
            levels = np.arange(len(self.first.inputs[column].words), dtype=float)
            scaled = (
                self._low[place] + self._span[place] * inputs.centre[place],
                self._span[place] * inputs.width[place],
            )
            terms[column] = scaled if inputs.n_terms[place] else (levels, levels)
        ends = zip(
            *outputs,
            rules.link[: rules.tally[0]].T,
            self._y_low,
            self._y_span,
            self._means,
            strict=True,
        )
        return FalconNetwork(
            grid_premises(self.first.inputs, terms, rules.cell[: rules.tally[0]]),
            tuple(
                linked(low + span * centre[:n], SIGMA * span * width[:n], link, mean)
                for centre, width, n, link, low, span, mean in ends
            ),
        )


def _even_layer(n_variables: int, n_terms: int, capacity: int) -> Layer:
    centre = np.zeros((n_variables, capacity))
    centre[:, :n_terms] = np.linspace(0, 1, n_terms)
    return Layer(
        centre, np.full_like(centre, 1 / (n_terms - 1) / OVERLAP), np.full(n_variables, n_terms)
    )
