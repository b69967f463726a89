"""Rules that conclude words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Array, Matrix
from evofuzzy.fuzzy.explanation import Part
from evofuzzy.fuzzy.inference import Program, assemble, one_row_mean, weighted_means
from evofuzzy.fuzzy.rulebase import Predictor, RuleBase, else_text, shares_of
from evofuzzy.fuzzy.rules import Rule
from evofuzzy.fuzzy.variables import Numeric


@dataclass(frozen=True, slots=True)
class WordOutput:
    """The prediction is the firing-weighted mean of the words' cores.

    The ELSE rule always fires with `else_weight`, so that every row gets a finite value. Input
    sets are triangles, and AND is the product.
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
    def names(self) -> tuple[str, ...]:
        return (self.variable.name,)

    def predictor(self, base: RuleBase) -> Predictor:
        program = self._program(base)

        def predict(rows: Matrix) -> Array:
            means = np.empty(len(rows))
            if not weighted_means(rows, *program, program.workspace(), means):
                base.refuse_infinity(rows)
            return means

        return predict

    def row_predictor(self, base: RuleBase) -> Callable[[Array], float]:
        return one_row_mean(self._program(base))

    def cores(self, rules: Sequence[Rule]) -> list[float]:
        words = [rule.concluding(str) for rule in rules]
        cores = {word: self.variable.set_of(word).core for word in dict.fromkeys(words)}
        return [cores[word] for word in words]

    def values(self, base: RuleBase, columns: Array) -> Array:
        """What each rule, and last the ELSE rule, concludes for each row."""
        values = np.array([*self.cores(base.rules), self.else_value])
        return np.repeat(values[:, None], columns.shape[1], axis=1)

    def parts(self, base: RuleBase, columns: Array, log_firing: Array) -> list[Part]:
        shares = shares_of(log_firing, self.else_weight)[:, 0]
        return [Part(self.variable.name, shares, shares * self.values(base, columns)[:, 0])]

    def phrase(self, rule: Rule) -> str:
        return self.variable.phrase(rule.concluding(str))

    def otherwise(self) -> str:
        return else_text(
            f"{self.variable.name} is {self.variable.show(self.else_value)}", self.else_weight
        )

    def worded(self, rules: Sequence[Rule]) -> list[tuple[Numeric, set[str]]]:
        return [(self.variable, {rule.concluding(str) for rule in rules})] if rules else []

    def vocabulary(self, rules: Sequence[Rule]) -> list[str]:
        used = {rule.conclusion for rule in rules}
        sets = [each for each in self.variable.sets if each.word in used]
        return [self.variable.name, *(f"  {s.word}: {self.variable.show(s.core)}" for s in sets)]

    def _program(self, base: RuleBase) -> Program:
        if base.conjunction != "product":
            raise InputError("rules that conclude words take the product for AND")
        return assemble(base, self.cores(base.rules), self.else_value, self.else_weight)
