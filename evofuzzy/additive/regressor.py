"""The estimator for additive hedge rules."""

from typing import Any, Self

from evofuzzy.additive.family import Additive
from evofuzzy.estimator import settings
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.fuzzy.outputs import AdditiveOutput
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.hedge.base import AlgebraRegressor
from evofuzzy.hedge.chromosome import GENE_BOUNDS
from evofuzzy.hedge.plan import ARCHIVE_SIZE, Annealing
from evofuzzy.hedge.problem import Vocabulary, pose

MOVES = 640_000
MOST_ROWS = 65_536
"""Thirty effects learn next to nothing from more."""


class AdditiveRegressor(AlgebraRegressor):
    """A Pareto front of hedge rules whose effects add up.

    Parameters
    ----------
    min_rules, max_rules : The size of a model.
    max_conditions : The length of a rule. A slope counts as one.
    max_word_length : 1 to 4, for at most 5, 9, 17 or 33 words an input.
    layered : Whether a short word stays broad beside longer ones. If not, the words partition.
    one_sided : Whether a condition may say *at least* or *at most*.
    theta_bounds, alpha_bounds : The least and the greatest value of each gene.
    slopes : Whether an effect may be so much for each unit of an input.
    clamp : Whether predictions stop at an end of the target's range on which many rows sit.
    archive_size : The most models on the front.
    max_evaluations, max_time : The search stops at whichever comes first. With only `max_time`
        (in seconds) it uses all of that time, and the result is no longer repeatable.
    seed_models : Regressors of this package, which are fitted on the training rows, or ready
        `RuleSystem`s. Their premises, put into words, are among the first models.
    warm_start : Begin from the last fit's front. The columns must be the same.
    n_jobs : Threads; -1 for all cores. The result does not depend on it.

    Attributes
    ----------
    front_ : The models, simplest first. After Ctrl-C it holds those found so far.
    system_ : The smallest model that predicts held-out rows about as well as any.
    history_ : The lowest error met in the search, against evaluations and seconds.
    """

    def __init__(
        self,
        *,
        min_rules: int = 1,
        max_rules: int = 30,
        max_conditions: int = 5,
        max_word_length: int = 3,
        layered: bool = True,
        one_sided: bool = True,
        theta_bounds: tuple[float, float] = GENE_BOUNDS,
        alpha_bounds: tuple[float, float] = GENE_BOUNDS,
        slopes: bool = True,
        clamp: bool = True,
        archive_size: int | None = None,
        max_evaluations: int | None = None,
        max_time: float | None = None,
        seed_models: Any = None,
        warm_start: bool = False,
        n_jobs: int | None = None,
        random_state: Any = None,
        verbose: bool = False,
    ) -> None:
        self.min_rules = min_rules
        self.max_rules = max_rules
        self.max_conditions = max_conditions
        self.max_word_length = max_word_length
        self.layered = layered
        self.one_sided = one_sided
        self.theta_bounds = theta_bounds
        self.alpha_bounds = alpha_bounds
        self.slopes = slopes
        self.clamp = clamp
        self.archive_size = archive_size
        self.max_evaluations = max_evaluations
        self.max_time = max_time
        self.seed_models = seed_models
        self.warm_start = warm_start
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Rows, y: Any, sample_weight: Any = None) -> Self:
        limits, seed = self._word_limits(), settings.generator(self.random_state)
        budget = self._budget(MOVES, settings.threads(self.n_jobs))
        size, clamp = self._archive_size(ARCHIVE_SIZE), settings.flag("clamp", self.clamp)
        slopes = settings.flag("slopes", self.slopes)
        vocabulary = self._vocabulary(Vocabulary("robust", True, True, slopes))
        data = self._training_set(X, y, sample_weight)
        problem = pose(data, limits, vocabulary, seed, MOST_ROWS)

        def begin() -> Annealing:
            starts = self._starts(problem, X, y, sample_weight, seed)
            return Annealing(Additive(problem, size, clamp), starts, seed)

        constant = RuleSystem(data.inputs, (), AdditiveOutput(data.output, data.mean))
        self._evolve(problem, constant, begin, budget)
        return self
