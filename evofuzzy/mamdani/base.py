"""What the estimators that evolve Mamdani rules share: limits, the budget and the run."""

import math
from collections.abc import Callable

import pandas as pd

from evofuzzy.errors import InputError
from evofuzzy.estimator import settings
from evofuzzy.estimator.base import FrontRegressor
from evofuzzy.estimator.progress import progress_bar
from evofuzzy.estimator.selection import front_as_given
from evofuzzy.evolution.budget import Budget, Milestone
from evofuzzy.mamdani.chromosome import MAX_CONDITIONS, Chromosome
from evofuzzy.mamdani.problem import Limits, Problem
from evofuzzy.mamdani.searcher import Searcher

MAX_RULES = 1_000
PAPER_EVALUATIONS, PAPER_ARCHIVE, PAPER_ELSE_WEIGHT = 300_000, 64, 1e-5


class EvolvedRegressor(FrontRegressor):
    min_rules: int
    max_rules: int
    max_conditions: int
    else_weight: float | None
    archive_size: int | None
    max_evaluations: int | None
    max_time: float | None
    verbose: bool

    def _evolve(self, problem: Problem, begin: Callable[[], Searcher], budget: Budget) -> None:
        """Set the fitted attributes. Ctrl-C sets them from what was found, and is raised again."""
        if not problem.has_pattern:
            self._chromosomes: list[Chromosome] = []
            self.front_ = front_as_given([problem.constant_system()], problem.data)
            self.history_ = pd.DataFrame(columns=Milestone._fields)
            return
        search = begin()
        try:
            with progress_bar("Searching", visible=self.verbose) as budget.report:
                search.run(budget)
        except KeyboardInterrupt:
            self._keep(search, budget)
            raise
        self._keep(search, budget)

    def _keep(self, search: Searcher, budget: Budget) -> None:
        if found := search.chromosomes():
            self.front_, self._chromosomes = search.front(found), found
            self.history_ = pd.DataFrame(budget.history, columns=Milestone._fields)

    def _limits(self, max_k: int) -> Limits:
        min_rules = settings.whole("min_rules", self.min_rules, 1)
        max_rules = settings.whole("max_rules", self.max_rules, 1, MAX_RULES)
        if min_rules > max_rules:
            raise InputError(f"min_rules ({min_rules}) is above max_rules ({max_rules})")
        length = settings.whole("max_conditions", self.max_conditions, 1, MAX_CONDITIONS)
        return Limits(min_rules, max_rules, length, max_k)

    def _budget(self, default_evaluations: int, n_jobs: int = 1) -> Budget:
        evaluations, seconds = float(default_evaluations), math.inf
        if self.max_time is not None:
            evaluations, seconds = math.inf, settings.positive("max_time", self.max_time)
        if self.max_evaluations is not None:
            evaluations = settings.whole("max_evaluations", self.max_evaluations, 1)
        return Budget(evaluations, seconds, n_jobs)

    def _else_weight(self, default: float) -> float:
        given = default if self.else_weight is None else self.else_weight
        return settings.number("else_weight", given, 1e-12, 1e3)

    def _archive_size(self, default: int) -> int:
        given = default if self.archive_size is None else self.archive_size
        return settings.whole("archive_size", given, 2, 10_000)
