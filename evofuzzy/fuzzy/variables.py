"""The columns that a rule system knows, and the words that it may say about each."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal, NamedTuple, TypeAlias, TypeVar, cast

import numpy as np
from pydantic import Discriminator

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.hedge import words_for
from evofuzzy.fuzzy.numerals import numeral
from evofuzzy.fuzzy.rules import RELATIONS, Relation
from evofuzzy.fuzzy.sets import FuzzySet, Meaning, Triangle, partition, related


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
        return tuple([fuzzy_set.word for fuzzy_set in self.sets])

    @property
    def encoded_fill(self) -> float:
        return self.fill

    @property
    def varies(self) -> bool:
        """Whether it took values that differ by more than rounding noise."""
        return self.high - self.low > 1e-11 * max(-self.low, self.high)

    @property
    def ordinary(self) -> tuple[float, float]:
        """The values that are not far outside the training range."""
        margin = (self.high - self.low) / 2
        return self.low - margin, self.high + margin

    @property
    def span(self) -> tuple[float, float]:
        """The training range, widened to take in every core that lies near it."""
        low, high = self.ordinary
        cores = [each.core for each in self.sets if low <= each.core <= high]
        return min([self.low, *cores]), max([self.high, *cores])

    def set_of(self, word: str) -> FuzzySet:
        return self.sets[_position(self, word)]

    def meaning(self, word: str, relation: Relation) -> Meaning:
        return related(self.set_of(word), relation)

    def worded(self, said: Collection[tuple[str, str]]) -> "Worded":
        """`said` holds pairs of a word and a relation."""
        pairs = ((each, r) for each in self.sets for r in RELATIONS if (each.word, r) in said)
        return Worded(self, [related(*pair) for pair in pairs])

    def phrase(self, word: str, relation: Relation = "is", in_full: bool = False) -> str:
        """With about where the word lies, or in full with where it begins and ends."""
        meant = self.meaning(word, relation)
        label = f"{meant.word} ({meant.landmarks()})" if in_full else self.label(meant)
        return f"{self.name} is {label}"

    def label(self, meant: Meaning) -> str:
        reach = min(meant.reach, (self.high - self.low) or meant.reach)
        return f"{meant.word} (≈ {numeral(meant.core, reach / 10)})"

    def show(self, value: float) -> str:
        return numeral(value, (self.high - self.low) / 1e5)


class Worded(NamedTuple):
    """A variable, and the sets that rules use of it, in the order of its words."""

    variable: Numeric
    sets: list[Meaning]

    def vocabulary(self) -> list[str]:
        return [f"  {each.word}: {each.describe()}" for each in self.sets]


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

    @property
    def ordinary(self) -> tuple[float, float]:
        return 0, len(self.levels) - 1

    def set_of(self, word: str) -> FuzzySet:
        """On whole numbers this triangle is a test for equality, so inference needs no other."""
        code = _position(self, word)
        return Triangle(word, code - 1.0, float(code), code + 1.0)

    def meaning(self, word: str, relation: Relation) -> Meaning:
        if relation != "is":
            raise InputError(f"{self.name!r} is nominal, so it cannot be {relation} {word!r}")
        return self.set_of(word)

    def phrase(self, word: str, relation: Relation = "is", in_full: bool = False) -> str:
        return f"{self.name} is {word}"

    def show(self, value: float) -> str:
        return self.levels[int(value)]


Variable: TypeAlias = Annotated[Numeric | Nominal, Discriminator("kind")]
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


def matched(
    own: Sequence[Variable], used: Sequence[Variable], columns: Sequence[Variable]
) -> list[Variable]:
    """The data's `columns`, with the names and sets that a given model uses for them.

    They match by name, or by position if the data came without names.
    """
    result = list(columns)
    unnamed = [column.name for column in columns] == [f"x{i}" for i in range(len(own))]
    position = {each.name: index for index, each in enumerate(columns)}
    if unnamed and not all(variable.name in position for variable in used):
        position = {each.name: index for index, each in enumerate(own)}
    for variable in used:
        if variable.name not in position:
            raise InputError(
                f"the data has no column {variable.name!r}, which the given model uses"
            )
        column = columns[position[variable.name]]
        if column.kind != variable.kind:
            raise InputError(f"{variable.name!r} is {column.kind} here, but not in the given model")
        if isinstance(column, Numeric) and isinstance(variable, Numeric):
            result[position[variable.name]] = replace(
                column, name=variable.name, sets=variable.sets
            )
    return result
