"""Between a user's units and a search's: rows go in as a sample, chromosomes come out as rules."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from evofuzzy.errors import InputError
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.arrays import Matrix
from evofuzzy.fuzzy.hedge import N_WORDS, WORDS, place_words, word_step
from evofuzzy.fuzzy.outputs import WordOutput
from evofuzzy.fuzzy.rules import Condition, Rule
from evofuzzy.fuzzy.sets import partition
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Nominal, Numeric
from evofuzzy.jit import Record
from evofuzzy.mamdani.axes import Axis, input_axis, output_axis
from evofuzzy.mamdani.chromosome import Chromosome, Space
from evofuzzy.mamdani.sample import Sample, lay_out

Wording: TypeAlias = tuple[dict[int, str], NDArray[np.float64]]
"""The name of each word of a variable, and where in [0, 1] their cores lie."""
Lexicon: TypeAlias = Callable[[int], Wording]


class Limits(NamedTuple):
    min_rules: int = 1
    max_rules: int = 30
    max_conditions: int = 5
    max_k: int = 3


class Draw(NamedTuple):
    """Rows in random order and the user's units, with the target as the last column."""

    cells: Matrix
    weight: NDArray[np.float64]

    def part(self, n_rows: int, seed: np.random.Generator) -> "Draw":
        return self.take(seed.permutation(len(self.weight))[:n_rows])

    def take(self, rows: NDArray[np.intp]) -> "Draw":
        return Draw(self.cells[rows], self.weight[rows])


@dataclass(frozen=True, eq=False)
class Problem:
    data: TrainingSet
    draw: Draw
    """The distinct training rows, or as many of them as the search takes."""
    axes: tuple[Axis, ...]
    space: Space
    else_weight: float

    @cached_property
    def sample(self) -> Sample:
        return self.sample_of(self.draw)

    def sample_of(self, draw: Draw) -> Sample:
        scaled = [axis.scaled(cells) for axis, cells in zip(self.axes, draw.cells.T, strict=True)]
        return lay_out(np.array(scaled, np.float32), draw.weight)

    @property
    def has_pattern(self) -> bool:
        """Whether any rule could do better than the mean."""
        return len(self.space.usable) > 0 and self.data.output.varies

    def half_mse(self, search_error: float) -> float:
        return search_error * self.axes[-1].unit ** 2 / 2

    def constant_system(self) -> RuleSystem:
        return RuleSystem(self.data.inputs, (), self._output(self.data.output))

    def system(self, chromosome: Chromosome, lexicon: Lexicon | None = None) -> RuleSystem:
        """Decode in float64. `lexicon` names and places each variable's sets, if hedges do not."""
        records = chromosome.rules[: chromosome.n_rules[0]].tolist()
        genes = sorted(
            (output, list(zip(variables[:length].tolist(), words.tolist(), strict=False)))
            for length, output, variables, words in records
        )
        variables = [*self.data.inputs, self.data.output]
        names = {}
        for index in {-1, *(variable for _, premise in genes for variable, _ in premise)}:
            variable = variables[index]
            if isinstance(variable, Nominal):
                names[index] = dict(enumerate(variable.levels))
                continue
            names[index], shares = (
                lexicon(index) if lexicon else _hedges(chromosome.partitions[index])
            )
            sets = partition(list(names[index].values()), self.axes[index].at(shares).tolist())
            variables[index] = replace(variable, sets=sets)
        rules = tuple(
            Rule(
                tuple(Condition(variables[v].name, names[v][w]) for v, w in premise),
                names[-1][output],
            )
            for output, premise in genes
        )
        return RuleSystem(tuple(variables[:-1]), rules, self._output(cast(Numeric, variables[-1])))

    def _output(self, variable: Numeric) -> WordOutput:
        return WordOutput(variable, self.data.mean, self.else_weight)


def pose(
    data: TrainingSet,
    limits: Limits,
    scale: str,
    else_weight: float,
    seed: np.random.Generator,
    most_rows: int | None = None,
) -> Problem:
    distinct, weight = data.distinct
    drawn = seed.permutation(len(distinct))[:most_rows]
    draw = Draw(np.column_stack([data.X[distinct[drawn]], data.y[distinct[drawn]]]), weight[drawn])
    *inputs, target = draw.cells.T
    axes = (
        *(input_axis(v, values, scale) for v, values in zip(data.inputs, inputs, strict=True)),
        output_axis(data.output, target, scale, data.mean),
    )
    usable = np.flatnonzero([variable.varies for variable in data.inputs])
    space = Space(
        np.array([axis.scaled(axis.knots) for axis in axes], np.float32),
        np.array([len(v.levels) if isinstance(v, Nominal) else 0 for v in (*data.inputs, None)]),
        usable,
        *limits._replace(max_conditions=min(limits.max_conditions, len(usable))),
    )
    return Problem(data, draw, axes, space, else_weight)


def too_few_rules(space: Space) -> InputError:
    return InputError(f"the search found no {space.min_rules} different rules: lower min_rules")


def _hedges(genes: Record) -> Wording:
    shares = np.empty(N_WORDS)
    place_words(genes["theta"], genes["alpha"], shares)
    step = word_step(int(genes["k"]))
    return {word: WORDS[word] for word in range(0, N_WORDS, step)}, shares[::step]
