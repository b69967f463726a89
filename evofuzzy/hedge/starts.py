"""Chromosomes for a search to begin from."""

from collections.abc import Sequence

import numpy as np

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.variables import Variable, layout_of
from evofuzzy.hedge.chromosome import Chromosome, Space, empty_population, reshape_all
from evofuzzy.hedge.problem import Problem
from evofuzzy.hedge.repair import repair


def carried_over(
    earlier: Sequence[Chromosome], inputs: Sequence[Variable], problem: Problem
) -> list[Chromosome]:
    """An earlier fit's chromosomes, cut to this problem's limits and placed on its axes."""
    if list(map(layout_of, inputs)) != list(map(layout_of, problem.data.inputs)):
        raise InputError("warm_start needs the same columns and levels as the last fit")
    fitted = (fit_into(chromosome, problem.space) for chromosome in earlier)
    return [chromosome for chromosome in fitted if chromosome is not None]


def fit_into(given: Chromosome, space: Space) -> Chromosome | None:
    """A valid copy without the rules that `space` forbids, or None if too few are left."""
    rules = given.rules[: given.n_rules[0]]
    allowed = [
        rule["length"] <= space.max_conditions
        and np.isin(rule["variable"][: rule["length"]], space.usable).all()
        and np.isin(rule["relation"][: rule["length"]], space.relations).all()
        for rule in rules
    ]
    rules = rules[np.array(allowed, bool)][: space.max_rules]
    copy = empty_population(space, 1).copy_of(0)
    copy.partitions[:] = given.partitions
    copy.rules[: len(rules)] = rules
    copy.n_rules[0] = len(rules)
    copy.partitions["k"] = (
        space.max_k if space.layered else np.minimum(copy.partitions["k"], space.max_k)
    )
    reshape_all(copy.partitions, space)
    return copy if repair(copy, space) else None
