"""Inputs and rules: all of a system but its kind of output."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.arrays import Array, Matrix
from evofuzzy.fuzzy.premises import Conjunction, Premises
from evofuzzy.fuzzy.rules import Condition, Rule, Slope
from evofuzzy.fuzzy.sets import Meaning
from evofuzzy.fuzzy.variables import Nominal, Variable

Predictor = Callable[[Matrix], NDArray[Any]]
RowPredictor = Callable[[Array], float]


class Predictors(NamedTuple):
    """A system's ways to predict from encoded rows. All but the first are optional short cuts.

    A row is ordinary if no cell that rules use is missing, an unseen level, or far out of range.
    To be watchful is to notice a row that is not, so that the user can be warned.
    """

    rows: Predictor
    for_one_row: Callable[[bool], RowPredictor] | None = None
    """Given whether to be watchful, a function of one row. It gives NaN if it cannot answer."""
    watchful: Callable[[Matrix], tuple[NDArray[Any], bool]] | None = None
    """As `rows`, and whether all are ordinary, in one pass over them."""


@dataclass(frozen=True)
class RuleBase:
    """An input has a `position` among all inputs, and if rules use it, a `slot` among those."""

    inputs: tuple[Variable, ...]
    rules: tuple[Rule, ...]
    conjunction: Conjunction

    def __post_init__(self) -> None:
        if len(self.position) < len(self.inputs):
            raise InputError("two inputs have the same name")
        if unknown := self.words_used.keys() - self.position.keys():
            raise InputError(f"a rule speaks of {min(unknown)!r}, which is not an input")

    @cached_property
    def position(self) -> dict[str, int]:
        return {variable.name: index for index, variable in enumerate(self.inputs)}

    @cached_property
    def words_used(self) -> dict[str, set[tuple[str, str]]]:
        """Each word with its relation, for each input that a condition or a slope uses."""
        words: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for rule in self.rules:
            for condition in rule.conditions:
                words[condition.variable].add((condition.word, condition.relation))
            for slope in rule.slopes:
                words.setdefault(slope.variable, set())
        return dict(words)

    @cached_property
    def used(self) -> list[int]:
        return sorted(self.position[name] for name in self.words_used)

    @cached_property
    def slot(self) -> dict[str, int]:
        """The place of each used input among the columns."""
        return {self.inputs[position].name: slot for slot, position in enumerate(self.used)}

    @cached_property
    def premises(self) -> Premises:
        """Over the columns that `columns` returns."""
        return Premises.of([self.inputs[i] for i in self.used], self.rules, self.conjunction)

    def variable(self, name: str) -> Variable:
        return self.inputs[self.position[name]]

    def meaning(self, condition: Condition) -> Meaning:
        return self.variable(condition.variable).meaning(condition.word, condition.relation)

    @cached_property
    def phrase(self) -> Callable[..., str]:
        """A condition's text. It is cached, since a large model repeats each many times."""

        def phrase(each: Condition, in_full: bool = False) -> str:
            return self.variable(each.variable).phrase(each.word, each.relation, in_full)

        return cache(phrase)

    def reads(self, slope: Slope) -> tuple[int, float]:
        """The slope's place among the columns, and its level's code or -1."""
        variable = self.variable(slope.variable)
        if isinstance(variable, Nominal) == (slope.level is None):
            raise InputError(
                f"a slope on {variable.name!r} has a level if and only if that is nominal"
            )
        code = -1.0 if slope.level is None else variable.set_of(slope.level).core
        return self.slot[variable.name], code

    def columns(self, rows: Matrix) -> Array:
        """`[used input, row]`, with missing cells filled."""
        return self._filled(rows.T[self.used])

    def are_ordinary(self, rows: Matrix) -> bool:
        """Whether no cell that rules use is missing, an unseen level, or far out of range."""
        tiles = self.premises.tiles(len(rows), len(self.used))
        return all(self._are_ordinary(rows[tile].T[self.used]) for tile in tiles)

    def by_tiles(self, aggregate: Callable[[Array, Array], Any]) -> Predictor:
        """Make a function of columns and log firing strengths into one of any number of rows."""
        return self.predictors(aggregate).rows

    def predictors(self, aggregate: Callable[[Array, Array], Any]) -> Predictors:
        """As `by_tiles`, with a watchful twin."""
        premises = self.premises

        def run(rows: Matrix) -> tuple[NDArray[Any], bool]:
            parts, ordinary = [], True
            for tile in premises.tiles(len(rows), len(self.used)):
                if not self._are_ordinary(columns := rows[tile].T[self.used]):
                    ordinary = False
                    if np.isinf(columns := self._filled(columns)).any():
                        self.refuse_infinity(rows)
                parts.append(aggregate(columns, premises.log_firing(columns)))
            return np.concatenate(parts), ordinary

        return Predictors(lambda rows: run(rows)[0], watchful=run)

    def rule_means(
        self,
        rows: Matrix,
        weight: Array,
        quantities: Callable[[slice, Array, Array], Sequence[NDArray[Any]]],
    ) -> Array:
        """`[quantity, rule]`: means over each rule's rows, by firing × weight. NaN if it has none.

        From a tile, its columns and firing, `quantities` gives each as `[row]` or `[rule, row]`.
        """
        mass, moments = np.zeros(len(self.rules)), np.zeros(1)
        for tile in self.premises.tiles(len(rows), len(self.used)):
            columns = self.columns(rows[tile])
            firing = np.exp(self.premises.log_firing(columns))
            counts = firing * weight[tile]
            mass += counts.sum(axis=1)
            parts = quantities(tile, columns, firing)
            moments = moments + np.array([(counts * each).sum(axis=1) for each in parts])
        return np.asarray(moments / np.where(mass > 0, mass, np.nan))

    def refuse_infinity(self, rows: Matrix) -> NoReturn:
        row, slot = np.argwhere(np.isinf(rows[:, self.used]))[0]
        name = self.inputs[self.used[slot]].name
        raise InputError(f"column {name!r}, row {row}: 'inf' is not a finite number")

    def _filled(self, cells: Array) -> Array:
        return np.where(np.isnan(cells), self._fills, cells)

    def _are_ordinary(self, cells: Array) -> bool:
        low, high = self._ordinary
        return bool(((low <= cells) & (cells <= high)).all())

    @cached_property
    def _ordinary(self) -> tuple[Array, ...]:
        ends = [self.inputs[index].ordinary for index in self.used]
        return tuple(np.array(ends, float).reshape(-1, 2).T[:, :, None])

    @cached_property
    def _fills(self) -> Array:
        return np.array([self.inputs[index].encoded_fill for index in self.used], float)[:, None]


def relative_firing(log_firing: Array, else_weight: float) -> tuple[Array, Array]:
    """Strengths over each row's greatest, with ELSE as a last rule, and the log of that greatest.

    An ELSE rule of weight 0 counts only where no other rule fires.
    """
    otherwise = np.log(else_weight) if else_weight else -np.finfo(float).max
    greatest = log_firing.max(axis=0, initial=otherwise)
    logs = np.vstack([log_firing, np.full_like(greatest, otherwise)])
    with np.errstate(over="ignore"):
        logs -= greatest
    return np.exp(logs, out=logs), greatest


def shares_of(log_firing: Array, else_weight: float = 0.0) -> Array:
    """Strengths that sum to 1 in each row, with ELSE as a last rule."""
    strengths = relative_firing(log_firing, else_weight)[0]
    strengths /= strengths.sum(axis=0)
    return strengths
