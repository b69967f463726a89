"""The estimator for hedge-algebra rules."""

import math
from typing import Any, Self

import pandas as pd

from evofuzzy.estimator import settings
from evofuzzy.estimator.base import FrontRegressor
from evofuzzy.estimator.progress import progress_bar
from evofuzzy.estimator.selection import front_of
from evofuzzy.evolution.budget import Budget
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.fuzzy.hedge import LONGEST
from evofuzzy.mamdani.axes import SCALES
from evofuzzy.mamdani.chromosome import MAX_CONDITIONS
from evofuzzy.mamdani.paes import Paes
from evofuzzy.mamdani.problem import Limits, pose

MAX_RULES = 1_000


class HedgeRegressor(FrontRegressor):
    def __init__(
        self,
        *,
        search: str = "paes",
        min_rules: int = 1,
        max_rules: int = 30,
        max_conditions: int = 5,
        max_word_length: int = 3,
        scale: str = "range",
        else_weight: float = 1e-5,
        archive_size: int = 64,
        max_evaluations: int = 300_000,
        random_state: Any = None,
        verbose: bool = False,
    ) -> None:
        self.search = search
        self.min_rules = min_rules
        self.max_rules = max_rules
        self.max_conditions = max_conditions
        self.max_word_length = max_word_length
        self.scale = scale
        self.else_weight = else_weight
        self.archive_size = archive_size
        self.max_evaluations = max_evaluations
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Rows, y: Any, sample_weight: Any = None) -> Self:
        limits, seed = self._limits(), settings.generator(self.random_state)
        data = self._training_set(X, y, sample_weight)
        problem = pose(
            data, limits, settings.one_of("scale", self.scale, SCALES), self.else_weight, seed
        )
        search = Paes(problem, self.archive_size, [], seed)
        budget = Budget(self.max_evaluations, math.inf)
        with progress_bar("Searching", visible=self.verbose) as report:
            budget.spend(search, report)
        self.front_ = front_of(map(problem.system, search.chromosomes()), data)
        self.history_ = pd.DataFrame(budget.history)
        return self

    def _limits(self) -> Limits:
        max_rules = settings.whole("max_rules", self.max_rules, 1, MAX_RULES)
        return Limits(
            settings.whole("min_rules", self.min_rules, 1, max_rules),
            max_rules,
            settings.whole("max_conditions", self.max_conditions, 1, MAX_CONDITIONS),
            settings.whole("max_word_length", self.max_word_length, 1, LONGEST),
        )
