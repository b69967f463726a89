"""What the kinds share whose rules' effects add up, to one sum or to several."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.explanation import Vote
from evofuzzy.fuzzy.formulas import Formula, Step, call, firing_formulas
from evofuzzy.fuzzy.inference import compiled_predictors
from evofuzzy.fuzzy.outputs.kind import Fitters, Fitting, Kind, Refittable, RuleParts
from evofuzzy.fuzzy.outputs.wording import Wording
from evofuzzy.fuzzy.rulebase import Predictors, RuleBase
from evofuzzy.fuzzy.rules import Line, Rule
from evofuzzy.fuzzy.sugeno import Sugeno
from evofuzzy.fuzzy.variables import Numeric


class Sum(NamedTuple):
    """A start, plus the firing × effect of each rule that adds to it."""

    sugeno: Sugeno
    """With a line for each of its own rules."""
    rules: list[int]

    def part_of(self, base: RuleBase) -> RuleBase:
        if len(self.rules) == len(base.rules):
            return base
        return replace(base, rules=tuple(base.rules[index] for index in self.rules))

    def predictors(self, base: RuleBase) -> Predictors:
        """They are compiled if the sets are triangles and AND is the product."""
        own, sugeno = self.part_of(base), self.sugeno
        if found := compiled_predictors(own, sugeno):
            return found
        values = sugeno.values(own)

        def add_up(columns: Array, log_firing: Array) -> Array:
            effects = np.einsum("rn,rn->n", np.exp(log_firing), values(columns)[:-1])
            return np.asarray(np.clip(sugeno.default + effects, sugeno.floor, sugeno.ceiling))

        return own.predictors(add_up)

    def values(self, base: RuleBase, columns: Array) -> Array:
        """`[own rule, row]`: each effect in full."""
        return self.sugeno.values(base)(columns)[:-1]


class Summing(Kind):
    """Nothing is divided, so a rule does what it says whatever the others do."""

    __slots__ = ()
    fitting: Fitting

    @property
    @abstractmethod
    def _empty_sums(self) -> list[Sugeno]:
        """Each sum's name, start and limits, without lines."""

    @property
    @abstractmethod
    def _wording(self) -> Wording: ...

    @abstractmethod
    def refitted(self, base: RuleBase, fitters: Fitters) -> tuple[Self, list[Line]]: ...

    def refittable(self) -> Refittable:
        return self

    def _effect(self, rule: Rule) -> tuple[int, Line]:
        """The sum that a rule adds to, and what it adds."""
        return 0, rule.concluding(Line)

    def sums(self, base: RuleBase) -> list[Sum]:
        sums = [Sum(each, []) for each in self._empty_sums]
        lines: list[list[Line]] = [[] for _ in sums]
        for index, (place, line) in enumerate(map(self._effect, base.rules)):
            sums[place].rules.append(index)
            lines[place].append(line)
        return [
            Sum(each.sugeno._replace(lines=own), each.rules)
            for each, own in zip(sums, lines, strict=True)
        ]

    def rule_text(self, base: RuleBase, rule: Rule) -> str:
        place, line = self._effect(rule)
        subject = self._empty_sums[place].variable.name
        effect = f"{subject} {self._wording.effect(base, line)}{rule.weight_text}"
        premise = " AND ".join(base.phrase(each, in_full=True) for each in rule.conditions)
        return f"IF {premise} THEN {effect}" if premise else effect

    def lines(self, rule_texts: list[str]) -> list[str]:
        return [*map(self._start_text, self._empty_sums), *rule_texts]

    def votes(self, base: RuleBase, columns: Array, log_firing: Array) -> Iterator[Vote]:
        vote = self._wording.vote
        for each in self.sums(base):
            name, firing = each.sugeno.variable.name, np.exp(log_firing[each.rules, 0])
            effects = firing * each.values(base, columns)[:, 0]
            yield vote(name, self._start_text(each.sugeno), 1.0, each.sugeno.default)
            for own in np.argsort(-abs(effects), kind="stable"):
                if firing[own] > 0:
                    text = self.rule_text(base, base.rules[each.rules[own]])
                    yield vote(name, text, float(firing[own]), float(effects[own]))

    def notes(self, base: RuleBase, columns: Array, log_firing: Array) -> Iterator[str]:
        fired = (rule for rule, log in zip(base.rules, log_firing, strict=True) if log > -np.inf)
        for name in dict.fromkeys(slope.variable for rule in fired for slope in rule.slopes):
            variable, cell = base.variable(name), columns[base.slot[name], 0]
            if isinstance(variable, Numeric) and not variable.low <= cell <= variable.high:
                yield f"the slope on {name} is extrapolated: no training row shows that it goes on"

    def rule_parts(self, base: RuleBase) -> RuleParts:
        return self._wording.parts(self._effects(base))

    def _start_text(self, sugeno: Sugeno) -> str:
        return f"{sugeno.variable.name} starts from {self._wording.number(sugeno.default)}"

    def _all_lines(self, base: RuleBase) -> Sugeno:
        """The lines of all sums, in the order of the rules."""
        return self._empty_sums[0]._replace(lines=[self._effect(rule)[1] for rule in base.rules])

    def _effects(self, base: RuleBase) -> list[Formula]:
        firing, lines = firing_formulas(base.premises), self._all_lines(base).formulas(base)
        return [
            Step(f"rule_{index}", call("multiply", firing[index], line), self.rule_text(base, rule))
            for index, (rule, line) in enumerate(zip(base.rules, lines, strict=True))
        ]

    def _totals(self, base: RuleBase) -> list[Formula]:
        """Each sum as a formula, before any limit."""
        effects = self._effects(base)
        totals: list[Formula] = []
        for place, (sugeno, rules) in enumerate(sums := self.sums(base)):
            which = f"_{place}" if len(sums) > 1 else ""
            start = Step(f"start{which}", sugeno.default, self._start_text(sugeno))
            totals.append(Step(f"total{which}", call("add", start, *(effects[i] for i in rules))))
        return totals


def sum_of(variable: Numeric, start: float, floor: float, ceiling: float) -> Sugeno:
    return Sugeno(variable, (), start, 1.0, False, floor, ceiling)


def slope_key(base: RuleBase, how: str = "") -> list[str]:
    """What a reader must know about slopes, if there are any."""
    if not any(rule.slopes for rule in base.rules):
        return []
    return [
        *([f"  {how}"] if how else []),
        "  units below where a slope is counted from are negative",
    ]


def factor_key(base: RuleBase) -> list[str]:
    return [
        "  multiply the start by each rule's factor, to the power of how far its IF holds, "
        "from 0 to 1",
        *slope_key(base, "a factor for each unit, or so many units, is taken that many times"),
    ]
