"""The leash, which keeps a rule's conclusion true of the rows that it covers.

A weighted mean rewards rules that pull against each other, and such rules are false when read
alone. So a conclusion must lie near the mean of its rule's rows.
"""

import math

import numpy as np

from evofuzzy.fuzzy.firing import RuleTable, fire
from evofuzzy.fuzzy.hedge import word_step
from evofuzzy.hedge.chromosome import nearest_word
from evofuzzy.hedge.sample import Sample, least_rows, live_blocks, n_tiles
from evofuzzy.jit import Record, compiled, inlined
from evofuzzy.lanes import LANES, load, lowest_bit, spread, total, widen

LEASH = 1.499
"""In standard deviations of the target on those rows: 1.5, less room for float32's rounding."""
UNSUPPORTED = -1


@compiled
def leashed_word(wanted: float, words: Record, sample: Sample, table: RuleTable, index: int) -> int:
    """The word within the leash that is nearest to `wanted`; if none is, that nearest to the mean.

    Returns UNSUPPORTED if the table's rule `index` rests on too few real rows to have a mean.
    """
    mean, deviation = _target_under(table.rules[index], table, sample)
    if not deviation >= 0:
        return UNSUPPORTED
    low, high = mean - LEASH * deviation, mean + LEASH * deviation
    word = nearest_word(words, min(max(wanted, low), high), words.k)
    if not low <= words.core[word] <= high:  # the next word inwards is then the only hope
        word += word_step(words.k) if words.core[word] < low else -word_step(words.k)
    is_within = 0 <= word <= words.last and low <= words.core[word] <= high
    return word if is_within else nearest_word(words, mean, words.k)


@inlined
def _target_under(rule: Record, table: RuleTable, sample: Sample) -> tuple[float, float]:
    """Its mean and standard deviation over the real rows, weighted by firing."""
    mass = first = second = spread(0.0)
    sums = squares = spread(np.float32(0))
    for tile in range(n_tiles(sample)):
        live = live_blocks(sample, tile, table.conditions, rule)
        while live:
            block = tile * LANES + lowest_bit(live)
            live &= live - 1
            firing = fire(sample.columns, block, table.conditions, rule) * load(
                sample.is_real[block]
            )
            sums, squares = sums + firing, squares + firing * firing
            root_weight, y = load(sample.root_weight[block]), widen(load(sample.actual[block]))
            weight = widen(firing * root_weight * root_weight)
            mass, first, second = mass + weight, first + weight * y, second + weight * y * y
    if not total(sums) ** 2 > least_rows(sample.n_rows) * max(total(squares), 1e-6):  # Kish's count
        return np.nan, np.nan
    mean = total(first) / total(mass)
    return mean, math.sqrt(max(total(second) / total(mass) - mean * mean, 0.0))
