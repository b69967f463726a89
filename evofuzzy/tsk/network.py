"""A TSK model in training: its conclusions, its predictions and their derivatives."""

import copy
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.estimator.batch import Batch
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.estimator.tuning import Freedom
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.naming import spell_out
from evofuzzy.fuzzy.outputs import LinearOutput
from evofuzzy.fuzzy.premises import Premises
from evofuzzy.fuzzy.rulebase import shares_of
from evofuzzy.fuzzy.rules import Rule
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.tsk.features import Features
from evofuzzy.tsk.least_squares import RIDGES, Design, NormalEquations

MAX_COEFFICIENTS = 4_000
_ROWS_FOR_RIDGE = 10_000
_MOST_TUNING_ROWS = 20_000


class Network(NamedTuple):
    """A model's numbers. `Regression.system` makes rules of them."""

    premises: Premises
    offsets: Array
    """`[rule, feature]`: how each rule's line differs from the one line through all rows."""
    ridge: float


class Solution(NamedTuple):
    network: Network
    left_out_error: float
    """The leave-one-out mean squared error, in units of the target's range."""
    equations: NormalEquations
    """More rows can be added to them."""


class Regression:
    """Fits conclusions. The ridge pulls a rule that has few rows to the line through all rows.

    `among` holds the inputs that conclusions may use, by default all.
    """

    def __init__(self, data: TrainingSet, batch: Batch, among: Sequence[int] | None = None) -> None:
        self.data, self.batch = data, batch
        self.features = Features(
            data.inputs, batch, range(len(data.inputs)) if among is None else among
        )
        require_size(1, self.features.size)
        self.unit = (data.output.high - data.output.low) or 1.0
        self.centre = float(batch.weight @ batch.y) if data.output.varies else data.mean
        self._line = np.zeros(self.features.size)  # the next fit is of what this leaves
        self._line = self.fit(everywhere()).network.offsets[0]

    @property
    def most_rules(self) -> int:
        return max(1, MAX_COEFFICIENTS // (2 * self.features.size))

    def sample_for(self, premises: Premises) -> Batch:
        """The rows to tune sets on: all, unless an epoch would then take over about 50 ms."""
        unknowns = len(premises.members) * self.features.size + 2 * len(premises.shapes)
        return self.batch.head(int(np.clip(4e8 / unknowns**2, 3 * unknowns, _MOST_TUNING_ROWS)))

    def without_rows(self) -> Self:
        """A copy that is small, and holds none of a user's rows but their summary."""
        small = copy.copy(self)
        small.data = self.data.without_rows()
        small.batch = Batch(*(part[..., :0].copy() for part in self.batch))
        return small

    def fit(
        self, premises: Premises, batch: Batch | None = None, ridges: Array = RIDGES
    ) -> Solution:
        """Solve the conclusions, with the ridge that leave-one-out validation prefers."""
        batch = self.batch if batch is None else batch
        require_size(len(premises.members), self.features.size)
        design = self.design(premises, batch)
        normal = NormalEquations.of(design)
        some = Batch(*(part[..., :_ROWS_FOR_RIDGE] for part in batch))
        ridge, error = normal.best_ridge(
            design if batch.n_rows <= _ROWS_FOR_RIDGE else self.design(premises, some), ridges
        )
        network = self.solved(premises, normal, ridge)
        return Solution(network, error / float(some.weight.sum()), normal)

    def solved(self, premises: Premises, normal: NormalEquations, ridge: float) -> Network:
        return Network(premises, normal.solve(ridge).reshape(-1, self.features.size), ridge)

    def design(self, premises: Premises, batch: Batch) -> Design:
        tiles = list(premises.tiles(batch.n_rows, len(premises.members) * self.features.size))

        def rows() -> Iterator[tuple[Array, Array]]:
            for tile in tiles:
                shares, features, target = self._parts(premises, batch, tile)
                root_weight = np.sqrt(batch.weight[tile])
                yield _by_rule(shares * root_weight, features), target * root_weight

        if len(tiles) > 1:
            return rows
        return list(rows()).__iter__  # it is small, and will be read twice

    def error(self, network: Network, batch: Batch) -> float:
        """The mean squared error, in units of the target's range."""
        error = 0.0
        for tile in network.premises.tiles(batch.n_rows, self.features.size):
            shares, features, target = self._parts(network.premises, batch, tile)
            residuals = target - np.einsum("rn,rn->n", shares, network.offsets @ features)
            error += float(batch.weight[tile] @ np.square(residuals))
        return error

    def derivatives(
        self, network: Network, freedom: Freedom, batch: Batch
    ) -> Iterator[tuple[Array, Array]]:
        """As a `Design`: derivatives of predictions by sets and by offsets, and residuals."""
        premises = network.premises
        for tile in premises.tiles(batch.n_rows, network.offsets.size + freedom.size):
            shares, features, target = self._parts(premises, batch, tile)
            values, root_weight = network.offsets @ features, np.sqrt(batch.weight[tile])
            predictions = np.einsum("rn,rn->n", shares, values)
            shares *= root_weight
            by_set = premises.row_gradients(batch.columns[:, tile], shares * (values - predictions))
            matrix = np.vstack([freedom.gradient(premises, by_set), _by_rule(shares, features)])
            yield matrix, (target - predictions) * root_weight

    def coefficients(self, network: Network) -> Array:
        """Each rule's whole line, in units of the target's range."""
        return self._line + network.offsets

    def system(self, network: Network) -> RuleSystem:
        premises, lines = network.premises, self.coefficients(network) * self.unit
        lines[:, 0] += self.centre
        inputs, conditions = spell_out(premises, self.data.inputs)
        rules = map(Rule, conditions, map(self.features.line, lines), premises.weights.tolist())
        output = LinearOutput(self.data.output, self.centre)
        return RuleSystem(inputs, tuple(rules), output, premises.conjunction)

    def _parts(self, premises: Premises, batch: Batch, tile: slice) -> tuple[Array, Array, Array]:
        """The rules' shares, the features, and what the one line leaves of the target."""
        columns = batch.columns[:, tile]
        features = self.features.of(columns)
        target = (batch.y[tile] - self.centre) / self.unit - self._line @ features
        return shares_of(premises.log_firing(columns))[:-1], features, target


def everywhere() -> Premises:
    """One rule without conditions."""
    return Premises(np.zeros(0, np.intp), (), np.zeros((0, 4)), ((),), np.ones(1))


def require_size(n_rules: int, n_features: int) -> None:
    if n_rules * n_features > MAX_COEFFICIENTS:
        raise InputError(
            f"{n_rules:,} rules of {n_features:,} coefficients are over the limit of "
            f"{MAX_COEFFICIENTS:,} in all: use fewer inputs or terms, or subtractive clustering"
        )


def _by_rule(shares: Array, features: Array) -> Array:
    return (shares[:, None] * features).reshape(-1, features.shape[1])
