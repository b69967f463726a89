"""Making a chromosome valid again after it was varied."""

from typing import Any

from numpy.typing import NDArray

from evofuzzy.fuzzy.hedge import shorten
from evofuzzy.jit import Record, inlined, kernel
from evofuzzy.mamdani.chromosome import Chromosome, Space
from evofuzzy.mamdani.genes import same_conditions


@kernel
def repair(chromosome: Chromosome, space: Space) -> bool:
    """Shorten words, and drop empty and repeated rules. Returns whether enough rules are left."""
    rules, kept = chromosome.rules, 0
    for index in range(chromosome.n_rules[0]):
        rule = rules[index]
        _shorten_words(rule, chromosome.partitions, space)
        if rule.length > 0 and not _is_among(rule, rules[:kept]):
            rules[kept] = rule
            kept += 1
    chromosome.n_rules[0] = kept
    return kept >= space.min_rules


@inlined
def _shorten_words(rule: Record, partitions: NDArray[Any], space: Space) -> None:
    if not space.n_levels[-1]:
        rule.output = shorten(rule.output, partitions[-1].k)
    for place in range(rule.length):
        variable = rule.variable[place]
        if not space.n_levels[variable]:
            rule.word[place] = shorten(rule.word[place], partitions[variable].k)


@inlined
def _is_among(rule: Record, rules: NDArray[Any]) -> bool:
    for index in range(len(rules)):  # noqa: SIM110 - numba compiles no generator
        if same_conditions(rule, rules[index]):
            return True
    return False
