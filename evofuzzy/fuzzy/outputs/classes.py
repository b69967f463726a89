"""Rules that conclude classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.explanation import Part
from evofuzzy.fuzzy.rulebase import Predictor, RuleBase, else_text, relative_firing
from evofuzzy.fuzzy.rules import Rule
from evofuzzy.fuzzy.variables import Numeric
from evofuzzy.levels import level_name

Label = bool | int | float | str


@dataclass(frozen=True, slots=True)
class ClassOutput:
    """A class's degree is the max or sum of its rules' firing, and the largest degree wins.

    The ELSE rule always fires, for `else_class`. A tie goes to the class that is listed first.
    """

    measure: ClassVar[str] = "error_rate"
    name: str
    classes: tuple[Label, ...]
    else_class: str
    else_weight: float
    aggregation: Literal["max", "sum"] = "max"
    kind: Literal["classes"] = "classes"

    def __post_init__(self) -> None:
        if not self.else_weight >= 0:
            raise InputError(f"else_weight cannot be {self.else_weight}")

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def words(self) -> list[str]:
        """The classes as rules spell them."""
        return [level_name(label) for label in self.classes]

    def concluded(self, rules: Sequence[Rule]) -> NDArray[np.intp]:
        """The class of each rule, and last that of the ELSE rule."""
        words, said = self.words, [*(rule.concluding(str) for rule in rules), self.else_class]
        for word in set(said).difference(words):
            raise InputError(f"{self.name!r} has no class {word!r}; it has: {', '.join(words)}")
        return np.array([words.index(word) for word in said])

    def degrees(self, concluded: NDArray[np.intp], strengths: Array) -> Array:
        """From `[rule, row]` to `[class, row]`."""
        join = np.maximum if self.aggregation == "max" else np.add
        classes = range(len(self.classes))
        return np.array([join.reduce(strengths[concluded == c], initial=0.0) for c in classes])

    def probabilities(self, base: RuleBase) -> Predictor:
        """The degrees, scaled to sum to 1."""
        concluded = self.concluded(base.rules)

        def scaled(columns: Array, log_firing: Array) -> Array:
            degrees = self.degrees(concluded, relative_firing(log_firing, self.else_weight)[0])
            return np.asarray((degrees / degrees.sum(axis=0)).T)

        return base.by_tiles(scaled)

    def predictor(self, base: RuleBase) -> Predictor:
        labels, probabilities = np.array(self.classes), self.probabilities(base)
        return lambda rows: labels[probabilities(rows).argmax(axis=1)]

    def parts(self, base: RuleBase, columns: Array, log_firing: Array) -> list[Part]:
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

    def phrase(self, rule: Rule) -> str:
        return f"{self.name} is {rule.concluding(str)}"

    def otherwise(self) -> str:
        return else_text(f"{self.name} is {self.else_class}", self.else_weight)

    def worded(self, rules: Sequence[Rule]) -> list[tuple[Numeric, set[str]]]:
        return []

    def vocabulary(self, rules: Sequence[Rule]) -> list[str]:
        return [f"{self.name}: the class with the largest {self.aggregation} of its rules wins"]
