"""Between a user's units and a search's: rows go in as a sample, chromosomes come out as rules."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.arrays import Array, Indices
from evofuzzy.fuzzy.hedge import N_WORDS, WORDS, own_step, place_words, word_step
from evofuzzy.fuzzy.rules import RELATIONS, Condition
from evofuzzy.fuzzy.sets import Triangle, partition
from evofuzzy.fuzzy.variables import Nominal, Numeric, Variable
from evofuzzy.hedge.axes import SCALES, Axis, axis_of
from evofuzzy.hedge.chromosome import (
    AT_LEAST,
    AT_MOST,
    GENE_BOUNDS,
    IS,
    NO_RULES,
    SLOPE,
    Chromosome,
    Space,
)
from evofuzzy.hedge.sample import Draw
from evofuzzy.jit import Record

Lexicon: TypeAlias = Callable[[int], dict[int, Triangle]]
"""From a variable's position to the set of each of its words."""
Gene: TypeAlias = tuple[int, int, int]
"""A condition's variable, word and relation."""

MOST_RANKED = 65_536
"""The rows that place words by rank."""


class Limits(NamedTuple):
    min_rules: int = 1
    max_rules: int = 30
    max_conditions: int = 5
    max_k: int = 3


class Vocabulary(NamedTuple):
    """What rules may say, and where their words may lie."""

    scale: str
    layered: bool = False
    one_sided: bool = False
    """Whether a condition may say *at least* or *at most*."""
    slopes: bool = False
    theta_bounds: tuple[float, float] = GENE_BOUNDS
    alpha_bounds: tuple[float, float] = GENE_BOUNDS
    given: Mapping[int, Mapping[str, float]] = {}
    """By input: the user's own words with their cores, lowest first."""

    @property
    def relations(self) -> list[int]:
        return [IS, *[AT_LEAST, AT_MOST] * self.one_sided, *[SLOPE] * self.slopes]


class Targets(NamedTuple):
    """What a search is to fit in the place of the target, and how to bring that near to 1."""

    labels: Array
    """`[target, row]`."""
    origin: float
    unit: float


@dataclass(frozen=True, eq=False)
class Problem:
    """A training set and an estimator's settings, as a search takes them. `pose` makes one."""

    data: TrainingSet
    rows: Indices
    """The distinct training rows in random order, or as many of them as the search takes."""
    draw: Draw
    axes: tuple[Axis, ...]
    space: Space
    limits: Limits
    vocabulary: Vocabulary

    @property
    def has_pattern(self) -> bool:
        """Whether any rule could do better than the mean."""
        return len(self.space.usable) > 0 and self.data.output.varies

    def half_mse(self, search_error: float) -> float:
        return search_error * self.axes[-1].unit ** 2 / 2

    def lexicon(self, chromosome: Chromosome) -> Lexicon:
        """The sets that its genes stand for, in float64."""
        return lambda index: self._sets(index, *chromosome.partitions[index].item()[:3])

    def even_sets(self, index: int) -> dict[int, Triangle]:
        """All the words of a numeric input, before any search has moved them."""
        return self._sets(index, 0.5, 0.5, self.space.max_k)

    def worded(
        self, premises: Sequence[Sequence[Gene]], lexicon: Lexicon
    ) -> tuple[tuple[Variable, ...], list[tuple[Condition, ...]]]:
        """The inputs with the sets that the premises speak of, and the premises in words."""
        inputs, words = list(self.data.inputs), {}
        said = [[gene for gene in premise if gene[2] != SLOPE] for premise in premises]
        for index in {index for premise in said for index, _, _ in premise}:
            variable = inputs[index]
            if isinstance(variable, Numeric):
                sets = lexicon(index)
                inputs[index] = replace(variable, sets=tuple(sets.values()))
                words[index] = {word: each.word for word, each in sets.items()}
            else:
                words[index] = dict(enumerate(variable.levels))
        return tuple(inputs), [
            tuple(Condition(inputs[v].name, words[v][w], RELATIONS[r]) for v, w, r in premise)
            for premise in said
        ]

    @cached_property
    def _sets(self) -> Callable[[int, float, float, int], dict[int, Triangle]]:
        @lru_cache(maxsize=4096)  # neighbours on a front share most of their partitions
        def sets(index: int, theta: float, alpha: float, k: int) -> dict[int, Triangle]:
            if given := self.vocabulary.given.get(index):
                return dict(enumerate(partition(list(given), list(given.values()))))
            shares = np.empty(N_WORDS)
            place_words(theta, alpha, shares)
            cores, step = dict(enumerate(self.axes[index].at(shares).tolist())), word_step(k)
            reach = {
                w: own_step(w) if self.space.layered else step for w in range(0, N_WORDS, step)
            }
            return {
                word: Triangle(
                    WORDS[word], cores.get(word - far), cores[word], cores.get(word + far)
                )
                for word, far in reach.items()
            }

        return sets


def pose(
    data: TrainingSet,
    limits: Limits,
    vocabulary: Vocabulary,
    seed: np.random.Generator,
    most_rows: int | None = None,
    targets: Targets | None = None,
) -> Problem:
    distinct, weight = data.distinct
    drawn = seed.permutation(len(distinct))[:most_rows]
    rows, scale = distinct[drawn], vocabulary.scale
    columns = [column[rows] for column in data.X.T]
    axes = [axis_of(v, c[:MOST_RANKED], scale) for v, c in zip(data.inputs, columns, strict=True)]
    if targets is None:
        # The origin is the training mean, so that to a search the ELSE rule concludes 0.
        columns.append(data.y[rows])
        axes.append(axis_of(data.output, columns[-1][:MOST_RANKED], scale, data.mean))
    else:
        columns += list(targets.labels[:, rows])
        knots = targets.origin + targets.unit * np.linspace(0, 1, SCALES[scale])
        axes += [Axis(knots, targets.origin, targets.unit)] * len(targets.labels)
    scaled = np.array([a.scaled(c).astype(np.float32) for a, c in zip(axes, columns, strict=True)])
    draw = Draw(scaled, weight[drawn], axes[-1].scaled(data.y[rows]).astype(np.float32))
    space = _space(data.inputs, axes, limits, vocabulary)
    return Problem(data, rows, draw, tuple(axes), space, limits, vocabulary)


def _space(
    inputs: Sequence[Variable], axes: Sequence[Axis], limits: Limits, vocabulary: Vocabulary
) -> Space:
    usable = np.flatnonzero([variable.varies for variable in inputs])
    knots = np.array([axis.scaled(axis.knots) for axis in axes], np.float32)
    n_levels, n_given = np.zeros((2, len(axes)), np.int64)
    n_levels[: len(inputs)] = [len(v.levels) if isinstance(v, Nominal) else 0 for v in inputs]
    for index, words in vocabulary.given.items():
        n_given[index] = len(words)
        knots[index, : len(words)] = axes[index].scaled(list(words.values()))
        if not np.diff(knots[index, : len(words)]).all():
            raise InputError(f"vocabulary: two words for {inputs[index].name!r} lie too close")
    return Space(
        knots=knots,
        n_levels=n_levels,
        usable=usable,
        middles=np.array([axis.middle for axis in axes], np.float32),
        min_rules=limits.min_rules,
        max_rules=limits.max_rules,
        max_conditions=min(limits.max_conditions, len(usable)),
        max_k=limits.max_k,
        layered=vocabulary.layered,
        relations=np.array(vocabulary.relations),
        theta_bounds=vocabulary.theta_bounds,
        alpha_bounds=vocabulary.alpha_bounds,
        n_given=n_given,
        premises=NO_RULES,
        n_targets=len(axes) - len(inputs),
    )


def premises_of(chromosome: Chromosome) -> list[list[Gene]]:
    rules = chromosome.rules[: chromosome.n_rules[0]]
    fields = (rules[name].tolist() for name in ("length", "variable", "word", "relation"))
    return [list(zip(*parts, strict=True))[:length] for length, *parts in zip(*fields, strict=True)]


def write_premise(rule: Record, genes: Collection[Gene]) -> None:
    """The reverse of `premises_of`, for one rule."""
    rule["length"] = len(genes)
    for place, gene in enumerate(sorted(genes)):
        rule["variable"][place], rule["word"][place], rule["relation"][place] = gene


def too_few_rules(space: Space) -> InputError:
    return InputError(f"the search found no {space.min_rules} different rules: lower min_rules")
