"""What the kinds share whose rules compete for a row, with an ELSE rule behind them."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.explanation import Vote
from evofuzzy.fuzzy.formulas import Formula, Step, call, firing_formulas
from evofuzzy.fuzzy.outputs.kind import Kind, RuleParts
from evofuzzy.fuzzy.rulebase import RuleBase
from evofuzzy.fuzzy.rules import Rule


class Part(NamedTuple):
    """How the rules, and last the ELSE rule, share one output or one class's degree."""

    target: str
    shares: Array
    contributions: Array | None


class Competing(Kind):
    __slots__ = ()

    @property
    @abstractmethod
    def _else(self) -> tuple[str, float]:
        """What ELSE concludes, and its weight. With 0, it counts only where no rule fires."""

    @abstractmethod
    def _phrase(self, rule: Rule) -> str:
        """What follows THEN."""

    @abstractmethod
    def _parts(self, base: RuleBase, columns: Array, log_firing: Array) -> list[Part]: ...

    def rule_text(self, base: RuleBase, rule: Rule) -> str:
        premise = " AND ".join(map(base.phrase, rule.conditions))
        return f"IF {premise or 'anything'} THEN {self._phrase(rule)}{rule.weight_text}"

    def lines(self, rule_texts: list[str]) -> list[str]:
        conclusion, weight = self._else
        when = f"WITH weight {weight:g}" if weight else "if no rule fires"
        return [*rule_texts, f"ELSE {conclusion} {when}"]

    def votes(self, base: RuleBase, columns: Array, log_firing: Array) -> Iterator[Vote]:
        firing = [*np.exp(log_firing[:, 0]).tolist(), self._else[1]]
        for target, shares, adds in self._parts(base, columns, log_firing):
            for index in np.argsort(-shares, kind="stable")[: np.count_nonzero(shares > 0)]:
                is_else = index == len(base.rules)
                text = self.lines([])[0] if is_else else self.rule_text(base, base.rules[index])
                contribution = None if adds is None else float(adds[index])
                yield Vote(target, text, firing[index], float(shares[index]), contribution)

    def notes(self, base: RuleBase, columns: Array, log_firing: Array) -> Iterator[str]:
        if not (log_firing > -np.inf).any():
            yield "no rule fires, so only the ELSE rule covers this row"

    def rule_parts(self, base: RuleBase) -> RuleParts:
        firing, _ = self._relative_firing(base)
        whole = Step("all_firing", call("add", *firing))
        return RuleParts("share of the firing", [call("divide", own, whole) for own in firing[:-1]])

    def _rivals(self, base: RuleBase) -> Sequence[list[int]]:
        """The groups of rules of which only the strongest counts."""
        return ()

    def _relative_firing(self, base: RuleBase) -> tuple[list[Formula], Step]:
        """`relative_firing` as formulas. The first of some rivals takes the strongest's firing."""
        otherwise = call("log", self._else[1]) if self._else[1] else -1e308
        formulas = [*firing_formulas(base.premises, as_logs=True), otherwise]
        texts = self.lines([self.rule_text(base, rule) for rule in base.rules])
        logs: list[Formula] = [
            Step(f"log_rule_{number}", *pair)
            for number, pair in enumerate(zip(formulas, texts, strict=True))
        ]
        why = "Logarithms let a row far from every rule still find the nearest"
        greatest = Step("log_greatest", call("max", *logs), why)
        for first, *others in self._rivals(base):
            for other in others:
                logs[first], logs[other] = call("max", logs[first], logs[other]), -np.inf
        return [
            Step(f"firing_{number}", call("exp", call("subtract", log, greatest)))
            for number, log in enumerate(logs)
        ], greatest
