"""An effect in words: as an amount, or as a factor."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

from evofuzzy.fuzzy.explanation import Factor, Vote
from evofuzzy.fuzzy.formulas import Formula, call
from evofuzzy.fuzzy.numerals import numeral
from evofuzzy.fuzzy.outputs.kind import RuleParts
from evofuzzy.fuzzy.rulebase import RuleBase
from evofuzzy.fuzzy.rules import Line, Slope
from evofuzzy.fuzzy.variables import Numeric

_PRECISION = 1e-3
"""Rounding a printed effect moves a sum by under this share of its scale."""
_GREATEST_LOG = 709.0
"""Of a number that a float can hold."""
_PLAIN_LOGS = 1e-3, 5.0
"""Factors from 1.001 to 148, and their inverses, are easily read."""


@dataclass(frozen=True)
class Wording(ABC):
    scale: float = 1.0

    @abstractmethod
    def number(self, amount: float, units: float = 1.0) -> str:
        """With the digits that it needs, to be taken `units` times."""

    @abstractmethod
    def change(self, amount: float, units: float = 1.0) -> str: ...

    def vote(self, target: str, text: str, firing: float, effect: float) -> Vote:
        return Vote(target, text, firing, None, effect)

    def parts(self, effects: list[Formula]) -> RuleParts:
        return RuleParts("adds", effects)

    def effect(self, base: RuleBase, line: Line) -> str:
        changes = [self.change(line.intercept)] if line.intercept or not line.slopes else []
        return ", and ".join([*changes, *(self._slope(base, slope) for slope in line.slopes)])

    def _slope(self, base: RuleBase, slope: Slope) -> str:
        variable, size = base.variable(slope.variable), abs(slope.coefficient)
        if not isinstance(variable, Numeric):
            return f"{self.change(slope.coefficient)} where {variable.name} is {slope.level}"
        units = max(variable.high - slope.origin, slope.origin - variable.low) or 1.0
        origin = numeral(slope.origin, self._step(size * units) / size if size else 0)
        stride = self._stride(size)
        change = self.change(slope.coefficient * stride, units / stride)
        each = "unit" if stride == 1 else f"{stride:.15g} units"
        return f"{change} for each {each} of {variable.name}, counted from {origin}"

    def _stride(self, size: float) -> float:
        """For how many units a slope of this size is given."""
        return 1.0

    def _step(self, amount: float) -> float:
        """What an amount is rounded to. It keeps at least three digits."""
        return min(self.scale * _PRECISION, abs(amount) / 100)


class Amounts(Wording):
    def number(self, amount: float, units: float = 1.0) -> str:
        return numeral(amount, self._step(amount * units) / units)

    def change(self, amount: float, units: float = 1.0) -> str:
        return f"{'falls' if amount < 0 else 'rises'} by {self.number(abs(amount), units)}"


@dataclass(frozen=True)
class Factors(Wording):
    """The amounts are logarithms, which the reader never sees."""

    times: str = "×"

    def number(self, amount: float, units: float = 1.0) -> str:
        factor = factor_of(amount)
        return numeral(factor, factor * self._step(amount * units) / units)

    def change(self, amount: float, units: float = 1.0) -> str:
        return f"{self.times} {self.number(amount, units)}"

    def vote(self, target: str, text: str, firing: float, effect: float) -> Vote:
        return Factor(target, text, firing, None, factor_of(effect))

    def parts(self, effects: list[Formula]) -> RuleParts:
        factors = [call("exp", call("min", each, _GREATEST_LOG)) for each in effects]
        return RuleParts("multiplies by", factors)

    def _stride(self, size: float) -> float:
        """The power of ten nearest to 1 that makes the factor a plain one."""
        if not size:
            return 1.0
        least, most = (math.log10(each / size) for each in _PLAIN_LOGS)
        return 10.0 ** min(max(0, math.ceil(least)), math.floor(most))


def factor_of(log: float) -> float:
    return math.exp(min(log, _GREATEST_LOG))
