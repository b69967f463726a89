"""Chromosomes for a search to begin from."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evofuzzy.errors import InputError
from evofuzzy.fuzzy.hedge import n_hedges
from evofuzzy.fuzzy.variables import Variable, layout_of
from evofuzzy.hedge.chromosome import (
    NO_RULES,
    RULE,
    Chromosome,
    Space,
    empty_chromosome,
    reshape_all,
)
from evofuzzy.hedge.problem import Problem
from evofuzzy.hedge.repair import repair
from evofuzzy.jit import Record


def carried_over(
    earlier: Sequence[Chromosome], inputs: Sequence[Variable], problem: Problem
) -> list[Chromosome]:
    """An earlier fit's chromosomes, cut to this problem's limits and placed on its axes."""
    other_classes = any(len(each.partitions) != len(problem.axes) for each in earlier)
    if other_classes or list(map(layout_of, inputs)) != list(map(layout_of, problem.data.inputs)):
        raise InputError("warm_start needs the same columns, levels and classes as the last fit")
    fitted = (fit_into(chromosome, problem.space) for chromosome in earlier)
    return [chromosome for chromosome in fitted if chromosome is not None]


def blank(space: Space) -> Chromosome:
    """No rules but the user's, and words as even as their meaning allows."""
    model = empty_chromosome(space)
    model.partitions["theta"] = model.partitions["alpha"] = 0.5
    model.partitions["k"] = space.max_k
    if not space.layered:
        model.partitions["k"][:-1] = 1  # a fine partition has no broad word to begin with
    return _made_whole(model, NO_RULES, space)


def fit_into(given: Chromosome, space: Space) -> Chromosome | None:
    """A valid copy without the rules that `space` forbids, or None if too few are left."""
    rules = given.rules[: given.n_rules[0]]
    copy = empty_chromosome(space)
    copy.partitions[:] = given.partitions
    copy.partitions["k"] = (
        space.max_k if space.layered else np.minimum(copy.partitions["k"], space.max_k)
    )
    allowed = np.array([_is_allowed(rule, space) for rule in rules], bool)
    return copy if repair(_made_whole(copy, rules[allowed], space), space) else None


def _is_allowed(rule: Record, space: Space) -> bool:
    variables, words, relations = (
        rule[name][: rule["length"]] for name in ("variable", "word", "relation")
    )
    n_words = np.where(space.n_given, space.n_given, np.inf)[variables]
    return bool(
        rule["length"] <= space.max_conditions
        and np.isin(variables, space.usable).all()
        and np.isin(relations, space.relations).all()
        and (words < n_words).all()
    )


def _made_whole(model: Chromosome, rules: NDArray[Any], space: Space) -> Chromosome:
    """Give it the user's premises and then these rules, and place its words."""
    for premise in space.premises:
        for variable, word in np.c_[premise["variable"], premise["word"]][: premise["length"]]:
            if not space.n_levels[variable]:
                k = model.partitions["k"]
                k[variable] = max(k[variable], 1 + n_hedges(word))
    rules = np.concatenate([space.premises, rules], dtype=RULE)[: space.max_rules]
    model.rules[: len(rules)], model.n_rules[0] = rules, len(rules)
    reshape_all(model.partitions, space)
    return model
