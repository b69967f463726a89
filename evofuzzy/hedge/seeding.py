"""Turning another learner's model into hedge chromosomes."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from evofuzzy.errors import InputError
from evofuzzy.estimator.base import FrontEstimator
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.front import Front
from evofuzzy.fuzzy.hedge import MAXIMAL, N_WORDS, place_words, word_step
from evofuzzy.fuzzy.rules import RELATIONS, Rule
from evofuzzy.fuzzy.sets import FuzzySet, Triangle
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Nominal, Variable, matched
from evofuzzy.hedge.axes import Axis
from evofuzzy.hedge.chromosome import (
    IS,
    SLOPE,
    Chromosome,
    Space,
    empty_chromosome,
)
from evofuzzy.hedge.conditions import relation_for
from evofuzzy.hedge.problem import Gene, Problem, write_premise
from evofuzzy.hedge.starts import fit_into
from evofuzzy.levels import level_name

VAGUE = 0.5
"""A set becomes "don't care" if its mean membership over the training rows is above this."""


def seed_systems(
    models: Any, X: Any, y: Any, sample_weight: Any, seed: np.random.Generator, classes: bool
) -> Iterator[RuleSystem]:
    """Estimators are cloned and fitted on the training rows."""
    for model in models if isinstance(models, list | tuple) else [models]:
        model = model.selected if isinstance(model, Front) else model
        if isinstance(model, FrontEstimator):
            model = clone(model)
            if model.get_params().get("random_state", 0) is None:
                model.set_params(random_state=int(seed.integers(2**31)))
            model = model.fit(X, y, sample_weight).system_
        if (
            not isinstance(model, RuleSystem)
            or bool(model.output.labels) != classes
            or len(model.output.names) > 1
        ):
            kind = "classifiers" if classes else "regressors"
            raise InputError(
                f"seed_models takes this package's {kind} and their systems, not {model!r}"
            )
        yield model


class _Part(NamedTuple):
    """A condition or a slope of a given rule."""

    fuzzy_set: FuzzySet
    relation: int
    cover: float
    """Its mean membership over the training rows."""


def translated(system: RuleSystem, problem: Problem) -> list[Chromosome]:
    """One chromosome for each limit on a rule's length. A rule keeps its narrowest sets."""
    space = problem.space
    inputs = matched(system.inputs, system.used_inputs, problem.data.inputs)
    rules = [_parts(rule, inputs, problem) for rule in system.rules[: space.max_rules]]
    draft, found = empty_chromosome(space), []
    words = _fit_input_words(rules, problem, draft)
    if problem.data.classes is None:
        values = _conclusions(system, inputs, rules)
        genes, outputs = _fitted(problem.axes[-1], values, space.max_k, space)
    else:
        codes = {level_name(label): code for code, label in enumerate(problem.data.classes)}
        genes, outputs = np.full(2, 0.5), [codes.get(rule.label, 0) for rule in system.rules]
    draft.partitions[len(inputs) :], draft.n_rules[0] = (*genes, space.max_k, 0, 0), len(rules)
    draft.rules["output"][: len(rules)] = outputs[: len(rules)]
    for length in range(1, space.max_conditions + 1):
        for record, rule, said in zip(draft.rules, rules, words, strict=False):
            kept = _narrowest_first(rule)[:length]
            write_premise(record, [_gene(c, said[c], rule[c].relation, space) for c in kept])
        found.append(fit_into(draft, space))
    return [chromosome for chromosome in found if chromosome is not None]


def _fit_input_words(
    rules: list[dict[int, _Part]], problem: Problem, draft: Chromosome
) -> list[dict[int, int]]:
    """Set the draft's partitions of the inputs. Returns each rule's nearest words, by input."""
    space, words = problem.space, [dict[int, int]() for _ in rules]
    for column, axis in enumerate(problem.axes[: -space.n_targets]):
        sets = {index: rule[column].fuzzy_set for index, rule in enumerate(rules) if column in rule}
        cores = [each.core for each in sets.values()]
        lengths = np.array([_word_length(each, axis, space.max_k) for each in sets.values()], int)
        k = space.max_k if space.layered else int(np.median(lengths if sets else 1))
        genes, nearest = _fitted(axis, cores, lengths if space.layered else k, space)
        draft.partitions[column] = (*genes, k, 0, 0)
        if given := problem.vocabulary.given.get(column):
            nearest = abs(np.subtract.outer(cores, list(given.values()))).argmin(axis=1).tolist()
        for index, word in zip(sets, cores if space.n_levels[column] else nearest, strict=True):
            words[index][column] = int(word)
    return words


def _gene(column: int, word: int, relation: int, space: Space) -> Gene:
    last = space.n_given[column] - 1 if space.n_given[column] else MAXIMAL
    return column, word, relation_for(word, relation, last)


def _parts(rule: Rule, inputs: Sequence[Variable], problem: Problem) -> dict[int, _Part]:
    """By input: all that the problem's vocabulary can say of a rule."""
    space, parts = problem.space, {}
    usable = {inputs[column].name: int(column) for column in space.usable}
    for slope in rule.slopes if len(rule.slopes) == 1 and SLOPE in space.relations else ():
        if slope.variable in usable and slope.level is None:
            point = Triangle("", np.nextafter(slope.origin, -np.inf), slope.origin, None)
            parts[usable[slope.variable]] = _Part(point, SLOPE, 0.0)
    for each in rule.conditions:
        if (column := usable.get(each.variable)) is not None and each.word in inputs[column].words:
            fuzzy_set, relation = inputs[column].set_of(each.word), RELATIONS.index(each.relation)
            cover = fuzzy_set.membership(problem.data.X[problem.rows[:2000], column]).mean()
            parts[column] = _Part(fuzzy_set, relation if relation in space.relations else IS, cover)
    return parts


def _narrowest_first(rule: dict[int, _Part]) -> list[int]:
    """The inputs of the conditions that are not vague; at least one."""
    order = sorted(rule, key=lambda column: rule[column].cover)
    return [column for column in order if rule[column].cover <= VAGUE] or order[:1]


def _word_length(fuzzy_set: FuzzySet, axis: Axis, max_k: int) -> int:
    """The length of the words that are about as wide as the set."""
    shares = axis.share_of([fuzzy_set.core + side * fuzzy_set.reach for side in (-1, 0, 1)])
    return int(np.clip(round(-np.log2(np.diff(shares).max() + 1e-9)) - 1, 1, max_k))


def _fitted(axis: Axis, cores: Any, lengths: Any, space: Space) -> tuple[Array, list[int]]:
    """The theta and alpha whose words of those lengths lie nearest to the cores, and the words."""
    genes, values = _algebras(space.theta_bounds, space.alpha_bounds)
    steps = np.array([word_step(k) for k in np.ravel(lengths)], int)
    too_long = np.arange(N_WORDS) % steps[:, None, None] > 0
    misses = np.where(too_long, np.inf, np.abs(axis.share_of(cores)[:, None, None] - values))
    unevenness = 1e-3 * np.square(genes - 0.5).sum(axis=1)  # it settles ties
    best = int((np.square(misses.min(axis=2)).sum(axis=0) + unevenness).argmin())
    return genes[best], misses[:, best].argmin(axis=1).tolist()


@cache
def _algebras(*bounds: tuple[float, float]) -> tuple[Array, Array]:
    """A grid of theta and alpha, and where each point of it puts the words."""
    genes = np.array(list(product(*(np.linspace(*each, 13) for each in bounds))))
    values = np.empty((len(genes), N_WORDS))
    for (theta, alpha), row in zip(genes, values, strict=True):
        place_words(theta, alpha, row)
    return genes, values


def _conclusions(
    system: RuleSystem, inputs: Sequence[Variable], rules: list[dict[int, _Part]]
) -> Any:
    """Each rule's word, or else the whole system's prediction at the rule's centre.

    Where rules overlap, one's own line may be far off even there. Inputs that a rule is silent on
    are at their fills.
    """
    centres = np.full((len(rules), len(system.inputs)), np.nan)
    for centre, rule in zip(centres, rules, strict=True):
        for column, part in rule.items():
            own = system.base.variable(inputs[column].name)
            at = own.set_of(part.fuzzy_set.word) if isinstance(own, Nominal) else part.fuzzy_set
            centre[system.base.position[own.name]] = at.core
    targets = system.output.worded(system.rules)
    cores: dict[Any, float] = {
        each.word: each.core for target, _ in targets for each in target.sets
    }
    pairs = zip(system.rules, system.predict_encoded(centres).ravel(), strict=False)
    return [cores.get(rule.conclusion, prediction) for rule, prediction in pairs]
