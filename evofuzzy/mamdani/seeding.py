"""Turning another learner's model into hedge chromosomes."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from evofuzzy.errors import InputError
from evofuzzy.estimator.base import FrontRegressor
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.hedge import N_WORDS, place_words, word_step
from evofuzzy.fuzzy.outputs import WordOutput
from evofuzzy.fuzzy.sets import FuzzySet
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Nominal, matched
from evofuzzy.mamdani.axes import Axis
from evofuzzy.mamdani.chromosome import GREATEST_GENE, LEAST_GENE, Chromosome, empty_population
from evofuzzy.mamdani.problem import Problem
from evofuzzy.mamdani.starts import fit_into

VAGUE = 0.5
"""A set becomes "don't care" if its mean membership over the training rows is above this."""


def seed_systems(
    models: Any, X: Any, y: Any, sample_weight: Any, seed: np.random.Generator
) -> Iterator[RuleSystem]:
    """Estimators are cloned and fitted on the training rows."""
    for model in models if isinstance(models, list | tuple) else [models]:
        model = model.selected if isinstance(model, Front) else model
        if isinstance(model, FrontRegressor):
            model = clone(model)
            if model.get_params().get("random_state", 0) is None:
                model.set_params(random_state=int(seed.integers(2**31)))
            model = model.fit(X, y, sample_weight).system_
        if (
            not isinstance(model, RuleSystem)
            or model.output.measure != "half_mse"
            or len(model.output.names) > 1
        ):
            raise InputError(
                f"seed_models takes this package's regressors and their systems, not {model!r}"
            )
        yield model


def translated(system: RuleSystem, problem: Problem) -> list[Chromosome]:
    """One chromosome for each limit on a rule's length. A rule keeps its narrowest sets."""
    data, space = problem.data, problem.space
    inputs = matched(system.inputs, system.used_inputs, data.inputs)
    position = {variable.name: index for index, variable in enumerate(inputs)}
    rules = [
        {
            column: inputs[column].set_of(condition.word)
            for condition in rule.conditions
            if (column := position[condition.variable]) in space.usable
            and condition.word in inputs[column].words
        }
        for rule in system.rules[: space.max_rules]
    ]
    draft = empty_population(space, 1).copy_of(0)
    words: list[dict[int, int]] = [{} for _ in rules]
    for column, axis in enumerate(problem.axes[:-1]):
        sets = {index: rule[column] for index, rule in enumerate(rules) if column in rule}
        cores = [each.core for each in sets.values()]
        genes, nearest = _fitted(axis, cores, _word_length(sets.values(), axis, space.max_k))
        draft.partitions[column] = (*genes, 0, 0)
        for index, word in zip(sets, cores if space.n_levels[column] else nearest, strict=True):
            words[index][column] = int(word)
    values = _values_at_centres(system, inputs, rules)
    genes, outputs = _fitted(problem.axes[-1], values, space.max_k)
    draft.partitions[-1], draft.n_rules[0] = (*genes, 0, 0), len(rules)
    ranked = [_narrowest_first(rule, problem) for rule in rules]
    found = []
    for length in range(1, space.max_conditions + 1):
        for gene, columns, said, output in zip(draft.rules, ranked, words, outputs, strict=False):
            kept = sorted(columns[:length])
            gene["length"], gene["output"] = len(kept), output
            gene["variable"][: len(kept)], gene["word"][: len(kept)] = kept, [said[c] for c in kept]
        found.append(fit_into(draft, space))
    return [chromosome for chromosome in found if chromosome is not None]


def _narrowest_first(rule: dict[int, FuzzySet], problem: Problem) -> list[int]:
    """The inputs of the conditions that are not vague; at least one."""
    cover = {c: each.membership(problem.draw.cells[:2000, c]).mean() for c, each in rule.items()}
    order = sorted(cover, key=cover.__getitem__)
    return [column for column in order if cover[column] <= VAGUE] or order[:1]


def _word_length(sets: Iterable[FuzzySet], axis: Axis, max_k: int) -> int:
    """The k whose triangles are about as wide as the sets."""
    span = float(np.ptp(axis.knots))
    reach = np.median([min(each.reach, span) for each in sets] or [span]) / span
    return int(np.clip(round(-np.log2(reach)) - 1, 1, max_k))


def _fitted(axis: Axis, cores: Any, k: int) -> tuple[tuple[float, float, int], list[int]]:
    """The theta and alpha whose words lie nearest to the cores, and the nearest words."""
    genes, values = _algebras()
    misses = np.abs(axis.share_of(cores)[:, None, None] - values[:, :: word_step(k)])
    unevenness = 1e-3 * np.square(genes - 0.5).sum(axis=1)  # it settles ties
    best = int((np.square(misses.min(axis=2)).sum(axis=0) + unevenness).argmin())
    words = misses[:, best].argmin(axis=1) * word_step(k)
    return (genes[best, 0], genes[best, 1], k), words.tolist()


@cache
def _algebras() -> tuple[Array, Array]:
    genes = np.array(list(product(np.linspace(LEAST_GENE, GREATEST_GENE, 13), repeat=2)))
    values = np.empty((len(genes), N_WORDS))
    for (theta, alpha), row in zip(genes, values, strict=True):
        place_words(theta, alpha, row)
    return genes, values


def _values_at_centres(
    system: RuleSystem, inputs: list[Any], rules: list[dict[int, FuzzySet]]
) -> Any:
    """Each rule's word, or else the whole system's prediction at the rule's centre.

    Where rules overlap, one's own line may be far off even there. Inputs that a rule is silent on
    are at their fills.
    """
    if isinstance(system.output, WordOutput):
        return system.output.cores(system.rules[: len(rules)])
    names = [variable.name for variable in system.inputs]
    centres = pd.DataFrame(np.nan, range(len(rules)), names, object)
    for index, rule in enumerate(rules):
        for column, each in rule.items():
            is_level = isinstance(inputs[column], Nominal)
            centres.loc[index, inputs[column].name] = each.word if is_level else each.core
    return system.predict(centres)
