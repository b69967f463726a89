"""The estimator for hedge-algebra rules."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.estimator import settings
from evofuzzy.estimator.base import FrontRegressor
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.hedge.axes import SCALES
from evofuzzy.hedge.base import AlgebraEstimator
from evofuzzy.hedge.chromosome import GENE_BOUNDS, Chromosome
from evofuzzy.hedge.plan import ARCHIVE_SIZE, Annealing
from evofuzzy.hedge.problem import Vocabulary, pose
from evofuzzy.hedge.searcher import Searcher
from evofuzzy.mamdani.memetic.family import Memetic
from evofuzzy.mamdani.objectives import checked_objectives
from evofuzzy.mamdani.paes import HedgePaes
from evofuzzy.mamdani.problem import (
    COMPLEXITY_ALONE,
    PAPER_ARCHIVE,
    PAPER_ELSE_WEIGHT,
    PAPER_EVALUATIONS,
    WordProblem,
    checked_else_weight,
)
from evofuzzy.mamdani.searches import PAES, Composed, Genetic, HoldsAlgorithm


class _Defaults(NamedTuple):
    max_evaluations: int
    vocabulary: Vocabulary
    else_weight: float
    archive_size: int


_PAPER = _Defaults(PAPER_EVALUATIONS, Vocabulary("range"), PAPER_ELSE_WEIGHT, PAPER_ARCHIVE)
_MEMETIC = _Defaults(
    max_evaluations=1_900_000,
    vocabulary=Vocabulary("robust", layered=True, one_sided=True),
    else_weight=1e-2,
    archive_size=ARCHIVE_SIZE,
)
_SEARCHES = {"memetic": None, "paes": PAES(), "nsga2": Genetic("nsga2"), "spea2": Genetic("spea2")}


@dataclass(kw_only=True, eq=False, repr=False)
class HedgeRegressor(FrontRegressor, AlgebraEstimator, HoldsAlgorithm):
    """A Pareto front of Mamdani rule systems over hedge-algebra words.

    Each rule concludes a word. A prediction is the mean of those words' values, weighted by how
    strongly the rules fire. `print(model.system_)` shows the rules, and `print(model)` the front.

    Parameters
    ----------
    search : "memetic"; "paes" for HA-(2+2)M-PAES; or, with its operators, "nsga2", "spea2" or a
        pymoo algorithm, which is copied. `PAES(...)` and `Genetic(...)` take other operators.
        Settings left at None take the default of this search.
    objectives : What all but the memetic search trade against error: a list of "complexity",
        "rules", "mean_rule_length", "inputs_used", "conclusion_gap" and functions of `Genes`.
    min_rules, max_rules, max_conditions : The size of a rule base, and the length of a rule.
    max_word_length : 1 to 4, for at most 5, 9, 17 or 33 words a variable.
    layered : Whether a short word stays broad beside longer ones. If not, the words partition.
    one_sided : Whether a condition may say *at least* or *at most*.
    theta_bounds, alpha_bounds : The least and the greatest value of each gene.
    scale : "range" spreads words over a column's range; "robust" places them by rank.
    else_weight : How strongly the ELSE rule, which concludes the training mean, always fires.
    archive_size : The most models on the front; for "nsga2" and "spea2", the population.
    max_evaluations, max_time : The search stops at whichever comes first. With only `max_time`
        (in seconds) it uses all of that time, and the result is no longer repeatable.
    seed_models : Regressors of this package, which are fitted on the training rows, or ready
        `RuleSystem`s. Their rules, put into words, are among the first models.
    warm_start : Begin from the last fit's front. The columns must be the same.
    n_jobs : Threads, for all but PAES; -1 for all cores. The result does not depend on it.
    random_state : A seed, with which a fit repeats exactly.
    verbose : Whether to show a progress bar.

    Attributes
    ----------
    front_ : The models, simplest first. After Ctrl-C it holds those found so far.
    system_ : The smallest model that predicts held-out rows about as well as any.
    history_ : The lowest error met in the search, against evaluations and seconds.
    """

    search: Any = "memetic"
    objectives: Any = ("complexity",)
    min_rules: int = 1
    max_rules: int = 30
    max_conditions: int = 5
    max_word_length: int = 3
    layered: bool | None = None
    one_sided: bool | None = None
    theta_bounds: tuple[float, float] = GENE_BOUNDS
    alpha_bounds: tuple[float, float] = GENE_BOUNDS
    scale: str | None = None
    else_weight: float | None = None
    archive_size: int | None = None
    max_evaluations: int | None = None
    max_time: float | None = None
    seed_models: Any = None
    warm_start: bool = False
    n_jobs: int | None = None
    random_state: Any = None
    verbose: bool = False

    _algorithm_setting = "search"

    def fit(self, X: Rows, y: Any, sample_weight: Any = None) -> Self:
        """Search for the front, and select one model. `X` may have text and missing cells."""
        defaults, seed = self._defaults(), settings.generator(self.random_state)
        budget = self._budget(defaults.max_evaluations, settings.threads(self.n_jobs))
        size = self._archive_size(defaults.archive_size)
        problem = self._pose(X, y, sample_weight, seed)
        if defaults is _MEMETIC and problem.objectives != COMPLEXITY_ALONE:
            raise InputError(
                'the memetic search trades error for complexity alone: set search="paes"'
            )

        def begin() -> Searcher:
            starts = self._starts(problem, X, y, sample_weight, seed)
            return self._searcher(problem, size, starts, seed)

        self._evolve(problem, problem.constant_system(), begin, budget)
        return self

    def problem(self, X: Rows, y: Any, sample_weight: Any = None) -> WordProblem:
        """The data under these settings, for a search of your own: see `mamdani.pymoo`."""
        return self._pose(X, y, sample_weight, settings.generator(self.random_state))

    def _pose(self, X: Rows, y: Any, sample_weight: Any, seed: np.random.Generator) -> WordProblem:
        defaults, limits = self._defaults(), self._word_limits()
        scale = settings.one_of("scale", self.scale or defaults.vocabulary.scale, SCALES)
        else_weight = checked_else_weight(self.else_weight, defaults.else_weight)
        vocabulary = self._vocabulary(defaults.vocabulary._replace(scale=scale))
        objectives = checked_objectives(self.objectives)
        data = self._training_set(X, y, sample_weight)
        return WordProblem.of(pose(data, limits, vocabulary, seed), else_weight, objectives)

    def _searcher(
        self, problem: WordProblem, size: int, starts: list[Chromosome], seed: np.random.Generator
    ) -> Searcher:
        if (search := self._composed()) is None:
            return Annealing(Memetic(problem, size), starts, seed)
        if isinstance(search, Genetic):
            from evofuzzy.mamdani.generational import GenerationalSearcher  # slow to import

            return GenerationalSearcher(search, problem, size, starts, seed)
        return HedgePaes(search, problem, size, starts, seed)

    def _defaults(self) -> _Defaults:
        return _PAPER if self._composed() else _MEMETIC

    def _composed(self) -> Composed | None:
        """None for the memetic search."""
        search = self.search
        if isinstance(search, str):
            return _SEARCHES[settings.one_of("search", search, _SEARCHES)]
        if isinstance(search, type):
            raise InputError(f"search takes an object, not a class: write {search.__name__}(...)")
        return (search if isinstance(search, Composed) else Genetic(search)).checked()
