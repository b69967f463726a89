"""Finding and editing the conditions of one rule, as every search's operators do."""

from typing import Any

from numpy.typing import NDArray

from evofuzzy.fuzzy.hedge import MAXIMAL, MINIMAL
from evofuzzy.hedge.chromosome import IS, SLOPE, nearest_word
from evofuzzy.jit import Record, compiled, inlined

ABSENT = -1


@inlined
def word_for(value: float, partition: Record, n_levels: int, k: int) -> int:
    return int(value) if n_levels else nearest_word(partition, value, k)


@inlined
def relation_for(word: int, relation: int, last: int = MAXIMAL) -> int:
    """An end word is a shoulder already, and from its other side would always hold."""
    return relation if MINIMAL < word < last or relation == SLOPE else IS


@inlined
def place_of(rule: Record, variable: int) -> int:
    """Where the rule has its condition on a variable, or ABSENT."""
    for place in range(rule.length):
        if rule.variable[place] == variable:
            return place
    return ABSENT


@compiled
def add_condition(rule: Record, variable: int, word: int, relation: int) -> None:
    place = rule.length
    while place > 0 and rule.variable[place - 1] > variable:
        _move_condition(rule, place - 1, place)
        place -= 1
    rule.variable[place], rule.word[place], rule.relation[place] = variable, word, relation
    rule.length += 1


@compiled
def drop_condition(rule: Record, place: int) -> None:
    rule.length -= 1
    for later in range(place, rule.length):
        _move_condition(rule, later + 1, later)


@inlined
def slope_place(rule: Record) -> int:
    """Where the rule has its slope, or ABSENT."""
    for place in range(rule.length):
        if rule.relation[place] == SLOPE:
            return place
    return ABSENT


@inlined
def is_bare_slope(rule: Record) -> bool:
    return bool(rule.length == 1 and rule.relation[0] == SLOPE)


@inlined
def same_conditions(rule: Record, other: Record) -> bool:
    # One branch settles nearly every pair, and so is well predicted.
    if (rule.length != other.length) | _differs(rule, other, 0):
        return False
    for place in range(1, rule.length):  # noqa: SIM110 - numba compiles no generator
        if _differs(rule, other, place):
            return False
    return True


@inlined
def index_of(rule: Record, rules: NDArray[Any]) -> int:
    """Which of the rules has the same conditions, or ABSENT."""
    for index in range(len(rules)):
        if same_conditions(rule, rules[index]):
            return index
    return ABSENT


@inlined
def _differs(rule: Record, other: Record, place: int) -> bool:
    return bool(
        (rule.variable[place] != other.variable[place])
        | (rule.word[place] != other.word[place])
        | (rule.relation[place] != other.relation[place])
    )


@inlined
def _move_condition(rule: Record, source: int, target: int) -> None:
    rule.variable[target], rule.word[target] = rule.variable[source], rule.word[source]
    rule.relation[target] = rule.relation[source]
