"""Rules that conclude classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Array, Matrix
from evofuzzy.fuzzy.formulas import Formula, call, probability_formulas
from evofuzzy.fuzzy.outputs.classifying import Classifying
from evofuzzy.fuzzy.outputs.competing import Competing, Part
from evofuzzy.fuzzy.outputs.kind import Appraisal, Kind, Label, Scorer, Scorers
from evofuzzy.fuzzy.rulebase import Predictor, RuleBase, relative_firing
from evofuzzy.fuzzy.rules import Rule


@dataclass(frozen=True, slots=True)
class ClassOutput(Classifying, Competing):
    """A class's degree is the max or sum of its rules' firing, and the largest degree wins.

    The ELSE rule always fires, for `else_class`.
    """

    name: str
    classes: tuple[Label, ...]
    else_class: str
    else_weight: float
    aggregation: Literal["max", "sum"] = "max"
    kind: Literal["classes"] = "classes"
    smoothing: float = 0.0
    """The part of the probability that is spread evenly over the classes."""

    def __post_init__(self) -> None:
        if not self.else_weight >= 0:
            raise InputError(f"else_weight cannot be {self.else_weight}")
        if not 0 <= self.smoothing < 1:
            raise InputError(f"smoothing must be from 0 to under 1, not {self.smoothing}")

    @classmethod
    def of(cls, output: Kind) -> Self:
        """For the learner of this kind, which can go on from no other."""
        if not isinstance(output, cls):
            raise InputError("the given rules must conclude classes")
        return output

    def concluded(self, rules: Sequence[Rule]) -> NDArray[np.intp]:
        """The class of each rule, and last that of the ELSE rule."""
        said = [*(rule.concluding(str) for rule in rules), self.else_class]
        return np.array(self._places_of(said))

    def degrees(self, concluded: NDArray[np.intp], strengths: Array) -> Array:
        """From `[rule, row]` to `[class, row]`."""
        join = np.maximum if self.aggregation == "max" else np.add
        classes = range(len(self.classes))
        return np.array([join.reduce(strengths[concluded == c], initial=0.0) for c in classes])

    def probabilities(self, base: RuleBase) -> Predictor:
        """The degrees, scaled to sum to 1, and smoothed."""
        concluded = self.concluded(base.rules)

        def scaled(columns: Array, log_firing: Array) -> Array:
            degrees = self.degrees(concluded, relative_firing(log_firing, self.else_weight)[0])
            shares = (degrees / degrees.sum(axis=0)).T
            return np.asarray((1 - self.smoothing) * shares + self.smoothing / len(degrees))

        return base.by_tiles(scaled)

    def vocabulary(self, base: RuleBase) -> list[str]:
        lines = [f"{self.name}: the class with the largest {self.aggregation} of its rules wins"]
        if self.smoothing:
            even = f"{self.smoothing:g} / {len(self.classes)}"
            share = f"its share of all classes' {self.aggregation}"
            lines.append(f"  a class's probability is {1 - self.smoothing:g} × {share} + {even}")
        return lines

    def appraise(self, base: RuleBase, rows: Matrix, y: Array, weight: Array) -> Appraisal:
        """A rule's gap is the share of its rows that are of another class."""
        said = self.concluded(base.rules)[:-1]
        (right,) = base.rule_means(rows, weight, lambda tile, *_: [y[tile] == said[:, None]])
        return Appraisal(
            {"concludes": np.array(self.classes)[said], "confidence": right}, 1 - right
        )

    def formulas(self, base: RuleBase) -> list[Formula]:
        votes: list[list[Formula]] = [[0.0] for _ in self.classes]
        firing, _ = self._relative_firing(base)
        for place, strength in zip(self.concluded(base.rules), firing, strict=True):
            votes[place].append(strength)
        join = "max" if self.aggregation == "max" else "add"
        return probability_formulas([call(join, *own) for own in votes], self.smoothing)

    def scorer(self, base: RuleBase, columns: Array, scorers: Scorers) -> Scorer:
        link, by_max = self.concluded(base.rules), self.aggregation == "max"
        return scorers.classes(link, len(self.classes), by_max, self.else_weight)

    def _parts(self, base: RuleBase, columns: Array, log_firing: Array) -> list[Part]:
        """The rules behind the winning class and behind its rival, as parts of all degrees."""
        strengths = relative_firing(log_firing, self.else_weight)[0]
        concluded = self.concluded(base.rules)
        degrees = self.degrees(concluded, strengths)[:, 0]
        parts = []
        for place in np.argsort(-degrees, kind="stable")[:2]:
            shares = np.where(concluded == place, strengths[:, 0], 0) / degrees.sum()
            if self.aggregation == "max":
                shares *= np.arange(len(shares)) == shares.argmax()
            parts.append(Part(self.words[place], shares, None))
        return parts

    @property
    def _else(self) -> tuple[str, float]:
        return f"{self.name} is {self.else_class}", self.else_weight

    def _phrase(self, rule: Rule) -> str:
        return f"{self.name} is {rule.concluding(str)}"
