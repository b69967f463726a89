"""Making a chromosome valid again after it was varied."""

from typing import Any

from numpy.typing import NDArray

from evofuzzy.fuzzy.hedge import shorten
from evofuzzy.hedge.chromosome import Chromosome, Space
from evofuzzy.hedge.genes import ABSENT, index_of
from evofuzzy.jit import Record, inlined, kernel


@kernel
def repair(chromosome: Chromosome, space: Space) -> bool:
    """Shorten words, and drop empty and repeated rules. Returns whether enough rules are left."""
    rules, kept = chromosome.rules, 0
    for index in range(chromosome.n_rules[0]):
        rule = rules[index]
        shorten_words(rule, chromosome.partitions, space)
        twin = index_of(rule, rules[:kept])
        is_new = twin == ABSENT or (space.n_targets > 1 and rules[twin].output != rule.output)
        if rule.length > 0 and is_new:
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
