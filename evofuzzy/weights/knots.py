"""Moving a classifier's sets while they stay in order and in range."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from evofuzzy.fuzzy.arrays import Array, Indices
from evofuzzy.fuzzy.premises import Premises, sets_in_use
from evofuzzy.fuzzy.sets import FuzzySet, Meaning
from evofuzzy.fuzzy.shapes import TRAPEZOID
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Numeric

ROOM = 0.96
"""The share of a range that knots move in. The rest is spread between them, to keep them apart."""


class Knots:
    """The corners and cores of a variable's sets are knots on its axis, which sets may share.

    The vector has each knot's place in its range, from 0 to 1. Knots outside the range stay put,
    as do those of the `fixed` inputs.
    """

    def __init__(self, system: RuleSystem, fixed: Collection[str] = ()) -> None:
        self._system = system
        self._axes = [
            (index, variable, knots)
            for index in system.base.used
            if isinstance(variable := system.inputs[index], Numeric) and variable.varies
            if variable.name not in fixed and len(knots := _knots_of(variable))
        ]
        every = [(index, knot) for index, _, knots in self._axes for knot in knots.tolist()]
        number = {each: place for place, each in enumerate(every)}
        self._splits = np.cumsum([len(knots) for _, _, knots in self._axes])[:-1].astype(int)
        self._span = np.array([v.high - v.low for _, v, knots in self._axes for _ in knots])
        self._low = np.array([v.low for _, v, knots in self._axes for _ in knots])
        self.start = (np.array([knot for _, knot in number]) - self._low) / self._span
        self._knot_of = np.full((len(system.base.premises.column), 4), -1)
        """`[set, parameter]`: a place in the vector, or -1 for a parameter that stays put."""
        for row, (column, condition) in zip(
            self._knot_of, sets_in_use(system.inputs, system.rules), strict=True
        ):
            places = _places(system.base.meaning(condition))
            row[: len(places)] = [number.get((column, place), -1) for place in places]

    def premises(self, vector: Array) -> Premises:
        premises, values = self._system.base.premises, np.append(self._values(vector), 0)
        return replace(
            premises,
            parameters=np.where(self._knot_of < 0, premises.parameters, values[self._knot_of]),
        )

    def gradient(self, vector: Array, by_parameter: Array) -> Array:
        """From a gradient `[set, parameter]`."""
        knot_of = self._knot_of[:, : by_parameter.shape[1]].ravel() + 1
        by_knot = np.bincount(knot_of, by_parameter.ravel(), len(vector) + 1)[1:] * self._span
        gradient = np.empty(len(vector))
        gradient[self._order(vector)] = by_knot * ROOM
        return gradient

    def system(self, vector: Array) -> RuleSystem:
        inputs = list(self._system.inputs)
        for (index, variable, knots), values in zip(
            self._axes, np.split(self._values(vector), self._splits), strict=False
        ):
            moved = dict(zip(knots.tolist(), values.tolist(), strict=True))
            inputs[index] = replace(
                variable, sets=tuple(_moved(each, moved) for each in variable.sets)
            )
        return replace(self._system, inputs=tuple(inputs))

    def _values(self, vector: Array) -> Array:
        """Each variable's knots are sorted, and kept a little apart."""
        ranks = np.concatenate(
            [np.linspace(0, 1, len(knots)) for _, _, knots in self._axes] or [vector]
        )
        places = ROOM * vector[self._order(vector)] + (1 - ROOM) * ranks
        return np.asarray(self._low + self._span * places)

    def _order(self, vector: Array) -> Indices:
        """It sorts the knots of each variable among themselves."""
        owner = np.searchsorted(self._splits, np.arange(len(vector)), side="right")
        return np.lexsort([vector, owner])


def _places(fuzzy_set: Meaning) -> Sequence[float]:
    return fuzzy_set.parameters[: 4 if fuzzy_set.family is TRAPEZOID else 1]


def _knots_of(variable: Numeric) -> Array:
    places = np.unique([place for each in variable.sets for place in _places(each)])
    return np.asarray(places[(variable.low <= places) & (places <= variable.high)])


def _moved(fuzzy_set: FuzzySet, moved: dict[float, float]) -> FuzzySet:
    places = [moved.get(place, place) for place in _places(fuzzy_set)]
    return fuzzy_set.with_parameters(*places, *fuzzy_set.parameters[len(places) :])
