"""The IF parts of rules, for sets of any shape: log firing strengths and their gradient."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self, TypeAlias

import numpy as np

from evofuzzy.fuzzy.arrays import Array, Indices
from evofuzzy.fuzzy.rules import Condition, Rule
from evofuzzy.fuzzy.shapes import Shape
from evofuzzy.fuzzy.variables import Variable
from evofuzzy.jit import kernel

Conjunction: TypeAlias = Literal["product", "min"]

_CELLS_A_TILE = 2**18
# glibc hands freed memory back to the system once it exceeds twice the largest block ever freed.
# Without this one, which is never touched, each tile's arrays would fault all their pages in anew.
np.empty(12 * _CELLS_A_TILE)


@dataclass(frozen=True, eq=False)
class Premises:
    """Rules may share a set. `columns` is always `[input, row]`, with missing cells filled."""

    column: Indices
    """The input of each set."""
    shapes: tuple[Shape, ...]
    parameters: Array
    """`[set, 4]`. A shape reads as many as it has."""
    members: tuple[tuple[int, ...], ...]
    """The sets of each rule."""
    weights: Array
    conjunction: Conjunction = "product"

    @classmethod
    def of(
        cls, inputs: Sequence[Variable], rules: Sequence[Rule], conjunction: Conjunction
    ) -> Self:
        """Sets are numbered as `sets_in_use` lists them."""
        used = sets_in_use(inputs, rules)
        number = {condition: index for index, (_, condition) in enumerate(used)}
        sets = [inputs[column].meaning(each.word, each.relation) for column, each in used]
        return cls(
            np.array([column for column, _ in used], np.intp),
            tuple(each.family for each in sets),
            np.array([(*each.parameters, 0, 0)[:4] for each in sets], float).reshape(-1, 4),
            tuple(tuple(number[c] for c in rule.conditions) for rule in rules),
            np.array([rule.weight for rule in rules], float),
            conjunction,
        )

    def with_rules(self, members: Sequence[tuple[int, ...]]) -> Self:
        """Other rules, of weight 1, over these sets. Repeats and unused sets are dropped."""
        used = sorted({index for rule in members for index in rule})
        number = {old: new for new, old in enumerate(used)}
        rules = tuple(dict.fromkeys(tuple(number[index] for index in rule) for rule in members))
        shapes = tuple(self.shapes[index] for index in used)
        return type(self)(
            self.column[used],
            shapes,
            self.parameters[used],
            rules,
            np.ones(len(rules)),
            self.conjunction,
        )

    def log_firing(self, columns: Array) -> Array:
        """`[rule, row]`, with the rules' weights."""
        return self.combine(self.log_memberships(columns))

    def log_memberships(self, columns: Array) -> Array:
        logs = np.empty((len(self.column), columns.shape[1]))
        with np.errstate(over="ignore"):
            for shape, sets, parameters in self._by_shape:
                logs[sets] = shape.log_membership(columns[self.column[sets]], *parameters)
        return logs

    def combine(self, log_memberships: Array) -> Array:
        logs = np.zeros((len(self.members), log_memberships.shape[1]))
        _combine(log_memberships, *self._flat, self.conjunction == "min", logs)
        with np.errstate(divide="ignore"):
            logs += np.log(self.weights)[:, None]
        return logs

    def row_gradients(self, columns: Array, by_log_firing: Array) -> Array:
        """From a quantity's gradient `[rule, row]` to its gradient `[set, parameter, row]`."""
        by_set = np.zeros((len(self.column), columns.shape[1]))
        if self.conjunction == "min":
            scratch = np.empty(columns.shape[1]), np.zeros(columns.shape[1], np.intp)
            _to_weakest(self.log_memberships(columns), *self._flat, by_log_firing, *scratch, by_set)
        else:
            _to_all(*self._flat, by_log_firing, by_set)
        most = max((shape.n_parameters for shape, _, _ in self._by_shape), default=0)
        gradients = np.zeros((len(by_set), most, columns.shape[1]))
        for shape, sets, parameters in self._by_shape:
            for place, part in enumerate(
                shape.log_gradient(columns[self.column[sets]], *parameters)
            ):
                gradients[sets, place] = part * by_set[sets]
        return gradients

    def tiles(self, n_rows: int, width: int = 0) -> Iterator[slice]:
        """Runs of rows short enough that working memory stays small."""
        size = max(64, _CELLS_A_TILE // max(len(self.column), len(self.members), width, 1))
        return (slice(start, start + size) for start in range(0, max(n_rows, 1), size))

    @cached_property
    def _by_shape(self) -> list[tuple[Shape, Any, Array]]:
        groups = []
        for shape in dict.fromkeys(self.shapes):
            which = np.flatnonzero([each is shape for each in self.shapes])
            sets: Any = slice(None) if len(which) == len(self.shapes) else which
            groups.append((shape, sets, self.parameters[sets, : shape.n_parameters].T[:, :, None]))
        return groups

    @cached_property
    def _flat(self) -> tuple[Indices, Indices]:
        sets = np.array([index for rule in self.members for index in rule], np.intp)
        return sets, np.cumsum([0, *map(len, self.members)])


def sets_in_use(inputs: Sequence[Variable], rules: Sequence[Rule]) -> list[tuple[int, Condition]]:
    """Each distinct condition, with the position of its input."""
    position = {variable.name: index for index, variable in enumerate(inputs)}
    used = {(position[c.variable], c) for rule in rules for c in rule.conditions}
    return sorted(used, key=lambda each: (each[0], each[1].word, each[1].relation))


@kernel
def _combine(memberships: Array, sets: Indices, starts: Indices, by_min: bool, logs: Array) -> None:
    for rule in range(len(logs)):
        log = logs[rule]
        for member in range(starts[rule], starts[rule + 1]):
            membership = memberships[sets[member]]
            for row in range(len(log)):
                log[row] = min(log[row], membership[row]) if by_min else log[row] + membership[row]


@kernel
def _to_all(sets: Indices, starts: Indices, by_rule: Array, by_set: Array) -> None:
    """Under the product, each of a rule's conditions gets its gradient."""
    for rule in range(len(by_rule)):
        gradient = by_rule[rule]
        for member in range(starts[rule], starts[rule + 1]):
            total = by_set[sets[member]]
            for row in range(len(gradient)):
                total[row] += gradient[row]


@kernel
def _to_weakest(
    memberships: Array,
    sets: Indices,
    starts: Indices,
    by_rule: Array,
    lowest: Array,
    weakest: Indices,
    by_set: Array,
) -> None:
    """Under min, only its weakest does. `lowest` and `weakest` are scratch space."""
    for rule in range(len(by_rule)):
        for row in range(len(lowest)):
            lowest[row] = np.inf
        for member in range(starts[rule], starts[rule + 1]):
            own = sets[member]
            membership = memberships[own]
            for row in range(len(lowest)):
                log, so_far = membership[row], lowest[row]
                weakest[row] += (log < so_far) * (own - weakest[row])  # without a branch
                lowest[row] = min(log, so_far)
        for row in range(len(lowest) if starts[rule] < starts[rule + 1] else 0):
            by_set[weakest[row], row] += by_rule[rule, row]
