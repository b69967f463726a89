"""A problem whose rules conclude words."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from evofuzzy.estimator import settings
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.arrays import Matrix
from evofuzzy.fuzzy.outputs import WordOutput
from evofuzzy.fuzzy.rules import Rule
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.hedge.chromosome import Chromosome
from evofuzzy.hedge.problem import Lexicon, Problem, pose, premises_of
from evofuzzy.hedge.sample import Sample
from evofuzzy.mamdani.row_order import lay_out_clustered

PAPER_EVALUATIONS, PAPER_ARCHIVE, PAPER_ELSE_WEIGHT = 300_000, 64, 1e-5

Objectives: TypeAlias = Mapping[str, str | Callable[..., float]]
"""What is traded against error, by the name of its column: one of ours, or a user's function."""
COMPLEXITY_ALONE: Objectives = {"complexity": "complexity"}


@dataclass(frozen=True, eq=False)
class WordProblem(Problem):
    else_weight: float
    objectives: Objectives

    @classmethod
    def of(
        cls, problem: Problem, else_weight: float, objectives: Objectives = COMPLEXITY_ALONE
    ) -> "WordProblem":
        return cls(**vars(problem), else_weight=else_weight, objectives=objectives)

    def on(self, data: TrainingSet, seed: np.random.Generator) -> "WordProblem":
        """The same settings on other rows."""
        problem = pose(data, self.limits, self.vocabulary, seed)
        return self.of(problem, self.else_weight, self.objectives)

    @cached_property
    def sample(self) -> Sample:
        return lay_out_clustered(self.draw)

    @cached_property
    def unit_rows(self) -> Matrix:
        """`[row, variable]`: the search's rows on the algebra's scale. A level keeps its number."""
        cells = np.column_stack([self.data.X[self.rows], self.data.y[self.rows]])
        for variable in np.flatnonzero(self.space.n_levels == 0):
            cells[:, variable] = self.axes[variable].share_of(cells[:, variable])
        return np.ascontiguousarray(cells, float)

    def constant_system(self) -> RuleSystem:
        output = WordOutput(self.data.output, self.data.mean, self.else_weight)
        return RuleSystem(self.data.inputs, (), output)

    def system(self, chromosome: Chromosome, lexicon: Lexicon | None = None) -> RuleSystem:
        """`lexicon` names and places each variable's sets, if hedges do not."""
        lexicon = lexicon or self.lexicon(chromosome)
        genes = sorted(
            zip(chromosome.rules["output"].tolist(), premises_of(chromosome), strict=False)
        )
        inputs, premises = self.worded([premise for _, premise in genes], lexicon)
        sets = lexicon(-1)
        rules = tuple(
            Rule(each, sets[word].word) for each, (word, _) in zip(premises, genes, strict=True)
        )
        target = replace(self.data.output, sets=tuple(sets.values()))
        return RuleSystem(inputs, rules, WordOutput(target, self.data.mean, self.else_weight))


def checked_else_weight(given: Any, default: float) -> float:
    return settings.number("else_weight", default if given is None else given, 1e-12, 1e3)
