"""The estimators for additive hedge rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from evofuzzy.additive import knowledge
from evofuzzy.additive.family import Additive
from evofuzzy.additive.losses import LogLoss, Loss, Poisson, SquaredError
from evofuzzy.additive.pilot import huber_loss, rough_rules
from evofuzzy.additive.wild import without_wild
from evofuzzy.errors import InputError
from evofuzzy.estimator import settings
from evofuzzy.estimator.base import FrontRegressor
from evofuzzy.estimator.classifier import ClassWeight, FrontClassifier
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.arrays import Indices
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.fuzzy.outputs import Fitting
from evofuzzy.fuzzy.rulebase import RuleBase
from evofuzzy.hedge.base import AlgebraEstimator
from evofuzzy.hedge.chromosome import GENE_BOUNDS
from evofuzzy.hedge.plan import ARCHIVE_SIZE, Annealing
from evofuzzy.hedge.problem import Vocabulary, pose

DEFAULT_EVALUATIONS = 640_000
MOST_ROWS = 65_536
"""Thirty effects learn next to nothing from more."""
LOSSES = "squared_error", "huber", "poisson"


@dataclass(kw_only=True, eq=False, repr=False)
class _AdditiveEstimator(AlgebraEstimator):
    min_rules: int = 1
    max_rules: int = 30
    max_conditions: int = 5
    max_word_length: int = 3
    layered: bool = True
    one_sided: bool = True
    theta_bounds: tuple[float, float] = GENE_BOUNDS
    alpha_bounds: tuple[float, float] = GENE_BOUNDS
    slopes: bool = True
    monotonic_cst: Mapping[str, int] | Sequence[int] | None = None
    vocabulary: Mapping[str, Mapping[str, float]] | None = None
    rules: str | Sequence[str] | None = None
    archive_size: int | None = None
    max_evaluations: int | None = None
    max_time: float | None = None
    seed_models: Any = None
    warm_start: bool = False
    n_jobs: int | None = None
    random_state: Any = None
    verbose: bool = False

    def _search(
        self, family: Additive, X: Rows, y: Any, sample_weight: Any, seed: np.random.Generator
    ) -> None:
        problem = family.problem
        budget = self._budget(DEFAULT_EVALUATIONS, settings.threads(self.n_jobs))

        def begin() -> Annealing:
            return Annealing(family, self._starts(problem, X, y, sample_weight, seed), seed)

        self._evolve(problem, family.constant_system(), begin, budget)

    def _family(
        self, data: TrainingSet, seed: np.random.Generator, loss: Loss, drop_wild: bool = False
    ) -> Additive:
        slopes = settings.flag("slopes", self.slopes)
        usual = Vocabulary("robust", layered=True, one_sided=True, slopes=slopes)
        given = knowledge.given_words(self.vocabulary, data.inputs)
        vocabulary = self._vocabulary(usual)._replace(given=given)
        problem = pose(data, self._word_limits(), vocabulary, seed, MOST_ROWS, loss.targets)
        problem = knowledge.with_premises(problem, self.rules)
        monotone = knowledge.monotone_inputs(self.monotonic_cst, data.inputs)
        if monotone and problem.space.n_targets > 1:
            raise InputError("monotonic_cst has no meaning for more than two classes")
        fitting = Fitting(monotone=monotone, class_weights=data.class_weights, drop_wild=drop_wild)
        family = Additive(problem, self._archive_size(ARCHIVE_SIZE), loss, fitting)
        knowledge.require_monotone_premises(problem.space, family.directions)
        return family


@dataclass(kw_only=True, eq=False, repr=False)
class AdditiveRegressor(FrontRegressor, _AdditiveEstimator):
    """A Pareto front of hedge rules whose effects add up.

    A prediction is a base value, plus each rule's effect times how strongly the rule fires.
    `print(model.system_)` shows the rules, and `print(model)` the front.

    Parameters
    ----------
    min_rules, max_rules : The size of a model.
    max_conditions : The length of a rule. A slope counts as one.
    max_word_length : 1 to 4, for at most 5, 9, 17 or 33 words an input.
    layered : Whether a short word stays broad beside longer ones. If not, the words partition.
    one_sided : Whether a condition may say *at least* or *at most*.
    theta_bounds, alpha_bounds : The least and the greatest value of each gene.
    slopes : Whether an effect may be so much for each unit of an input.
    monotonic_cst : Inputs with 1 or -1, as in `{"Cement": 1}`. Every model's prediction then only
        rises, or only falls, with each of them.
    vocabulary : Inputs with your own words and where each fully holds, as in
        `{"bmi": {"lean": 18.5, "normal": 22, "obese": 30}}`. No search moves them.
    rules : Premises that every model keeps, one a line, as in "IF bmi is at least obese".
    loss : "squared_error"; "huber", which wild targets cannot drag; or "poisson", under which
        effects multiply.
    drop_wild : Whether the squared error leaves out up to three rows whose targets can only be
        mistakes, with a `WildTargetWarning`.
    clamp : Whether predictions stop at an end of the target's range on which many rows sit.
    archive_size : The most models on the front.
    max_evaluations, max_time : The search stops at whichever comes first. With only `max_time`
        (in seconds) it uses all of that time, and the result is no longer repeatable.
    seed_models : Regressors of this package, which are fitted on the training rows, or ready
        `RuleSystem`s. Their premises, put into words, are among the first models.
    warm_start : Begin from the last fit's front. The columns must be the same.
    n_jobs : Threads; -1 for all cores. The result does not depend on it.
    random_state : A seed, with which a fit repeats exactly.
    verbose : Whether to show a progress bar.

    Attributes
    ----------
    front_ : The models, simplest first. After Ctrl-C it holds those found so far.
    system_ : The smallest model that predicts held-out rows about as well as any.
    history_ : The lowest error met in the search, against evaluations and seconds.
    wild_rows_ : The places of the rows that `drop_wild` left out, counted from 0.
    """

    loss: str = "squared_error"
    drop_wild: bool = True
    clamp: bool = True

    def fit(self, X: Rows, y: Any, sample_weight: Any = None) -> Self:
        """Search for the front, and select one model. `X` may have text and missing cells."""
        name, clamp = settings.one_of("loss", self.loss, LOSSES), settings.flag("clamp", self.clamp)
        data, seed = self._training_set(X, y, sample_weight), settings.generator(self.random_state)
        wild: Indices = np.zeros(0, np.intp)
        if drop_wild := settings.flag("drop_wild", self.drop_wild) and name == "squared_error":
            wild, sample_weight = without_wild(data, sample_weight, self._pilot)
            data = self._training_set(X, y, sample_weight) if len(wild) else data
        family = partial(self._family, data, seed, drop_wild=drop_wild)
        loss: Loss
        if name == "huber":
            loss = huber_loss(data, clamp, family, seed)
        else:
            loss = Poisson(data) if name == "poisson" else SquaredError(data, clamp)
        earlier = getattr(self, "front_", None)
        try:
            self._search(family(loss), X, y, sample_weight, seed)
        finally:  # Ctrl-C may leave a new front, and an error the earlier one
            if getattr(self, "front_", None) is not earlier:
                self.wild_rows_ = wild
        return self

    def _pilot(self, data: TrainingSet) -> RuleBase:
        """With a seed of its own, so that which rows are wild does not depend on the search's."""
        seed = np.random.default_rng(0)
        return rough_rules(self._family(data, seed, SquaredError(data, clamp=False)), seed)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.positive_only = self.loss == "poisson"
        return tags


@dataclass(kw_only=True, eq=False, repr=False)
class AdditiveClassifier(FrontClassifier, _AdditiveEstimator):
    """A Pareto front of hedge rules that each add evidence for a class.

    It has the settings and attributes of `AdditiveRegressor`, but for `loss`, `drop_wild` and
    `clamp`.

    Parameters
    ----------
    class_weight : "balanced", or a factor for the rows of each class, as in scikit-learn.
    monotonic_cst : For two classes only. It speaks of the second one's probability.
    """

    class_weight: ClassWeight = None

    def fit(self, X: Rows, y: Any, sample_weight: Any = None) -> Self:
        """Search for the front, and select one model. `y` has a label for each row."""
        data, seed = self._training_set(X, y, sample_weight), settings.generator(self.random_state)
        self._search(self._family(data, seed, LogLoss(data)), X, y, sample_weight, seed)
        return self
