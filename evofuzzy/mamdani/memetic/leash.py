"""The leash, which keeps a rule's conclusion true of the rows that it covers.

A weighted mean rewards rules that pull against each other, and such rules are false when read
alone. So a conclusion must lie near the mean of its rule's rows.
"""

from evofuzzy.fuzzy.firing import RuleTable
from evofuzzy.fuzzy.hedge import word_step
from evofuzzy.hedge.chromosome import nearest_word
from evofuzzy.hedge.sample import Sample, least_rows
from evofuzzy.jit import Record, compiled
from evofuzzy.mamdani.evaluator import target_under

LEASH = 1.499
"""In standard deviations of the target on those rows: 1.5, less room for float32's rounding."""
UNSUPPORTED = -1


@compiled
def leashed_word(wanted: float, words: Record, sample: Sample, table: RuleTable, index: int) -> int:
    """The word within the leash that is nearest to `wanted`; if none is, that nearest to the mean.

    Returns UNSUPPORTED if the table's rule `index` rests on too few real rows to have a mean.
    """
    mean, deviation, n_rows = target_under(table.rules[index], table, sample)
    if not (n_rows > least_rows(sample.n_rows) and deviation >= 0):
        return UNSUPPORTED
    low, high = mean - LEASH * deviation, mean + LEASH * deviation
    word = nearest_word(words, min(max(wanted, low), high), words.k)
    if not low <= words.core[word] <= high:  # the next word inwards is then the only hope
        word += word_step(words.k) if words.core[word] < low else -word_step(words.k)
    is_within = 0 <= word <= words.last and low <= words.core[word] <= high
    return word if is_within else nearest_word(words, mean, words.k)
