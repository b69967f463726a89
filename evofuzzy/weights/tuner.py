"""Genetic tuning of the rule weights of any model."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.estimator import settings
from evofuzzy.estimator.batch import Batch
from evofuzzy.estimator.encoding import rows_for
from evofuzzy.estimator.selection import searched_front
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.evolution.single_objective import ALGORITHMS, minimise
from evofuzzy.evolution.vectors import Vectors
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.columns import Rows
from evofuzzy.fuzzy.front import Front, front_of_model
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.weights.criteria import CRITERIA, Criterion
from evofuzzy.weights.population import weighting_scorer

POPULATION = 60
SUBSET_CROSSOVER = 0.5
"""Subsets of unlike sizes seldom have a good child: the usual rate measures worse."""
MAX_FIRINGS = 10**8
"""Rules × distinct rows: all are held in memory."""


def tune_weights(
    model: Any,
    X: Rows,
    y: Any,
    *,
    binary: bool = False,
    algorithm: str = "elitist",
    criterion: str = "error",
    max_evaluations: int = 6_000,
    sample_weight: Any = None,
    n_jobs: int | None = None,
    random_state: Any = None,
) -> RuleSystem:
    """A model's rules with the weights in [0, 1] that do best on these rows, found genetically.

    The result is never worse on them than the model, which is left as it is. Rules of weight 0 are
    dropped.

    Parameters
    ----------
    model : A `RuleSystem` of any kind, or a front or a fitted estimator, for its selected one.
    binary : Every weight is 0 or 1.
    algorithm : "elitist" or "simple".
    criterion : For classes, "error", "distance" or "penalised". Where rules add evidence, the
        probabilities stand for the degrees. For numbers it is always the half MSE.
    max_evaluations : How many weightings to try.
    n_jobs : Threads that score a generation; -1 for all cores. The result does not depend on it.
    """
    system = front_of_model(model).selected
    settings.one_of("algorithm", algorithm, ALGORITHMS)
    chosen = CRITERIA[settings.one_of("criterion", criterion, CRITERIA)]
    evaluations = settings.whole("max_evaluations", max_evaluations, 1)
    data, seed = rows_for(system, X, y, sample_weight), settings.generator(random_state)
    batch, threads = batch_for(system, data), settings.threads(n_jobs)
    tuned = evolved_weights(
        system, batch, chosen, evaluations, seed, binary=binary, algorithm=algorithm, n_jobs=threads
    )
    return tuned if data.classes is not None else min(tuned, system, key=data.error_of)


def select_rules(
    model: Any,
    X: Rows,
    y: Any,
    *,
    max_evaluations: int = 6_000,
    sample_weight: Any = None,
    n_jobs: int | None = None,
    random_state: Any = None,
) -> Front:
    """A front of subsets of a model's rules, which trade error against complexity, by NSGA-II.

    The rules keep their weights and conclusions. The arguments are as in `tune_weights`.
    """
    system = front_of_model(model).selected
    evaluations = settings.whole("max_evaluations", max_evaluations, 1)
    data, seed = rows_for(system, X, y, sample_weight), settings.generator(random_state)
    threads = settings.threads(n_jobs)

    def search(rows: TrainingSet, share: float) -> list[RuleSystem]:
        batch = batch_for(system, rows)
        return subsets(system, batch, math.ceil(evaluations * share), seed, n_jobs=threads)

    # The rules may have been learnt from these rows, and then no error is truly held out.
    front = searched_front(search, data, seed)
    return replace(front, systems=tuple(each.with_intervals(None) for each in front))


def evolved_weights(
    system: RuleSystem,
    batch: Batch,
    criterion: Criterion,
    evaluations: int,
    seed: np.random.Generator,
    *,
    binary: bool = False,
    algorithm: str = "elitist",
    n_jobs: int = 1,
) -> RuleSystem:
    if not system.rules:
        return system
    score, now = weighting_scorer(system, batch, criterion), system.base.premises.weights
    first = np.clip(
        now - seed.random((POPULATION, len(now))) ** 2 * seed.random((POPULATION, 1)), 0, 1
    )
    first[0] = now.clip(max=1)
    first = first.round() if binary else first
    best = minimise(
        score, first, evaluations, seed, binary=binary, algorithm=algorithm, n_jobs=n_jobs
    )
    return with_weights(system, min([now, best], key=lambda weights: score(weights[None])[0]))


def subsets(
    system: RuleSystem,
    batch: Batch,
    evaluations: int,
    seed: np.random.Generator,
    most_rules: float = np.inf,
    n_jobs: int = 1,
) -> list[RuleSystem]:
    """The first generation has ever longer runs of the rules, in their order."""
    if not system.rules:
        return [system]
    score, now = weighting_scorer(system, batch, CRITERIA["error"]), system.base.premises.weights
    sizes = np.array([len(rule.conditions) + len(rule.slopes) for rule in system.rules])

    def allowed(bits: Array) -> Array:
        return np.asarray(bits * (bits.cumsum(axis=-1) <= most_rules))

    def objectives(genomes: Array) -> Array:
        return np.column_stack([score(allowed(genomes) * now), allowed(genomes) @ sizes])

    counts = np.linspace(min(len(now), most_rules), 0, POPULATION).round()
    first = (np.arange(len(now)) < counts[:, None]).astype(float)
    masks = Vectors(objectives, np.ones(len(now), bool), SUBSET_CROSSOVER)
    found = masks.front(first, evaluations, seed, n_jobs)
    return [with_weights(system, allowed(bits) * now) for bits in found]


def with_weights(system: RuleSystem, weights: Array) -> RuleSystem:
    pairs = zip(system.rules, weights.tolist(), strict=True)
    rules = tuple(replace(rule, weight=weight) for rule, weight in pairs if weight)
    return replace(system, rules=rules, intervals=None)


def batch_for(system: RuleSystem, data: TrainingSet, most_rows: int = MAX_FIRINGS) -> Batch:
    """With only the inputs that the system uses."""
    batch = Batch.of(data).head(most_rows)
    if system.n_rules * batch.n_rows > MAX_FIRINGS:
        raise InputError(f"rules × rows is over the limit of {MAX_FIRINGS:,}: tune on a sample")
    return batch._replace(columns=batch.columns[system.base.used])
