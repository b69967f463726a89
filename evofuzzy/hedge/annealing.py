"""Simulated annealing on log(error) + price × complexity, for any family of rules.

The price is steered so that the model keeps to a course of complexities. The temperature is a
multiple of the price, that is of what a condition is worth there, and so suits any level of noise.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from evofuzzy.evolution.chance import below, uniform
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.hedge.chromosome import Space, complexity, copy_chromosome, random_input, step_length
from evofuzzy.hedge.conditions import ABSENT, place_of
from evofuzzy.hedge.elite import Elite, offer
from evofuzzy.hedge.moves import INVENT, REGRAIN, Scene, model_cost
from evofuzzy.hedge.repair import repair
from evofuzzy.jit import compiled, inlined

DEAREST = 20.0
"""The highest price. A model with too few rules is paid this much for each condition."""
HOTTEST_PRICE = 0.1
"""A dearer condition is not noise, and heat to match would melt the model."""
REJECTED = -1.0
"""In the place of an error: the move left the model as it was."""

_MOVES_A_STEP = 16
"""Of the course."""


class Course(NamedTuple):
    """A chain cools at one complexity for a share of its moves, and then sheds conditions."""

    complexity: float
    shed_to: float
    cooling_share: float
    first_heat: float
    """Temperature over price."""
    last_heat: float
    least_price: float
    steering: float = 0.0
    """A move changes the price by this share of the complexity's relative excess."""
    plainness: float = 0.0
    """How much `rule_cost`'s extra for hedges, and its discount on slopes, count in the archive."""


class Bar(NamedTuple):
    """A move passes if it raises log(error) + price × cost by no more than `slack`."""

    price: float
    slack: float


@inlined
def allowance(bar: Bar, error: float, growth: float) -> float:
    """How much the error may rise."""
    return error * (math.exp(bar.slack - bar.price * growth) - 1)


def annealing_loop(
    evaluate: Callable[[Scene, Any], float], try_move: Callable[[int, Bar, Scene, Any], float]
) -> Callable[..., None]:
    """`evaluate` starts a family's running totals afresh, and `try_move` may change the model.

    Both return the model's error, or infinity for a model that is not to be kept. A family wraps
    the loop in a kernel of its own file, whose imports then key the cache.
    """

    @compiled
    def try_regrain(error: float, bar: Bar, scene: Scene, totals: Any) -> float:
        """Give one input a finer or coarser partition. The draft keeps the model to go back to."""
        model, space, cost = scene.model, scene.space, model_cost(scene)
        copy_chromosome(model, scene.draft)
        variable = random_input(space, scene.random)
        if _is_the_users(variable, space):
            return REJECTED
        step_length(model.partitions[variable], space, scene.random)
        repair(model, space)
        tried = evaluate(scene, totals)
        enough = model.n_rules[0] >= space.min_rules
        if enough and tried - error <= allowance(bar, error, model_cost(scene) - cost):
            return tried
        copy_chromosome(scene.draft, model)
        return evaluate(scene, totals)

    @compiled
    def anneal(
        moves: int,
        start: float,
        stop: float,
        course: Course,
        price: Array,
        scene: Scene,
        totals: Any,
        elite: Elite,
    ) -> None:
        model, random, least_rules = scene.model, scene.random, scene.space.min_rules
        error, size, wanted, heat = evaluate(scene, totals), 0, 0.0, 0.0
        standing = error
        for made in range(moves + 1):
            enough = model.n_rules[0] >= least_rules
            if error != REJECTED:
                size, standing = complexity(model), error
                rank = error * math.exp(course.plainness * (model_cost(scene) - size))
                offer(elite, model, float(size), rank if enough else math.inf, random)
            if made == moves:
                return
            if made % _MOVES_A_STEP == 0:
                wanted, heat = _along(course, start + (stop - start) * made / moves)
            steered = price[0] * (1 + course.steering * min((size - 0.5) / wanted - 1, 1.0))
            price[0] = max(min(steered, DEAREST), course.least_price)
            slack = -heat * min(price[0], HOTTEST_PRICE) * math.log(1 - uniform(random))
            move = scene.moves[below(random, len(scene.moves))] if enough else INVENT
            bar = Bar(price[0] if enough else -DEAREST, slack)
            if move == REGRAIN:
                error = try_regrain(standing, bar, scene, totals)
            else:
                error = try_move(move, bar, scene, totals)

    return anneal


@inlined
def _is_the_users(variable: int, space: Space) -> bool:
    """Whether the user gave it words, or speaks of it in a premise."""
    for index in range(len(space.premises)):
        if place_of(space.premises[index], variable) != ABSENT:
            return True
    return bool(space.n_given[variable])


@inlined
def _along(course: Course, progress: float) -> tuple[float, float]:
    """The complexity and the heat. Each falls by a constant factor."""
    cooled = min(progress / course.cooling_share, 1.0)
    shed = max(progress - course.cooling_share, 0.0) / (1 - course.cooling_share)
    return (
        course.complexity * (course.shed_to / course.complexity) ** shed,
        course.first_heat * (course.last_heat / course.first_heat) ** cooled,
    )
