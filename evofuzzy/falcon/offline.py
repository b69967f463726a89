"""The off-line network: self-organised terms and rules, then back-propagation."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from evofuzzy.estimator import settings
from evofuzzy.estimator.batch import Batch
from evofuzzy.estimator.selection import front_of_one
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.falcon.base import MAX_RULES, MOST_ROWS, FalconBase
from evofuzzy.falcon.grid import grid_premises
from evofuzzy.falcon.network import SIGMA_A_WIDTH, FalconNetwork, terms_with_else
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.fuzzy.hedge import NAMES
from evofuzzy.fuzzy.variables import Nominal, Variable
from evofuzzy.jit import kernel

KOHONEN_STEPS, KOHONEN_RATE = 20_000, 0.1
WEAK_LINK = 0.01
"""A rule goes if its strongest link is below this share of the strongest of all."""


class FalconRegressor(FalconBase):
    """FALCON (Lin and Lee 1991): a fuzzy neural network that organises itself, and is then trained.

    Kohonen's rule places Gaussian terms, and competitive learning links rules to the output's.
    `y` may have several columns.

    Parameters
    ----------
    n_terms, n_output_terms : Terms for each input, and for each output.
    overlap : A term's width is the gap to the nearest centre, divided by this.
    max_rules : Only cells that rows fall in become rules: this many of the fullest.
    max_epochs : Of back-propagation.
    random_state : For the order in which rows are shown.
    verbose : Show a progress bar.
    """

    def __init__(
        self,
        *,
        n_terms: int = 3,
        n_output_terms: int = 11,
        overlap: float = 1.5,
        max_rules: int = 100,
        max_epochs: int = 150,
        random_state: Any = None,
        verbose: bool = False,
    ) -> None:
        self.n_terms = n_terms
        self.n_output_terms = n_output_terms
        self.overlap = overlap
        self.max_rules = max_rules
        self.max_epochs = max_epochs
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Rows, y: Any, sample_weight: Any = None) -> Self:
        """Learn one model, which is then `system_` and the only member of `front_`."""
        data = self._training_set(X, y, sample_weight)
        network = self._organised(data, Batch.of(data).head(MOST_ROWS))
        self._adopt(front_of_one(self._merged_and_trained(network, data).system(data), data), data)
        return self

    def _organised(self, data: TrainingSet, batch: Batch) -> FalconNetwork:
        n_terms = settings.whole("n_terms", self.n_terms, 2, len(NAMES))
        most = settings.whole("max_rules", self.max_rules, 1, MAX_RULES)
        n_output_terms = settings.whole("n_output_terms", self.n_output_terms, 2, len(NAMES))
        overlap = settings.number("overlap", self.overlap, 0.1, 10)
        seed = settings.generator(self.random_state)
        order = seed.choice(batch.n_rows, KOHONEN_STEPS, p=batch.weight)
        terms = {
            column: _terms(variable, batch.columns[column, order], n_terms, overlap)
            for column, variable in enumerate(data.inputs)
            if variable.varies
        }
        cells = _fullest_cells(batch, terms, most)
        firing = np.exp(grid_premises(data.inputs, terms, cells).log_firing(batch.columns))
        output_terms, links = [], []
        for variable, y in zip(data.outputs, batch.y.reshape(batch.n_rows, -1).T, strict=True):
            centres, widths = _terms(variable, y[order], n_output_terms, overlap)
            output_terms.append((centres, SIGMA_A_WIDTH * widths))
            links.append(np.zeros((len(centres), len(cells))))
            degrees = np.exp(-np.square((y[:, None] - centres) / widths))
            _compete(degrees, firing.T.copy(), order, links[-1])
        strength = np.min([each.max(axis=0) for each in links], axis=0)
        kept = strength >= WEAK_LINK * strength.max()
        outputs = (
            terms_with_else(*own, link[:, kept].argmax(axis=0), mean)
            for own, link, mean in zip(output_terms, links, data.means, strict=True)
        )
        return FalconNetwork(grid_premises(data.inputs, terms, cells[kept]), tuple(outputs))


def _terms(variable: Variable, stream: Array, count: int, overlap: float) -> tuple[Array, Array]:
    """Centres by Kohonen's rule, and widths from the nearest neighbour."""
    if isinstance(variable, Nominal):
        return np.arange(len(variable.levels), dtype=float), np.ones(len(variable.levels))
    centres = np.unique(stream)
    if len(centres) > count:
        centres = np.quantile(centres, (np.arange(count) + 0.5) / count)
        _kohonen(stream, centres)
    gaps = np.diff([-np.inf, *centres, np.inf])
    nearest = np.minimum(gaps[:-1], gaps[1:]) if len(centres) > 1 else np.ones(1)
    return centres, np.maximum(nearest, 1e-3 * (variable.high - variable.low)) / overlap


def _fullest_cells(
    batch: Batch, terms: dict[int, tuple[Array, Array]], most: int
) -> NDArray[np.intp]:
    if not terms:
        return np.zeros((1, 0), np.intp)
    nearest = [
        np.searchsorted((m[1:] + m[:-1]) / 2, batch.columns[column])
        for column, (m, _) in terms.items()
    ]
    cells, owner = np.unique(np.column_stack(nearest), axis=0, return_inverse=True)
    first = np.unique(owner, return_index=True)[1]  # rows are in no order, so ties fall evenly
    fullest = np.lexsort([first, -np.bincount(owner.ravel(), batch.weight)])[:most]
    return np.asarray(cells[np.sort(fullest)])


@kernel
def _kohonen(stream: Array, centres: Array) -> None:
    """The nearest centre moves towards each value, ever more slowly."""
    for step in range(len(stream)):
        nearest = 0
        for term in range(1, len(centres)):
            if abs(stream[step] - centres[term]) < abs(stream[step] - centres[nearest]):
                nearest = term
        centres[nearest] += (
            KOHONEN_RATE * (1 - step / len(stream)) ** 2 * (stream[step] - centres[nearest])
        )


@kernel
def _compete(degrees: Array, firing: Array, order: NDArray[np.int64], links: Array) -> None:
    """Δw = o_term (o_rule - w), at a rate that falls as a term wins more."""
    for term in range(len(links)):
        won, link = 0.0, links[term]
        for row in order:
            won += degrees[row, term]
            rate, rules = degrees[row, term] / max(won, 1e-300), firing[row]
            for rule in range(len(link)):
                link[rule] += rate * (rules[rule] - link[rule])
