"""A problem whose rules conclude words."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from evofuzzy.estimator import settings
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.outputs import WordOutput
from evofuzzy.fuzzy.rules import Rule
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.hedge.chromosome import Chromosome
from evofuzzy.hedge.problem import Lexicon, Problem, pose, premises_of

PAPER_EVALUATIONS, PAPER_ARCHIVE, PAPER_ELSE_WEIGHT = 300_000, 64, 1e-5


@dataclass(frozen=True, eq=False)
class WordProblem(Problem):
    else_weight: float

    @classmethod
    def of(cls, problem: Problem, else_weight: float) -> "WordProblem":
        return cls(**vars(problem), else_weight=else_weight)

    def on(self, data: TrainingSet, seed: np.random.Generator) -> "WordProblem":
        """The same settings on other rows."""
        return self.of(pose(data, self.limits, self.vocabulary, seed), self.else_weight)

    def constant_system(self) -> RuleSystem:
        output = WordOutput(self.data.output, self.data.mean, self.else_weight)
        return RuleSystem(self.data.inputs, (), output)

    def system(self, chromosome: Chromosome, lexicon: Lexicon | None = None) -> RuleSystem:
        """`lexicon` names and places each variable's sets, if hedges do not."""
        lexicon = lexicon or self.hedges(chromosome)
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
