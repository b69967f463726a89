"""Rules that add evidence for a class."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Array, Indices, Matrix
from evofuzzy.fuzzy.formulas import Formula, Step, call, probability_formulas
from evofuzzy.fuzzy.outputs.classifying import Classifying
from evofuzzy.fuzzy.outputs.kind import Appraisal, Fitters, Fitting, Label, Scorer, Scorers
from evofuzzy.fuzzy.outputs.summing import Summing, factor_key, slope_key, sum_of
from evofuzzy.fuzzy.outputs.wording import Amounts, Factors, Wording, factor_of
from evofuzzy.fuzzy.rulebase import Predictor, RuleBase
from evofuzzy.fuzzy.rules import Line, Rule
from evofuzzy.fuzzy.sugeno import Sugeno
from evofuzzy.fuzzy.variables import Numeric

_MOST_EVIDENCE = 1e300
"""Two infinite sums would have no difference."""


@dataclass(frozen=True, slots=True)
class EvidenceOutput(Classifying, Summing):
    """The probabilities are the softmax of each class's base + Σ firing × effect.

    A rule concludes a line with a `label`. Two classes have one sum, which people are shown as
    the odds of the one at `positive`.
    """

    name: str
    classes: tuple[Label, ...]
    bases: tuple[float, ...]
    fitting: Fitting = field(default_factory=Fitting)
    positive: Literal[0, 1] = 1
    kind: Literal["evidence"] = "evidence"

    def __post_init__(self) -> None:
        if not 0 < len(self.classes) == len(self.bases):
            raise InputError(f"{self.name!r} needs one base for each class")
        if len(self.fitting.class_weights) not in (0, len(self.classes)):
            raise InputError(f"{self.name!r} needs one weight for each class, or none")

    def probabilities(self, base: RuleBase) -> Predictor:
        sums = [each.predictors(base).rows for each in self.sums(base)]
        return lambda rows: self._softmax(np.array([total(rows) for total in sums])).T

    def vocabulary(self, base: RuleBase) -> list[str]:
        if self._has_odds:
            rule = f"  the probability that it is {self._spoken_of} is odds / (1 + odds)"
            return [self.name, *factor_key(base), f"{rule}, and the likelier class wins"]
        return [
            self.name,
            "  to each start, add each rule's effect times how far its IF holds, from 0 to 1",
            *slope_key(base),
            "  probabilities are in proportion to exp(evidence), and the likeliest class wins",
        ]

    def notes(self, base: RuleBase, columns: Array, log_firing: Array) -> Iterator[str]:
        totals = [
            each.sugeno.default + np.exp(log_firing[each.rules, 0]) @ each.values(base, columns)
            for each in self.sums(base)
        ]
        shares = self._softmax(np.clip(totals, -_MOST_EVIDENCE, _MOST_EVIDENCE))[:, 0]
        pairs = (f"{share:.1%} for {word}" for word, share in zip(self.words, shares, strict=True))
        yield f"the probabilities are {', '.join(pairs)}"
        yield from Summing.notes(self, base, columns, log_firing)

    def appraise(self, base: RuleBase, rows: Matrix, y: Array, weight: Array) -> Appraisal:
        """A rule's gap is between its class's share of its rows, and their mean probability."""
        lines, places = self._all_lines(base), self._classes_of(base)
        values, probabilities = lines.values(base), self.probabilities(base)

        def quantities(tile: slice, columns: Array, firing: Array) -> list[NDArray[Any]]:
            expected = probabilities(rows[tile]).T[places]
            return [values(columns)[:-1], y[tile] == places[:, None], expected]

        said, share, expected = base.rule_means(rows, weight, quantities)
        effects = lines.concluded(said)
        table = {
            "class": np.array(self.classes)[places],
            "concludes": np.array(list(map(factor_of, effects))) if self._has_odds else effects,
            "share_in_class": share,
            "mean_probability": expected,
        }
        return Appraisal(table, abs(share - expected))

    def formulas(self, base: RuleBase) -> list[Formula]:
        totals = self._totals(base)
        if self._has_odds:
            totals.insert(1 - self.positive, 0.0)
        greatest = Step("greatest", call("max", *totals))
        return probability_formulas([call("exp", call("subtract", t, greatest)) for t in totals])

    def refitted(self, base: RuleBase, fitters: Fitters) -> tuple[Self, list[Line]]:
        starts, lines = fitters.evidence(self._all_lines(base).lines, self._classes_of(base))
        return replace(self, bases=tuple(starts)), lines

    def scorer(self, base: RuleBase, columns: Array, scorers: Scorers) -> Scorer:
        values = self._all_lines(base).values(base)(columns)
        return scorers.evidence(values, self._classes_of(base), np.array(self.bases))

    @property
    def _has_odds(self) -> bool:
        return len(self.classes) == 2

    @property
    def _spoken_of(self) -> str:
        return self.words[self.positive]

    @property
    def _empty_sums(self) -> list[Sugeno]:
        if self._has_odds:
            log_odds = self.bases[self.positive] - self.bases[1 - self.positive]
            starts = {f"the odds that {self.name} is {self._spoken_of}": log_odds}
        else:
            pairs = zip(self.words, self.bases, strict=True)
            starts = {f"the evidence that {self.name} is {word}": start for word, start in pairs}
        return [
            sum_of(Numeric(subject, 0.0, 1.0, 0.0), start, -_MOST_EVIDENCE, _MOST_EVIDENCE)
            for subject, start in starts.items()
        ]

    @property
    def _wording(self) -> Wording:
        return Factors(times="are multiplied by") if self._has_odds else Amounts(10.0)

    def _start_text(self, sugeno: Sugeno) -> str:
        verb = "start" if self._has_odds else "starts"
        return f"{sugeno.variable.name} {verb} from {self._wording.number(sugeno.default)}"

    def _effect(self, rule: Rule) -> tuple[int, Line]:
        line = rule.concluding(Line)
        (place,) = self._places_of([line.label])
        if not self._has_odds:
            return place, line
        if place == self.positive:
            return 0, line
        slopes = tuple(replace(each, coefficient=-each.coefficient) for each in line.slopes)
        return 0, Line(-line.intercept, slopes, self._spoken_of)

    def _classes_of(self, base: RuleBase) -> Indices:
        """The class that each rule's text speaks of."""
        first = self.positive if self._has_odds else 0
        return np.array([first + self._effect(rule)[0] for rule in base.rules], np.intp)

    def _softmax(self, sums: Array) -> Array:
        """From `[sum, row]` to `[class, row]`."""
        return softmax(np.insert(sums, 1 - self.positive, 0.0, 0) if self._has_odds else sums)


def softmax(evidence: Array) -> Array:
    """Over the first axis."""
    shares = np.exp(evidence - evidence.max(axis=0))
    shares /= shares.sum(axis=0)
    return np.asarray(shares)
