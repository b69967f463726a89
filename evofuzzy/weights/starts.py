"""Sets and rules for a classifier to begin from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.hedge import words_for
from evofuzzy.fuzzy.outputs import ClassOutput
from evofuzzy.fuzzy.sets import FuzzySet, partition
from evofuzzy.fuzzy.system import RuleSystem
from evofuzzy.fuzzy.variables import Numeric, Variable, matched, with_even_sets

BULK = 0.05, 0.95


def over_the_bulk(variable: Variable, values: Array, weight: Array, count: int) -> Variable:
    """Even triangles over the middle of the rows, so that a few far ones cannot thin them out."""
    if not (isinstance(variable, Numeric) and variable.varies):
        return variable
    low, high = np.quantile(values, BULK, weights=weight, method="inverted_cdf")
    if not replace(variable, low=low, high=high).varies:
        return with_even_sets(variable, count)
    return replace(
        variable, sets=partition(words_for(count), np.linspace(low, high, count).tolist())
    )


def carried_over(given: RuleSystem, data: TrainingSet, output: ClassOutput) -> RuleSystem:
    """The given rules and sets, on the data's columns and classes."""
    output = replace(ClassOutput.of(given.output), name=output.name, classes=output.classes)
    inputs = matched(given.inputs, given.used_inputs, data.inputs)
    names = {old.name: new.name for old, new in zip(inputs, data.inputs, strict=True)}
    rules = tuple(
        replace(
            rule, conditions=tuple(replace(c, variable=names[c.variable]) for c in rule.conditions)
        )
        for rule in given.rules
    )
    renamed = tuple(replace(each, name=names[each.name]) for each in inputs)
    return RuleSystem(renamed, rules, output, given.conjunction)


def with_given_sets(
    inputs: Sequence[Variable], given: Mapping[str, Sequence[FuzzySet]]
) -> tuple[Variable, ...]:
    numeric = {each.name: each for each in inputs if isinstance(each, Numeric)}
    for name in given.keys() - numeric.keys():
        raise InputError(f"sets names {name!r}; the numeric inputs are: {', '.join(numeric)}")
    return tuple(
        replace(numeric[each.name], sets=tuple(given[each.name])) if each.name in given else each
        for each in inputs
    )
