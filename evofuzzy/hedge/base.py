"""What the estimators that evolve hedge rules share: limits, the budget, the run and its starts."""

import math
from collections.abc import Callable
from typing import Any

import joblib
import numpy as np
import pandas as pd

from evofuzzy.errors import InputError
from evofuzzy.estimator import settings
from evofuzzy.estimator.base import FrontEstimator
from evofuzzy.estimator.held_out import HeldOut
from evofuzzy.estimator.progress import progress_bar
from evofuzzy.estimator.selection import front_of, front_of_one
from evofuzzy.evolution.budget import Budget, Milestone
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.fuzzy.hedge import LONGEST
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.hedge.chromosome import MAX_CONDITIONS, Chromosome
from evofuzzy.hedge.problem import Limits, Problem, Vocabulary
from evofuzzy.hedge.searcher import Searcher
from evofuzzy.hedge.seeding import seed_systems, translated
from evofuzzy.hedge.starts import carried_over

MAX_RULES = 1_000
WIDEST_BOUNDS = 0.1, 0.9
"""Of theta and alpha. Beyond them, float32 cannot tell the longest words apart."""
_RUN_SETTINGS = {
    "max_evaluations",
    "max_time",
    "n_jobs",
    "random_state",
    "seed_models",
    "verbose",
    "warm_start",
}
"""They change how a problem is searched, and not what it is."""


class EvolvedEstimator(FrontEstimator):
    """It runs a `Searcher`, and makes a front of what that finds."""

    min_rules: int
    max_rules: int
    max_conditions: int
    archive_size: int | None
    max_evaluations: int | None
    max_time: float | None
    verbose: bool

    def _evolve(
        self, problem: Problem, constant: RuleSystem, begin: Callable[[], Searcher], budget: Budget
    ) -> None:
        """Set the fitted attributes. Ctrl-C sets them from what was found, and is raised again."""
        if not problem.has_pattern:
            self._chromosomes: list[Chromosome] = []
            self._adopt(front_of_one(constant, problem.data), problem.data)
            self.history_ = self._history([])
            return
        search = begin()
        try:
            with progress_bar("Searching", visible=self.verbose) as report:
                budget.report = lambda done: report(done / search.effort)
                search.run(budget)
                self._keep(search, problem, constant, budget)
        except KeyboardInterrupt:
            budget.stop()
            if budget.history:
                self._keep(search, problem, constant, budget)
            raise

    def _keep(
        self, search: Searcher, problem: Problem, constant: RuleSystem, budget: Budget
    ) -> None:
        found = search.chromosomes()
        needs_rules = problem.space.min_rules > 1 or len(problem.space.premises)
        allowed = None if needs_rules and found else constant
        held_out = self._trusted_held_out(search.held_out(budget), problem)
        systems, costs = map(search.system, found), list(map(search.costs, found))
        self._adopt(
            front_of(systems, problem.data, held_out, allowed, costs, search.loss), problem.data
        )
        self._chromosomes = found
        self.history_ = self._history(budget.history)

    def _history(self, milestones: list[Milestone]) -> pd.DataFrame:
        columns = "evaluations", "seconds", f"train_{self.front_.measure}"
        return pd.DataFrame(milestones, columns=columns)

    def _trusted_held_out(self, held_out: HeldOut | None, problem: Problem) -> HeldOut | None:
        """The estimates to select by, given this fit's."""
        return held_out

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

    def _archive_size(self, default: int) -> int:
        given = default if self.archive_size is None else self.archive_size
        return settings.whole("archive_size", given, 2, 10_000)


class AlgebraEstimator(EvolvedEstimator):
    """Its words are the hedge algebra's, so it can start from other models or its last fit."""

    max_word_length: int
    layered: bool | None
    one_sided: bool | None
    theta_bounds: tuple[float, float]
    alpha_bounds: tuple[float, float]
    seed_models: Any
    warm_start: bool
    _last_held_out: tuple[str, HeldOut] | None = None
    """The last fit's held-out errors, with a hash of its rows and settings."""

    def _word_limits(self) -> Limits:
        return self._limits(settings.whole("max_word_length", self.max_word_length, 1, LONGEST))

    def _vocabulary(self, default: Vocabulary) -> Vocabulary:
        layered = default.layered if self.layered is None else self.layered
        one_sided = default.one_sided if self.one_sided is None else self.one_sided
        return default._replace(
            layered=settings.flag("layered", layered),
            one_sided=settings.flag("one_sided", one_sided),
            theta_bounds=settings.bounds("theta_bounds", self.theta_bounds, *WIDEST_BOUNDS),
            alpha_bounds=settings.bounds("alpha_bounds", self.alpha_bounds, *WIDEST_BOUNDS),
        )

    def _starts(
        self, problem: Problem, X: Rows, y: Any, sample_weight: Any, seed: np.random.Generator
    ) -> list[Chromosome]:
        classes = problem.data.classes is not None
        models = [] if self.seed_models is None else self.seed_models
        given = seed_systems(models, X, y, sample_weight, seed, classes)
        starts = [chromosome for system in given for chromosome in translated(system, problem)]
        if settings.flag("warm_start", self.warm_start) and hasattr(self, "front_"):
            starts += carried_over(self._chromosomes, self.system_.inputs, problem)
        return starts

    def _trusted_held_out(self, held_out: HeldOut | None, problem: Problem) -> HeldOut | None:
        """Fold runs cannot start warm, since the last front has seen their held-out rows. So on
        the same problem, the last fit's runs stand unless these did better."""
        posed = {k: v for k, v in self.get_params(deep=False).items() if k not in _RUN_SETTINGS}
        # By repr, since a search may hold functions that cannot be pickled.
        key = joblib.hash([problem.data.hashes, problem.data.weight, repr(posed)])
        last = self._last_held_out if self.warm_start else None
        if held_out and last and last[0] == key:
            held_out = min(held_out, last[1], key=HeldOut.lowest_loss)
        self._last_held_out = (key, held_out) if held_out else None
        return held_out
