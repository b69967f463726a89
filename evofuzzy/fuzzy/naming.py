"""Words for sets that clustering or training has placed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from evofuzzy.fuzzy.hedge import NAMES
from evofuzzy.fuzzy.premises import Premises
from evofuzzy.fuzzy.rules import Condition
from evofuzzy.fuzzy.sets import Bell, FuzzySet, Gaussian, Trapezoid, Triangle
from evofuzzy.fuzzy.shapes import BELL, GAUSSIAN, Shape
from evofuzzy.fuzzy.variables import Nominal, Numeric, Variable


def with_named_sets(variable: Numeric, sets: Sequence[FuzzySet]) -> tuple[Numeric, list[str]]:
    """Name each set for where it lies in the range. Returns the names too, in the order given."""
    order = np.argsort([each.core for each in sets], kind="stable")
    shares = [(sets[i].core - variable.low) / ((variable.high - variable.low) or 1) for i in order]
    ranks = np.clip(shares, 0, 1) * (len(NAMES) - 1)
    if len(sets) <= len(NAMES):
        taken = linear_sum_assignment(np.square(ranks[:, None] - np.arange(len(NAMES))))[1]
        words = [NAMES[rank] for rank in sorted(taken)]
    else:
        words = [f"{NAMES[round(rank)]} #{place}" for place, rank in enumerate(ranks, 1)]
    named = tuple(replace(sets[i], word=word) for i, word in zip(order, words, strict=True))
    return replace(variable, sets=named), [words[place] for place in order.argsort()]


def spell_out(
    premises: Premises, inputs: Sequence[Variable]
) -> tuple[tuple[Variable, ...], list[tuple[Condition, ...]]]:
    """The inputs with the premises' sets, and each rule's conditions on them."""
    named = list(inputs)
    conditions: dict[int, Condition] = {}
    in_use = np.unique([index for rule in premises.members for index in rule]).astype(int)
    for column in np.unique(premises.column[in_use]):
        own, variable = in_use[premises.column[in_use] == column], inputs[column]
        sets = [_set(premises.shapes[i], *premises.parameters[i].tolist()) for i in own]
        if isinstance(variable, Nominal):
            words = [variable.levels[round(each.core)] for each in sets]
        else:
            named[column], words = with_named_sets(variable, sets)
        conditions |= {
            i: Condition(variable.name, word, premises.shapes[i].relation)
            for i, word in zip(own, words, strict=True)
        }
    return tuple(named), [tuple(conditions[index] for index in rule) for rule in premises.members]


def _set(shape: Shape, *parameters: float) -> FuzzySet:
    if shape.name == GAUSSIAN.name:
        return Gaussian("", parameters[0], parameters[1])
    if shape.name == BELL.name:
        return Bell("", parameters[0], parameters[1], parameters[2])
    blank = (
        Triangle("", None, 0, None)
        if parameters[1] == parameters[2]
        else Trapezoid("", None, 0, 0, None)
    )
    return blank.with_parameters(*parameters)
