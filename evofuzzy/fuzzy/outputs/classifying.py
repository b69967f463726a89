"""What the kinds share whose target holds classes."""

from collections.abc import Sequence
from typing import ClassVar, NoReturn

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.outputs.kind import Kind, Label
from evofuzzy.fuzzy.rulebase import Predictors, RuleBase
from evofuzzy.levels import level_name


class Classifying(Kind):
    """The class of the greatest probability wins. A tie goes to the one that is listed first."""

    __slots__ = ()
    measure: ClassVar[str] = "log_loss"
    name: str
    classes: tuple[Label, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def labels(self) -> tuple[Label, ...]:
        return self.classes

    @property
    def words(self) -> list[str]:
        """The classes as rules spell them."""
        return [level_name(label) for label in self.classes]

    def predictors(self, base: RuleBase) -> Predictors:
        labels, probabilities = np.array(self.classes), self.probabilities(base)
        return Predictors(lambda rows: labels[probabilities(rows).argmax(axis=1)])

    def sugeno(self, base: RuleBase) -> NoReturn:
        raise InputError("a Sugeno system has no classes")

    def _places_of(self, said: Sequence[str | None]) -> list[int]:
        words = self.words
        for word in set(said).difference(words):
            raise InputError(f"{self.name!r} has no class {word!r}; it has: {', '.join(words)}")
        return [words.index(str(word)) for word in said]
