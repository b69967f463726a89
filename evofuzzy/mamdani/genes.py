"""Small edits of one rule or one partition, from which every search builds its operators."""

from evofuzzy.evolution.chance import Random, below, between, either_way, uniform
from evofuzzy.fuzzy.hedge import MAXIMAL, word_step
from evofuzzy.jit import Record, compiled, inlined
from evofuzzy.mamdani.chromosome import GREATEST_GENE, LEAST_GENE, Space, nearest_word

ABSENT = -1


@inlined
def random_gene(random: Random) -> float:
    """A value for theta or alpha."""
    return LEAST_GENE + (GREATEST_GENE - LEAST_GENE) * uniform(random)


@inlined
def random_input(space: Space, random: Random) -> int:
    return int(space.usable[below(random, len(space.usable))])


@inlined
def random_variable(space: Space, random: Random) -> int:
    """An input, or -1 for the output."""
    return -1 if below(random, len(space.usable) + 1) == 0 else random_input(space, random)


@inlined
def random_word(partition: Record, n_levels: int, random: Random) -> int:
    step = word_step(partition.k)
    return below(random, n_levels) if n_levels else step * between(random, 0, MAXIMAL // step)


@inlined
def step_length(partition: Record, space: Space, random: Random) -> None:
    """Move k by one. At a limit it turns back."""
    step = either_way(random)
    if not 1 <= partition.k + step <= space.max_k:
        step = -step
    partition.k = min(max(partition.k + step, 1), space.max_k)


@inlined
def word_for(value: float, partition: Record, n_levels: int) -> int:
    return int(value) if n_levels else nearest_word(partition, value)


@inlined
def place_of(rule: Record, variable: int) -> int:
    """Where the rule has its condition on a variable, or ABSENT."""
    for place in range(rule.length):
        if rule.variable[place] == variable:
            return place
    return ABSENT


@compiled
def add_condition(rule: Record, variable: int, word: int) -> None:
    place = rule.length
    while place > 0 and rule.variable[place - 1] > variable:
        rule.variable[place], rule.word[place] = rule.variable[place - 1], rule.word[place - 1]
        place -= 1
    rule.variable[place], rule.word[place] = variable, word
    rule.length += 1


@compiled
def drop_condition(rule: Record, place: int) -> None:
    rule.length -= 1
    for later in range(place, rule.length):
        rule.variable[later], rule.word[later] = rule.variable[later + 1], rule.word[later + 1]


@inlined
def same_conditions(rule: Record, other: Record) -> bool:
    # One branch settles nearly every pair, and so is well predicted.
    if (
        (rule.length != other.length)
        | (rule.word[0] != other.word[0])
        | (rule.variable[0] != other.variable[0])
    ):
        return False
    for place in range(1, rule.length):
        if rule.variable[place] != other.variable[place] or rule.word[place] != other.word[place]:
            return False
    return True


@inlined
def choose_inputs(rule: Record, space: Space, random: Random) -> None:
    """Give a rule a random number of conditions on random inputs. Their words are yet to be set."""
    length, rule.length = between(random, 1, space.max_conditions), 0
    while rule.length < length:
        variable = random_input(space, random)
        if place_of(rule, variable) == ABSENT:
            add_condition(rule, variable, 0)
