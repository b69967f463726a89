"""The error of a chromosome."""

import math
from typing import NamedTuple

from evofuzzy.evolution.chance import Random
from evofuzzy.fuzzy.firing import RuleTable
from evofuzzy.jit import compiled, kernel
from evofuzzy.lanes import Blocks
from evofuzzy.mamdani.chromosome import Chromosome, Space, complexity, decode, table_for
from evofuzzy.mamdani.elite import Elite, offer
from evofuzzy.mamdani.evaluator import empty_totals, mean_squared_error
from evofuzzy.mamdani.sample import Sample

_CONDITION_ROWS_A_SLICE = 4e9


class Scorer(NamedTuple):
    """What scoring needs. It holds scratch space, so each thread has its own."""

    sample: Sample
    space: Space
    else_weight: float
    table: RuleTable
    """It has one spare rule, at index `space.max_rules`."""
    totals: Blocks


def new_scorer(sample: Sample, space: Space, else_weight: float) -> Scorer:
    return Scorer(sample, space, else_weight, table_for(space.max_rules + 1, space), empty_totals())


def evaluations_a_slice(sample: Sample, space: Space) -> int:
    """How many of the largest chromosomes can be made and scored in about a tenth of a second."""
    rows = sample.n_rows + 1000 + 10 * space.max_rules
    work = space.max_rules * space.max_conditions * rows + 1000 * len(space.knots)
    return max(2, int(_CONDITION_ROWS_A_SLICE / work))


@kernel
def score(chromosome: Chromosome, scorer: Scorer) -> float:
    return score_up_to(math.inf, chromosome, scorer)


@compiled
def score_up_to(limit: float, chromosome: Chromosome, scorer: Scorer) -> float:
    """The error; or, without reading all rows, some value over `limit` if the error is."""
    sample, space, else_weight, table, totals = scorer
    decode(chromosome, space, table)
    return mean_squared_error(sample, table, chromosome.n_rules[0], else_weight, totals, limit)


def enter(chromosome: Chromosome, elite: Elite, scorer: Scorer, random: Random) -> None:
    """Score a valid chromosome, and offer it to an archive."""
    offer(elite, chromosome, complexity(chromosome), score(chromosome, scorer), random)
