"""Random genes, for the published searches."""

from evofuzzy.evolution.chance import Random, below, between, uniform
from evofuzzy.fuzzy.hedge import MAXIMAL, word_step
from evofuzzy.hedge.chromosome import IS, Space, random_input
from evofuzzy.hedge.conditions import ABSENT, add_condition, place_of, relation_for
from evofuzzy.jit import Record, inlined


@inlined
def random_gene(bounds: tuple[float, float], random: Random) -> float:
    """A value for theta or alpha."""
    return bounds[0] + (bounds[1] - bounds[0]) * uniform(random)


@inlined
def random_variable(space: Space, random: Random) -> int:
    """An input, or -1 for the output."""
    return -1 if below(random, len(space.usable) + 1) == 0 else random_input(space, random)


@inlined
def random_word(partition: Record, n_levels: int, random: Random) -> int:
    step = word_step(partition.k)
    return below(random, n_levels) if n_levels else step * between(random, 0, MAXIMAL // step)


@inlined
def random_relation(variable: int, word: int, space: Space, random: Random) -> int:
    """Where there is no choice, no random number is drawn."""
    if len(space.relations) == 1 or space.n_levels[variable]:
        return IS
    return relation_for(word, space.relations[below(random, len(space.relations))])


@inlined
def choose_inputs(rule: Record, space: Space, random: Random) -> None:
    """Give a rule a random number of conditions on random inputs. Their words are yet to be set."""
    length, rule.length = between(random, 1, space.max_conditions), 0
    while rule.length < length:
        variable = random_input(space, random)
        if place_of(rule, variable) == ABSENT:
            add_condition(rule, variable, 0, IS)
