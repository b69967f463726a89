"""ANFIS (Jang 1993): a TSK model whose sets are trained."""

import math
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, Self

import numpy as np
import pandas as pd

from evofuzzy.errors import InputError
from evofuzzy.estimator import settings
from evofuzzy.estimator.base import FrontRegressor
from evofuzzy.estimator.batch import Batch
from evofuzzy.estimator.progress import progress_bar
from evofuzzy.estimator.selection import front_of_one
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.fuzzy.front import Front, front_of_model
from evofuzzy.fuzzy.premises import Premises
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.tsk import optimisers, starts
from evofuzzy.tsk.network import Network, Regression

Optimiser = Callable[[Regression, Premises, Batch], Iterator[Network]]

_OPTIMISERS: dict[str, tuple[Optimiser, int]] = {
    "lm": (optimisers.levenberg_marquardt, 40),
    "hybrid": (optimisers.hybrid, 500),
    "backprop": (optimisers.back_propagation, 500),
}
MAX_SET_PARAMETERS = 4_000


class ANFISRegressor(FrontRegressor):
    """ANFIS (Jang 1993): rules with Gaussian or bell sets and linear conclusions, both trained.

    Parameters
    ----------
    init : "subtractive", "grid", or a `RuleSystem` whose conditions are taken over.
    radius, max_rules : Of the subtractive start. Without a radius, one is taken from the spread
        of the rows, and there are as many rules as the rows can bear.
    n_terms : Sets an input in the grid: one number, or one for each input.
    shape : "gaussian" or "bell".
    optimizer : "lm" (Levenberg-Marquardt), "hybrid" or "backprop".
    max_epochs : By default 40 for "lm", and 500 for the others.
    validation_fraction : The share of rows held out for checking. The best epoch on them is kept;
        without any, the best on the training rows.
    random_state : For the choice of those rows.
    verbose : Show a progress bar.

    Attributes
    ----------
    learning_curve_ : The half MSE on training and on checking rows, by epoch.
    best_epoch_ : The epoch that was kept. 0 is the start.
    """

    def __init__(
        self,
        *,
        init: str | RuleSystem = "subtractive",
        radius: Any = None,
        max_rules: int = 8,
        n_terms: Any = 2,
        shape: str = "gaussian",
        optimizer: str = "lm",
        max_epochs: int | None = None,
        validation_fraction: float = 0.0,
        random_state: Any = None,
        verbose: bool = False,
    ) -> None:
        self.init = init
        self.radius = radius
        self.max_rules = max_rules
        self.n_terms = n_terms
        self.shape = shape
        self.optimizer = optimizer
        self.max_epochs = max_epochs
        self.validation_fraction = validation_fraction
        self.random_state = random_state
        self.verbose = verbose

    def fit(
        self,
        X: Rows,
        y: Any,
        sample_weight: Any = None,
        *,
        checking: tuple[Rows, Any] | None = None,
    ) -> Self:
        """Learn one model, which is then `system_`.

        `checking` takes the place of `validation_fraction`, with rows of your own as `(X, y)`.
        """
        train, epochs = _OPTIMISERS[settings.one_of("optimizer", self.optimizer, _OPTIMISERS)]
        if self.max_epochs is not None:
            epochs = settings.whole("max_epochs", self.max_epochs, 0)
        fraction = settings.number("validation_fraction", self.validation_fraction, 0, 0.9)
        data = self._training_set(X, y, sample_weight)
        batch, held = Batch.of(data).split(
            0 if checking else fraction, settings.generator(self.random_state)
        )
        if checking:
            held = Batch.of(self._later_set(*checking, None, data))
        regression = Regression(data, batch)
        start = self._start(regression)
        sample = regression.sample_for(start)
        curve, best, lowest = [], None, math.inf
        with progress_bar("Training", visible=self.verbose) as report:
            for epoch, network in enumerate(islice(train(regression, start, sample), epochs + 1)):
                errors = [regression.error(network, rows) for rows in (sample, held) if rows]
                curve.append(np.array(errors) * regression.unit**2 / 2)
                if best is None or errors[-1] < lowest:
                    best, lowest, self.best_epoch_ = network, errors[-1], epoch
                report(epoch / max(epochs, 1))
            report(1.0)
        assert best is not None
        if sample is not batch:
            best = regression.fit(best.premises).network
        columns = ["train_half_mse", "checking_half_mse"][: 2 if held else 1]
        self.learning_curve_ = pd.DataFrame(curve, columns=columns).rename_axis("epoch")
        self._adopt(front_of_one(regression.system(best), data), data)
        return self

    def _start(self, regression: Regression) -> Premises:
        shape = settings.one_of("shape", self.shape, ("gaussian", "bell"))
        if isinstance(self.init, RuleSystem | Front):
            start = starts.given(front_of_model(self.init).selected, regression.data)
        else:
            start = self._gaussians(regression)
            start = starts.as_bells(start) if shape == "bell" else start
        if (count := sum(each.n_parameters for each in start.shapes)) > MAX_SET_PARAMETERS:
            raise InputError(
                f"the sets have {count:,} parameters, over the limit of {MAX_SET_PARAMETERS:,}"
            )
        return start

    def _gaussians(self, regression: Regression) -> Premises:
        if settings.one_of("init", self.init, ("subtractive", "grid")) == "grid":
            return starts.grid(regression, self.n_terms)
        most = settings.whole("max_rules", self.max_rules, 1)
        return starts.clustered(regression, self.radius, most)
