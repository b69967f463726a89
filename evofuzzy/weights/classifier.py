"""A classifier of weighted fuzzy rules, after Shtovba's FALEFC."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.estimator import settings
from evofuzzy.estimator.batch import Batch
from evofuzzy.estimator.classifier import ClassWeight, FrontClassifier
from evofuzzy.estimator.selection import front_of_one, searched_front
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.fuzzy.front import Front, front_of_model
from evofuzzy.fuzzy.hedge import NAMES
from evofuzzy.fuzzy.outputs import ClassOutput
from evofuzzy.fuzzy.premises import Conjunction
from evofuzzy.fuzzy.sets import FuzzySet
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import with_even_sets
from evofuzzy.levels import level_name
from evofuzzy.weights.candidates import grow_rules
from evofuzzy.weights.criteria import CRITERIA
from evofuzzy.weights.rule_text import parse_rules
from evofuzzy.weights.smoothing import smoothed
from evofuzzy.weights.starts import carried_over, over_the_bulk, with_given_sets
from evofuzzy.weights.training import OPTIMISERS, TUNED, Tuning, optimise
from evofuzzy.weights.tuner import POPULATION, batch_for, evolved_weights, subsets, with_weights

TUNING_ROWS = 20_000
CANDIDATES_A_RULE = 3
CONJUNCTIONS: tuple[Conjunction, ...] = "product", "min"
AGGREGATIONS: tuple[Literal["sum", "max"], ...] = "sum", "max"


class WeightedRuleClassifier(FrontClassifier):
    """A classifier of weighted fuzzy rules, an expert's or made from the data.

    Each rule votes for one class with its firing × its weight. Weights and sets are then tuned.

    Parameters
    ----------
    rules : IF-THEN text, a `RuleSystem`, or None to make rules from the data.
    sets : For rule text: a list of sets for each named input. Others get `n_terms` even triangles.
    n_terms, max_rules, max_conditions : The sets an input, and the size of rules made from data.
    conjunction : "product" or "min". A given `RuleSystem` keeps its own, and its own aggregation.
    aggregation : A class's degree is the "sum" or the "max" of its rules.
    criterion : "distance" between degrees and labels, "penalised" distance, or "error" rate.
    binary : Weights are 0 or 1, which selects rules and gives a front of error against complexity.
    tune : "both", "weights", "sets" or "none". "auto" is "both", but moves no set that was given,
        in `sets` or in a `RuleSystem`.
    optimizer : "quasi-newton", "gradient" or "genetic".
    max_epochs : Iterations or generations.
    class_weight : None, "balanced", or a dict from classes to factors on their rows' weights.
    n_jobs : Threads that score a generation; -1 for all cores. The result does not depend on it.
    random_state : For the "genetic" optimizer, and for `binary`.
    """

    def __init__(
        self,
        *,
        rules: str | RuleSystem | None = None,
        sets: Mapping[str, Sequence[FuzzySet]] | None = None,
        n_terms: int = 3,
        max_rules: int = 15,
        max_conditions: int = 3,
        conjunction: str = "product",
        aggregation: str = "sum",
        criterion: str = "distance",
        binary: bool = False,
        tune: str = "auto",
        optimizer: str = "quasi-newton",
        max_epochs: int = 100,
        class_weight: ClassWeight = None,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.rules = rules
        self.sets = sets
        self.n_terms = n_terms
        self.max_rules = max_rules
        self.max_conditions = max_conditions
        self.conjunction = conjunction
        self.aggregation = aggregation
        self.criterion = criterion
        self.binary = binary
        self.tune = tune
        self.optimizer = optimizer
        self.max_epochs = max_epochs
        self.class_weight = class_weight
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Rows, y: Any, sample_weight: Any = None) -> Self:
        """Learn one model, which is then `system_`; or with `binary`, a whole `front_`."""
        binary = settings.flag("binary", self.binary)
        tune = settings.one_of("tune", self.tune or "none", ("auto", *TUNED))
        if tune == "auto":
            tune = "weights" if isinstance(self.rules, RuleSystem | Front) else "both"
        most = settings.whole("max_rules", self.max_rules, 1, 1000)
        epochs = settings.whole("max_epochs", self.max_epochs, 1)
        seed, n_jobs = settings.generator(self.random_state), settings.threads(self.n_jobs)
        settings.one_of("criterion", self.criterion, CRITERIA)
        settings.one_of("optimizer", self.optimizer, OPTIMISERS)
        data = self._training_set(X, y, sample_weight)

        def select(rows: TrainingSet, share: float) -> list[RuleSystem]:
            system = self._first_system(rows, most * CANDIDATES_A_RULE)
            system = with_weights(system, np.ones(system.n_rules))
            if tune in ("sets", "both"):
                system = self._tuned(system, rows, "sets", math.ceil(epochs * share), seed)
            batch = batch_for(system, rows, TUNING_ROWS)
            found = subsets(
                system, batch, math.ceil(epochs * POPULATION * share), seed, most, n_jobs
            )
            return [smoothed(each, rows) for each in found]

        if binary:
            self._adopt(searched_front(select, data, seed), data)
        else:
            system = self._tuned(self._first_system(data, most), data, tune, epochs, seed)
            self._adopt(front_of_one(smoothed(system, data), data), data)
        return self

    def _tuned(
        self,
        system: RuleSystem,
        data: TrainingSet,
        tune: str,
        epochs: int,
        seed: np.random.Generator,
    ) -> RuleSystem:
        criterion, n_jobs = CRITERIA[self.criterion], settings.threads(self.n_jobs)
        if tune == "none" or not system.rules:
            return system
        batch = batch_for(system, data, TUNING_ROWS)
        if (tune, self.optimizer) == ("weights", "genetic"):
            return evolved_weights(
                system, batch, criterion, epochs * POPULATION, seed, n_jobs=n_jobs
            )
        fixed = (self.sets or ()) if self.tune == "auto" else ()
        tuning = Tuning(system, batch, criterion, tune, fixed)
        return optimise(tuning, self.optimizer, epochs, seed, n_jobs)

    def _first_system(self, data: TrainingSet, count: int) -> RuleSystem:
        conjunction = settings.one_of("conjunction", self.conjunction, CONJUNCTIONS)
        aggregation = settings.one_of("aggregation", self.aggregation, AGGREGATIONS)
        n_terms = settings.whole("n_terms", self.n_terms, 2, len(NAMES))
        longest = settings.whole("max_conditions", self.max_conditions, 1)
        labels, sets = tuple(np.asarray(data.classes).tolist()), self.sets or {}
        majority = level_name(labels[data.majority])
        output = ClassOutput(data.output.name, labels, majority, 0.0, aggregation)
        if isinstance(self.rules, RuleSystem | Front):
            return carried_over(front_of_model(self.rules).selected, data, output)
        if isinstance(self.rules, str):
            inputs = with_given_sets([with_even_sets(each, n_terms) for each in data.inputs], sets)
            return RuleSystem(inputs, *parse_rules(self.rules, inputs, output), conjunction)
        if self.rules is not None:
            raise InputError(f"rules takes text, a RuleSystem or None, not {self.rules!r}")
        batch = Batch.of(data)
        columns = zip(data.inputs, batch.columns, strict=True)
        spread = [over_the_bulk(*column, batch.weight, n_terms) for column in columns]
        inputs = with_given_sets(spread, sets)
        rules = grow_rules(inputs, output, batch, conjunction, count, longest)
        return RuleSystem(inputs, tuple(rules), output, conjunction)
