"""The on-line network."""

from dataclasses import replace
from typing import Any, Self

import pandas as pd
from sklearn.utils.validation import check_is_fitted

from evofuzzy.errors import InputError
from evofuzzy.estimator import settings
from evofuzzy.estimator.selection import front_as_given
from evofuzzy.estimator.training import TrainingSet, checked_weights, targets_of, training_set
from evofuzzy.falcon.learner import FIRST_OUTPUT_TERMS, Learner
from evofuzzy.falcon.offline import MAX_RULES, FalconBase
from evofuzzy.fuzzy.columns import Rows, as_frame, column_of
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.hedge import N_WORDS

SETTLING_ROWS = 200


class OnlineFalconRegressor(FalconBase):
    """Learns row by row, and adds output terms and rules as it needs them.

    The first 200 rows fix the ranges and the levels; until it has them, it starts afresh on all so
    far. After that it keeps no row. `y` may have several columns.

    Parameters
    ----------
    n_terms : Even terms for each input.
    max_output_terms, max_rules : Its memory. At the limit the least used rule makes room.
    learning_rate : Of the step after each row.
    beta : Rules that fire with this share of the strongest, or more, take the wanted term.
    max_epochs : Of the off-line pass that ends `fit` and `finish`. 0 leaves only rule merging.

    Attributes
    ----------
    n_output_terms_ : For each output. They begin at 3.
    front_ : After `partial_fit`, its training error is that of the latest rows.
    """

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
    def front_(self) -> Front:  # type: ignore[override]
        """It is made when it is asked for, since that takes longer than learning a row."""
        return self._learner.front

    @property
    def n_output_terms_(self) -> list[int]:
        return list(self._learner.state.outputs.n_terms.tolist())

    def fit(self, X: Rows, y: Any, sample_weight: Any = None) -> Self:
        """One pass over the rows in random order, and then `finish`."""
        data = self._training_set(X, y, sample_weight)
        self._early: Any = None
        self._start(data, settings.generator(self.random_state).permutation(len(data.y)))
        return self._finish(data)

    def partial_fit(self, X: Rows, y: Any, sample_weight: Any = None) -> Self:
        """Learn from more rows, in the order given."""
        started = hasattr(self, "_learner")
        if started and self._early is None:
            self._learner.learn(self._later(X, y, sample_weight), slice(None))
            return self
        inputs = self._learner.first.inputs if started else ()
        frame = as_frame(self._later_rows(X, inputs), inputs) if started else self._frame(X)
        targets = targets_of(y, several=True)
        weight = pd.Series(checked_weights(sample_weight, len(frame)))
        rows = [part.reset_index(drop=True) for part in (frame, targets, weight)]
        if started:
            rows[0] = pd.DataFrame({v.name: column_of(rows[0], v.name) for v in inputs})
            rows[1] = _named_as(targets, self._early[1])
            rows = [
                pd.concat(pair, ignore_index=True) for pair in zip(self._early, rows, strict=True)
            ]
        self._start(training_set(*rows), slice(None))
        self._early = rows if len(rows[0]) < SETTLING_ROWS else None
        return self

    def finish(self, X: Rows, y: Any, sample_weight: Any = None) -> Self:
        """Merge rules and back-propagate off-line. More `partial_fit` goes on from before this."""
        check_is_fitted(self)
        return self._finish(self._later(X, y, sample_weight))

    def _finish(self, data: TrainingSet) -> Self:
        first = self._learner.first
        network = self._finished(self._learner.network(), replace(data, outputs=first.outputs))
        self._learner.front = front_as_given([network.system(first)], data)
        self._learner.latest = None
        return self

    def _later(self, X: Rows, y: Any, sample_weight: Any) -> TrainingSet:
        first = self._learner.first
        data = self._later_set(X, y, sample_weight, first.inputs, several=True)
        if len(data.outputs) != len(first.outputs):
            raise InputError(f"y has {len(data.outputs)} columns, and it had {len(first.outputs)}")
        return data

    def _start(self, data: TrainingSet, order: Any) -> None:
        self._learner = Learner(
            data,
            settings.whole("n_terms", self.n_terms, 2, N_WORDS),
            settings.whole("max_output_terms", self.max_output_terms, FIRST_OUTPUT_TERMS, 100),
            settings.whole("max_rules", self.max_rules, 1, MAX_RULES),
            settings.number("learning_rate", self.learning_rate, 0, 1),
            settings.number("beta", self.beta, 0, 1),
        )
        self._learner.learn(data, order)


def _named_as(targets: pd.DataFrame, first: pd.DataFrame) -> pd.DataFrame:
    if targets.shape[1] != first.shape[1]:
        raise InputError(f"y has {targets.shape[1]} columns, and it had {first.shape[1]}")
    return targets.set_axis(first.columns, axis=1)
