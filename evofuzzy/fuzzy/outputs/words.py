"""Rules that conclude words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.inference import compiled_predictors
from evofuzzy.fuzzy.outputs.averaging import Averaging
from evofuzzy.fuzzy.rulebase import Predictors, RuleBase
from evofuzzy.fuzzy.rules import Line, Rule
from evofuzzy.fuzzy.sugeno import Sugeno
from evofuzzy.fuzzy.variables import Numeric, Worded


@dataclass(frozen=True, slots=True)
class WordOutput(Averaging):
    """The prediction is the firing-weighted mean of the words' cores.

    The ELSE rule always fires with `else_weight`, so that every row gets a finite value. Input
    sets are triangles, and AND is the product.
    """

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

    def cores(self, rules: Sequence[Rule]) -> list[float]:
        words = [rule.concluding(str) for rule in rules]
        cores = {word: self.variable.set_of(word).core for word in dict.fromkeys(words)}
        return [cores[word] for word in words]

    def sugeno(self, base: RuleBase) -> Sugeno:
        lines = list(map(Line, self.cores(base.rules)))
        return Sugeno(self.variable, lines, self.else_value, self.else_weight, divides=True)

    def predictors(self, base: RuleBase) -> Predictors:
        if not (found := compiled_predictors(base, self.sugeno(base))):
            raise InputError(
                "rules that conclude words take only triangles, and the product for AND"
            )
        return found

    def worded(self, rules: Sequence[Rule]) -> list[Worded]:
        said = {(rule.concluding(str), "is") for rule in rules}
        return [self.variable.worded(said)] if rules else []

    def vocabulary(self, base: RuleBase) -> list[str]:
        sets = [each for _, sets in self.worded(base.rules) for each in sets]
        return [self.variable.name, *(f"  {s.word}: {self.variable.show(s.core)}" for s in sets)]

    @property
    def _else(self) -> tuple[str, float]:
        return f"{self.variable.name} is {self.variable.show(self.else_value)}", self.else_weight

    def _phrase(self, rule: Rule) -> str:
        return self.variable.phrase(rule.concluding(str))
