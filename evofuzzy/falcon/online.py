"""The on-line network."""

from dataclasses import replace
from typing import Any, Self

import pandas as pd
from sklearn.utils.validation import check_is_fitted

from evofuzzy.estimator import settings
from evofuzzy.estimator.selection import front_of_one
from evofuzzy.estimator.streaming import StreamingRegressor
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.falcon.base import MAX_RULES, FalconBase
from evofuzzy.falcon.learner import FIRST_OUTPUT_TERMS, Learner
from evofuzzy.fuzzy.arrays import Indices
from evofuzzy.fuzzy.columns import UNSEEN, Rows, column_of, level_codes
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.hedge import NAMES
from evofuzzy.fuzzy.variables import Nominal, Variable
from evofuzzy.levels import MAX_LEVELS, level_name


class OnlineFalconRegressor(StreamingRegressor, FalconBase):
    """FALCON (Lin and Lee 1991) on-line: it learns row by row, and adds terms and rules as needed.

    The first 200 rows fix the ranges; until it has them, it starts afresh on all so
    far. After that it holds only the latest batch, and only until `front_` is next read or it
    predicts. `y` may have several columns.

    Parameters
    ----------
    n_terms : Even terms for each input.
    max_output_terms, max_rules : Its memory. At the limit the least used rule makes room.
    learning_rate : Of the step after each row.
    beta : Rules that fire with this share of the strongest, or more, take the wanted term.
    max_epochs : Of the off-line pass that ends `fit` and `finish`. 0 leaves only rule merging.
    random_state : For the order in which `fit` takes the rows.
    verbose : Show a progress bar.

    Attributes
    ----------
    n_output_terms_ : For each output. They begin at 3.
    front_ : After `partial_fit`, its training error is that of the latest rows.
    """

    _SETTLING_ROWS = 200

    def __init__(
        self,
        *,
        n_terms: int = 6,
        max_output_terms: int = 17,
        max_rules: int = 500,
        learning_rate: float = 0.15,
        beta: float = 0.9,
        max_epochs: int = 100,
        random_state: Any = None,
        verbose: bool = False,
    ) -> None:
        self.n_terms = n_terms
        self.max_output_terms = max_output_terms
        self.max_rules = max_rules
        self.learning_rate = learning_rate
        self.beta = beta
        self.max_epochs = max_epochs
        self.random_state = random_state
        self.verbose = verbose

    @property
    def front_(self) -> Front:
        """It is made when it is asked for, since that takes longer than learning a row."""
        return self._learner.front

    @front_.setter
    def front_(self, front: Front) -> None:
        self._learner.front = front

    @property
    def n_output_terms_(self) -> list[int]:
        return list(self._learner.state.outputs.n_terms.tolist())

    def fit(self, X: Rows, y: Any, sample_weight: Any = None) -> Self:
        """Start afresh: one pass over the rows in random order, and then `finish`."""
        data = self._training_set(X, y, sample_weight)
        self._start(data, settings.generator(self.random_state).permutation(len(data.y)))
        self._early = None
        return self._finish(data)

    def finish(self, X: Rows, y: Any, sample_weight: Any = None) -> Self:
        """Merge rules and back-propagate on these rows, for a smaller and more accurate `front_`.

        The on-line network is left as it is, so a later `partial_fit` goes on from before this.
        """
        check_is_fitted(self)
        return self._finish(self._later_set(X, y, sample_weight, self._first))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_learner")

    @property
    def _first(self) -> TrainingSet:
        return self._learner.first

    def _later_set(self, X: Rows, y: Any, sample_weight: Any, first: TrainingSet) -> TrainingSet:
        """A new level gets rules of its own."""
        data = super()._later_set(X, y, sample_weight, first)
        if not (data.X[:, [isinstance(each, Nominal) for each in first.inputs]] == UNSEEN).any():
            return data
        frame = self._later_frame(X, first)
        self._learner.take_in(tuple(self._with_levels_of(frame, each) for each in first.inputs))
        return super()._later_set(X, y, sample_weight, self._first)

    def _with_levels_of(self, frame: pd.DataFrame, variable: Variable) -> Variable:
        if not isinstance(variable, Nominal):
            return variable
        cells = column_of(frame, variable.name)
        unseen = cells[level_codes(cells, variable.levels, self._first.style.spelling) == UNSEEN]
        levels = *variable.levels, *dict.fromkeys(map(level_name, unseen))
        return replace(variable, levels=levels[:MAX_LEVELS])

    def _finish(self, data: TrainingSet) -> Self:
        first = self._first
        network = self._merged_and_trained(
            self._learner.network(), replace(data, outputs=first.outputs)
        )
        self._adopt(front_of_one(network.system(first), data), data)
        self._learner.latest = None
        return self

    def _start(self, data: TrainingSet, order: Indices | None = None) -> None:
        self._learner = Learner(
            data,
            settings.whole("n_terms", self.n_terms, 2, len(NAMES)),
            settings.whole("max_output_terms", self.max_output_terms, FIRST_OUTPUT_TERMS, 100),
            settings.whole("max_rules", self.max_rules, 1, MAX_RULES),
            settings.number("learning_rate", self.learning_rate, 0, 1),
            settings.number("beta", self.beta, 0, 1),
        )
        self._had_names = data.style.has_names
        self._learner.learn(data, order)

    def _update(self, data: TrainingSet) -> None:
        self._learner.learn(data)
