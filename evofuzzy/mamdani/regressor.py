"""The estimator for hedge-algebra rules."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, Self

import numpy as np
import pandas as pd

from evofuzzy.errors import InputError
from evofuzzy.estimator import settings
from evofuzzy.estimator.base import FrontRegressor
from evofuzzy.estimator.progress import progress_bar
from evofuzzy.estimator.selection import front_of, without_silent_rules
from evofuzzy.evolution.budget import Budget, Milestone
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.fuzzy.hedge import LONGEST
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.mamdani.axes import SCALES
from evofuzzy.mamdani.chromosome import MAX_CONDITIONS, Chromosome
from evofuzzy.mamdani.memetic.search import MAX_ROWS, Memetic
from evofuzzy.mamdani.paes import Paes
from evofuzzy.mamdani.problem import Limits, Problem, pose
from evofuzzy.mamdani.starts import carried_over

MAX_RULES = 1_000


class Searcher(Protocol):
    trusted_complexity: float
    """No more complex model is selected."""

    def run(self, budget: Budget) -> None: ...
    def chromosomes(self) -> list[Chromosome]: ...


@dataclass(frozen=True)
class _Recipe:
    """A search and its defaults."""

    begin: Callable[[Problem, int, Sequence[Chromosome], np.random.Generator], Searcher]
    max_evaluations: int = 300_000
    scale: str = "range"
    else_weight: float = 1e-5
    archive_size: int = 64
    max_rows: int | None = None
    drops_silent_rules: bool = False


_RECIPES = {
    "memetic": _Recipe(Memetic, 3_000_000, "robust", 1e-2, 256, MAX_ROWS, drops_silent_rules=True),
    "paes": _Recipe(Paes),
}


class HedgeRegressor(FrontRegressor):
    """A Pareto front of Mamdani rule systems over hedge-algebra words.

    Parameters
    ----------
    search : "memetic", or "paes" for HA-(2+2)M-PAES. Settings left at None follow from it.
    min_rules, max_rules, max_conditions : The size of a rule base, and the length of a rule.
    max_word_length : 1, 2 or 3, for at most 5, 9 or 17 words a variable.
    scale : "range" spreads words over a column's range; "robust" follows its distribution too.
    else_weight : How strongly the ELSE rule, which concludes the training mean, always fires.
    archive_size : The most models on the front.
    max_evaluations, max_time : The search stops at whichever comes first. With only `max_time`
        (in seconds) it uses all of that time, and the result is no longer repeatable.
    warm_start : Begin from the last fit's front. The columns must be the same.
    n_jobs : Threads for the memetic search; -1 for all cores. The result does not depend on it.

    Attributes
    ----------
    front_ : The models, simplest first. After Ctrl-C it holds those found so far.
    system_ : The selected model.
    history_ : The lowest error met in the search, against evaluations and seconds.
    """

    def __init__(
        self,
        *,
        search: str = "memetic",
        min_rules: int = 1,
        max_rules: int = 30,
        max_conditions: int = 5,
        max_word_length: int = 3,
        scale: str | None = None,
        else_weight: float | None = None,
        archive_size: int | None = None,
        max_evaluations: int | None = None,
        max_time: float | None = None,
        warm_start: bool = False,
        n_jobs: int | None = None,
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
        self.max_time = max_time
        self.warm_start = warm_start
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Rows, y: Any, sample_weight: Any = None) -> Self:
        recipe, limits, seed = self._recipe(), self._limits(), settings.generator(self.random_state)
        budget = self._budget(recipe)
        data = self._training_set(X, y, sample_weight)
        problem = pose(data, limits, recipe.scale, recipe.else_weight, seed, recipe.max_rows)
        if not problem.has_pattern:
            self._keep([], problem, recipe, budget)
            return self
        search = recipe.begin(problem, recipe.archive_size, self._starts(problem), seed)
        try:
            with progress_bar("Searching", visible=self.verbose) as budget.report:
                search.run(budget)
        except KeyboardInterrupt:
            if found := search.chromosomes():
                self._keep(found, problem, recipe, budget)
            raise
        self._keep(search.chromosomes(), problem, recipe, budget, search.trusted_complexity)
        return self

    def _keep(
        self,
        found: list[Chromosome],
        problem: Problem,
        recipe: _Recipe,
        budget: Budget,
        trusted: float = math.inf,
    ) -> None:
        systems: list[RuleSystem] = [problem.system(chromosome) for chromosome in found]
        if recipe.drops_silent_rules:
            systems = [without_silent_rules(system, problem.data) for system in systems]
            systems = [system for system in systems if system.n_rules >= problem.space.min_rules]
        self.front_ = front_of(systems or [problem.constant_system()], problem.data, trusted)
        self.history_ = pd.DataFrame(budget.history, columns=Milestone._fields)
        self._chromosomes = found

    def _starts(self, problem: Problem) -> list[Chromosome]:
        if not (self.warm_start and hasattr(self, "front_")):
            return []
        return carried_over(self._chromosomes, self.system_.inputs, problem)

    def _recipe(self) -> _Recipe:
        recipe = _RECIPES[settings.one_of("search", self.search, _RECIPES)]
        if self.scale is not None:
            recipe = replace(recipe, scale=settings.one_of("scale", self.scale, SCALES))
        if self.else_weight is not None:
            weight = settings.number("else_weight", self.else_weight, 1e-12, 1e3)
            recipe = replace(recipe, else_weight=weight)
        if self.archive_size is not None:
            size = settings.whole("archive_size", self.archive_size, 2, 10_000)
            recipe = replace(recipe, archive_size=size)
        return recipe

    def _limits(self) -> Limits:
        max_rules = settings.whole("max_rules", self.max_rules, 1, MAX_RULES)
        min_rules = settings.whole("min_rules", self.min_rules, 1)
        if min_rules > max_rules:
            raise InputError(f"min_rules ({min_rules}) is above max_rules ({max_rules})")
        return Limits(
            min_rules,
            max_rules,
            settings.whole("max_conditions", self.max_conditions, 1, MAX_CONDITIONS),
            settings.whole("max_word_length", self.max_word_length, 1, LONGEST),
        )

    def _budget(self, recipe: _Recipe) -> Budget:
        evaluations: float = recipe.max_evaluations
        seconds = math.inf
        if self.max_time is not None:
            evaluations, seconds = math.inf, settings.positive("max_time", self.max_time)
        if self.max_evaluations is not None:
            evaluations = settings.whole("max_evaluations", self.max_evaluations, 1)
        return Budget(evaluations, seconds, settings.threads(self.n_jobs))
