"""The on-line network's state, between the user's units and its own."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from evofuzzy.estimator.selection import front_of_one
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.falcon.grid import grid_premises
from evofuzzy.falcon.network import SIGMA_A_WIDTH, FalconNetwork, spans_of, terms_with_else
from evofuzzy.falcon.stream import Layer, Rules, Scratch, State, learn
from evofuzzy.fuzzy.arrays import Indices
from evofuzzy.fuzzy.columns import UNSEEN
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.variables import Nominal, Numeric, Variable

FIRST_OUTPUT_TERMS = 3
OVERLAP = 1.5
_ROWS_A_CALL = 2_000
"""Ctrl-C is heard between calls of the kernel."""


class Learner:
    """It scales rows for the kernels of `stream.py`, and scales their state back to a network."""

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
        ranges = [(v.low, v.high - v.low) if isinstance(v, Numeric) else (0, 1) for v in used]
        self._low, self._span = np.array(ranges).reshape(-1, 2).T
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
                cell=np.zeros((most_rules, len(used)), int),
                link=np.zeros((most_rules, len(data.outputs)), int),
                use=np.zeros(most_rules),
                n_made=np.zeros(1, int),
            ),
            Scratch(
                distance=np.zeros((len(used), n_terms)),
                firing=np.zeros(most_rules),
                weakest=np.zeros(most_rules, int),
                degree=np.zeros(most_terms),
                winner=np.zeros(len(used), int),
            ),
            n_rows_seen=np.zeros(1, int),
        )

    def take_in(self, inputs: tuple[Variable, ...]) -> None:
        """The same inputs, with more levels. Rules so far were of the first, if it was alone."""
        self.first, (layer, _, rules, scratch, _) = replace(self.first, inputs=inputs), self.state
        new = [at for at, each in enumerate(inputs) if each.varies and at not in self._used]
        places = np.searchsorted(self._used, new)
        self._used = sorted([*self._used, *new])
        self._low, self._span = np.insert(self._low, places, 0), np.insert(self._span, places, 1)
        self.state = self.state._replace(
            inputs=Layer._make(np.insert(each, places, 0, axis=0) for each in layer),
            rules=rules._replace(cell=np.insert(rules.cell, places, 0, axis=1)),
            scratch=scratch._replace(
                distance=np.insert(scratch.distance, places, 0, axis=0),
                winner=np.insert(scratch.winner, places, 0),
            ),
        )

    def learn(self, data: TrainingSet, order: Indices | None = None) -> None:
        """A row with a level past the most that an input may have teaches nothing."""
        X = (data.X[:, self._used] - self._low) / self._span
        y = (data.y.reshape(len(X), -1) - self._y_low) / self._y_span
        weight = np.minimum(data.weight * data.total_weight / self._mean_weight, 5)
        known = ~(X[:, self.state.inputs.n_terms == 0] == UNSEEN).any(axis=1)
        rows = np.arange(len(X)) if order is None else order
        for part in np.split(rows[known[rows]], range(_ROWS_A_CALL, len(rows), _ROWS_A_CALL)):
            cells, targets = np.ascontiguousarray(X[part]), np.ascontiguousarray(y[part])
            learn(cells, targets, weight[part], self.state, self._rate, self._beta)
        self.latest = data
        self.__dict__.pop("front", None)

    @cached_property
    def front(self) -> Front:
        """The latest rows are held only until they have given its training error."""
        rows, self.latest = self.latest, None
        assert rows is not None
        system = self.network().system(self.first)
        return front_of_one(system, rows).with_spelling(self.first.style.spelling)

    def network(self) -> FalconNetwork:
        inputs, outputs, rules = self.state.inputs, self.state.outputs, self.state.rules
        cells, links = rules.cell[: rules.n_made[0]], rules.link[: rules.n_made[0]]
        input_terms = {
            column: (low + span * inputs.centre[place], span * inputs.width[place])
            for place, (column, low, span) in enumerate(
                zip(self._used, self._low, self._span, strict=True)
            )
        }
        output_terms = []
        for place, count in enumerate(outputs.n_terms):
            low, span = self._y_low[place], self._y_span[place]
            cores = low + span * outputs.centre[place, :count]
            sigmas = SIGMA_A_WIDTH * span * outputs.width[place, :count]
            output_terms.append(terms_with_else(cores, sigmas, links[:, place], self._means[place]))
        premises = grid_premises(self.first.inputs, input_terms, cells)
        return FalconNetwork(premises, tuple(output_terms))


def _even_layer(n_variables: int, n_terms: int, capacity: int) -> Layer:
    centre = np.zeros((n_variables, capacity))
    centre[:, :n_terms] = np.linspace(0, 1, n_terms)
    return Layer(
        centre, np.full_like(centre, 1 / (n_terms - 1) / OVERLAP), np.full(n_variables, n_terms)
    )
