"""From a chromosome's words to the triangles that kernels fire."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evofuzzy.fuzzy.firing import STEEPER_32, RuleTable, empty_table
from evofuzzy.fuzzy.hedge import MINIMAL, own_step, word_step
from evofuzzy.hedge.chromosome import AT_LEAST, AT_MOST, SLOPE, Space, is_algebraic
from evofuzzy.jit import Record, inlined


def table_for(n_rules: int, space: Space) -> RuleTable:
    return empty_table(n_rules, n_rules * space.max_conditions, np.float32)


@inlined
def decode_premise(
    rule: Record, partitions: NDArray[Any], space: Space, table: RuleTable, index: int
) -> None:
    """Write a rule's conditions as the table's rule `index`. A slope is no part of a premise."""
    first = stop = index * space.max_conditions
    for place in range(rule.length):
        variable, word, relation = rule.variable[place], rule.word[place], rule.relation[place]
        condition = table.conditions[stop]
        condition.variable = variable
        if space.n_levels[variable]:
            condition.core, condition.rise, condition.fall = word, 1.0, 1.0
        else:
            _decode_word(partitions[variable], word, relation, space, condition)
        stop += relation != SLOPE
    row = table.rules[index]
    row.first, row.stop, row.weight = first, stop, 1.0


@inlined
def _decode_word(
    partition: Record, word: int, relation: int, space: Space, condition: Record
) -> None:
    is_layered, core = space.layered and is_algebraic(partition), partition.core
    step = own_step(word) if is_layered else word_step(partition.k)
    rises = word != MINIMAL and relation != AT_MOST
    falls = word != partition.last and relation != AT_LEAST
    condition.core = core[word]
    condition.rise = STEEPER_32 / (core[word] - core[word - step]) if rises else 0.0
    condition.fall = STEEPER_32 / (core[word + step] - core[word]) if falls else 0.0
