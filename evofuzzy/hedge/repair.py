"""Making a chromosome valid again after it was varied."""

from typing import Any

from numpy.typing import NDArray

from evofuzzy.fuzzy.hedge import shorten
from evofuzzy.hedge.chromosome import Chromosome, Space
from evofuzzy.hedge.conditions import same_conditions
from evofuzzy.jit import Record, inlined, kernel


@kernel
def repair(chromosome: Chromosome, space: Space) -> bool:
    """Shorten words, and drop empty and repeated rules. Returns whether enough rules are left."""
    rules, kept = chromosome.rules, 0
    for index in range(chromosome.n_rules[0]):
        rule = rules[index]
        shorten_words(rule, chromosome.partitions, space)
        if rule.length > 0 and not _is_among(rule, rules[:kept], space):
            rules[kept] = rule
            kept += 1
    chromosome.n_rules[0] = kept
    return kept >= space.min_rules


@inlined
def shorten_words(rule: Record, partitions: NDArray[Any], space: Space) -> None:
    if space.n_targets == 1 and not space.n_levels[-1]:
        rule.output = shorten(rule.output, partitions[-1].k)
    for place in range(rule.length):
        variable = rule.variable[place]
        if not space.n_levels[variable]:
            rule.word[place] = shorten(rule.word[place], partitions[variable].k)


@inlined
def _is_among(rule: Record, others: NDArray[Any], space: Space) -> bool:
    """Where each class has a sum of its own, a premise may come once for each."""
    for index in range(len(others)):
        same_target = space.n_targets == 1 or others[index].output == rule.output
        if same_target and same_conditions(rule, others[index]):
            return True
    return False
