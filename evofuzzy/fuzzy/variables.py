"""The columns that a rule system knows, and the words that it may say about each."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, TypeVar, cast

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.hedge import words_for
from evofuzzy.fuzzy.numerals import numeral
from evofuzzy.fuzzy.sets import FuzzySet, Triangle, partition


@dataclass(frozen=True, slots=True)
class Numeric:
    """A number that ran from `low` to `high` in training. `fill` stands in for a missing cell."""

    name: str
    low: float
    high: float
    fill: float
    sets: tuple[FuzzySet, ...] = ()
    kind: Literal["numeric"] = "numeric"

    def __post_init__(self) -> None:
        _require_distinct(self)

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(fuzzy_set.word for fuzzy_set in self.sets)

    @property
    def encoded_fill(self) -> float:
        return self.fill

    @property
    def varies(self) -> bool:
        """Whether it took values that differ by more than rounding noise."""
        return self.high - self.low > 1e-11 * max(-self.low, self.high)

    @property
    def span(self) -> tuple[float, float]:
        """The training range, widened to take in every core."""
        cores = [fuzzy_set.core for fuzzy_set in self.sets]
        return min([self.low, *cores]), max([self.high, *cores])

    def set_of(self, word: str) -> FuzzySet:
        return self.sets[_position(self, word)]

    def phrase(self, word: str) -> str:
        return f"{self.name} is {self.set_of(word).label()}"

    def show(self, value: float) -> str:
        return numeral(value, (self.high - self.low) / 1e5)

    def vocabulary(self, used: set[str]) -> list[str]:
        return [f"{each.word}: {each.describe()}" for each in self.sets if each.word in used]


@dataclass(frozen=True, slots=True)
class Nominal:
    """One of several levels, encoded as its position. A level unseen in training matches none."""

    name: str
    levels: tuple[str, ...]
    fill: str
    kind: Literal["nominal"] = "nominal"

    def __post_init__(self) -> None:
        _require_distinct(self)
        _position(self, self.fill)

    @property
    def words(self) -> tuple[str, ...]:
        return self.levels

    @property
    def encoded_fill(self) -> float:
        return _position(self, self.fill)

    @property
    def varies(self) -> bool:
        return len(self.levels) > 1

    def set_of(self, word: str) -> FuzzySet:
        """On whole numbers this triangle is a test for equality, so inference needs no other."""
        code = _position(self, word)
        return Triangle(word, code - 1.0, float(code), code + 1.0)

    def phrase(self, word: str) -> str:
        return f"{self.name} is {word}"

    def show(self, value: float) -> str:
        return self.levels[int(value)]

    def vocabulary(self, used: set[str]) -> list[str]:
        return []


Variable: TypeAlias = Numeric | Nominal
_Kind = TypeVar("_Kind", bound=Variable)


def with_even_sets(variable: _Kind, count: int) -> _Kind:
    """Spread triangles evenly over the range, if the variable has one."""
    if isinstance(variable, Numeric) and variable.varies:
        cores = np.linspace(variable.low, variable.high, count).tolist()
        return cast(_Kind, replace(variable, sets=partition(words_for(count), cores)))
    return variable


def layout_of(variable: Variable) -> tuple[str, ...]:
    """What decides how a column is encoded: its name and its levels."""
    return (variable.name, *(variable.levels if isinstance(variable, Nominal) else ()))


def _position(variable: Variable, word: str) -> int:
    words = variable.words
    if word not in words:
        raise InputError(f"{variable.name!r} has no word {word!r}; it has: {', '.join(words)}")
    return words.index(word)


def _require_distinct(variable: Variable) -> None:
    words = variable.words
    if len(set(words)) < len(words):
        raise InputError(f"{variable.name!r} has the same word twice")
