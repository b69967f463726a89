"""The error of a chromosome."""

import math
from typing import Any, NamedTuple

from numpy.typing import NDArray

from evofuzzy.fuzzy.firing import RuleTable
from evofuzzy.hedge.chromosome import Chromosome, Space
from evofuzzy.hedge.decoding import decode_premise, table_for
from evofuzzy.hedge.sample import Sample
from evofuzzy.jit import Record, compiled, inlined, kernel
from evofuzzy.lanes import Blocks
from evofuzzy.mamdani.evaluator import empty_sums, mean_squared_error

_CONDITION_ROWS_A_SLICE = 4e9


class Scorer(NamedTuple):
    """What scoring needs. It holds scratch space, so each thread has its own."""

    sample: Sample
    space: Space
    else_weight: float
    table: RuleTable
    sums: Blocks


def new_scorer(sample: Sample, space: Space, else_weight: float) -> Scorer:
    return Scorer(sample, space, else_weight, table_for(space.max_rules, space), empty_sums())


def evaluations_a_slice(sample: Sample, space: Space) -> int:
    """How many of the largest chromosomes can be made and scored in about a tenth of a second."""
    rows = sample.n_rows + 1000 + 10 * space.max_rules
    work = space.max_rules * space.max_conditions * rows + 1000 * len(space.knots)
    return max(2, int(_CONDITION_ROWS_A_SLICE / work))


@compiled
def decode(chromosome: Chromosome, space: Space, table: RuleTable) -> None:
    for index in range(chromosome.n_rules[0]):
        decode_rule(chromosome.rules[index], chromosome.partitions, space, table, index)


@inlined
def decode_rule(
    rule: Record, partitions: NDArray[Any], space: Space, table: RuleTable, index: int
) -> None:
    decode_premise(rule, partitions, space, table, index)
    table.rules[index].value = partitions[-1].core[rule.output]


@kernel
def score(chromosome: Chromosome, scorer: Scorer) -> float:
    return score_up_to(math.inf, chromosome, scorer)


@compiled
def score_up_to(limit: float, chromosome: Chromosome, scorer: Scorer) -> float:
    """The error; or, without reading all rows, some value over `limit` if the error is."""
    sample, space, else_weight, table, sums = scorer
    decode(chromosome, space, table)
    return mean_squared_error(sample, table, chromosome.n_rules[0], else_weight, sums, limit)
