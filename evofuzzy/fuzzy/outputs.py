"""Kinds of conclusion. Each owns its aggregation, its text and its explanation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.explanation import Vote
from evofuzzy.fuzzy.inference import Matrix, Program, weighted_means
from evofuzzy.fuzzy.rules import Rule
from evofuzzy.fuzzy.variables import Numeric


@dataclass(frozen=True, slots=True)
class WordOutput:
    """Rules conclude words. The prediction is the firing-weighted mean of the words' cores.

    The ELSE rule always fires with `else_weight`, so that every row gets a finite value.
    """

    measure: ClassVar[str] = "half_mse"

    variable: Numeric
    else_value: float
    else_weight: float
    kind: Literal["words"] = "words"

    def __post_init__(self) -> None:
        if not self.else_weight > 0:
            raise InputError(f"else_weight must be above 0, not {self.else_weight}")

    @property
    def name(self) -> str:
        return self.variable.name

    def value_of(self, rule: Rule) -> float:
        return self.variable.set_of(rule.conclusion).core

    def aggregate(self, program: Program, rows: Matrix) -> NDArray[np.float64] | None:
        """The predictions, or None if a cell is infinite."""
        means = np.empty(len(rows))
        finite = weighted_means(
            rows, *program, program.workspace(), self.else_value, self.else_weight, means
        )
        return means if finite else None

    def phrase(self, rule: Rule) -> str:
        return self.variable.phrase(rule.conclusion)

    def otherwise(self) -> str:
        value = self.variable.show(self.else_value)
        return f"ELSE {self.name} is {value} WITH weight {self.else_weight:g}"

    def worded(self, rules: Sequence[Rule]) -> list[tuple[Numeric, set[str]]]:
        return [(self.variable, {rule.conclusion for rule in rules})] if rules else []

    def vocabulary(self, rules: Sequence[Rule]) -> list[str]:
        used = {rule.conclusion for rule in rules}
        sets = [each for each in self.variable.sets if each.word in used]
        return [f"{each.word}: {self.variable.show(each.core)}" for each in sets]

    def votes(
        self, rules: Sequence[Rule], texts: Sequence[str], firing: NDArray[np.float64]
    ) -> list[Vote]:
        strengths = [*firing.tolist(), self.else_weight]
        values = [*map(self.value_of, rules), self.else_value]
        whole = sum(strengths)
        return [
            Vote(text, strength, strength / whole, value * strength / whole)
            for text, strength, value in zip(
                [*texts, self.otherwise()], strengths, values, strict=True
            )
            if strength > 0
        ]


Output: TypeAlias = WordOutput
