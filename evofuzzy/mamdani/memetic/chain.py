"""One chain of simulated annealing on log(error) + price × complexity.

It anneals, is quenched, and then sheds conditions one by one. Its archive keeps the best model
that it meets at each complexity.
"""

import math
from typing import NamedTuple

import numpy as np

from evofuzzy.evolution.chance import below, new_random, uniform
from evofuzzy.jit import Record, compiled, inlined, kernel
from evofuzzy.mamdani.chromosome import Chromosome, complexity, empty_population
from evofuzzy.mamdani.elite import Elite, empty_elite, offer
from evofuzzy.mamdani.memetic.ledger import empty_ledger, loss
from evofuzzy.mamdani.memetic.moves import IMPOSSIBLE, MOVES, NUDGE
from evofuzzy.mamdani.memetic.trials import ACCEPTED, State, Terms, refresh, try_partition, try_rule
from evofuzzy.mamdani.problem import Problem
from evofuzzy.mamdani.sample import Sample
from evofuzzy.mamdani.scoring import Scorer, evaluations_a_slice, new_scorer, score

# The temperature is steered so that the share of moves which go uphill falls between these two.
# A fixed schedule would suit only one level of noise.
FIRST_UPHILL, LAST_UPHILL = 0.15, 0.005
FIRST_TEMPERATURE, HOTTEST = 0.005, 0.1
QUENCH_AT, SHED_AT = 0.85, 0.89
QUENCH = 0.1
HEAT_GAIN, PRICE_GAIN = 0.005, 0.002
DEAREST = 1.0
MOVES_A_REBUILD = 20_000

_CONTROLS = np.dtype([("temperature", "f8"), ("price", "f8"), ("settled_complexity", "f8")])


class Goal(NamedTuple):
    """The price of a condition rises above `price` as far as it takes to hold a complexity."""

    price: float
    complexity: float
    shed_to: float


class Chain:
    def __init__(
        self,
        problem: Problem,
        sample: Sample,
        start: Chromosome,
        goal: Goal,
        archive_size: int,
        seed: np.random.Generator,
    ) -> None:
        space = problem.space
        self.elite = empty_elite(space, archive_size)
        self.longest_slice = min(8 * evaluations_a_slice(sample, space), MOVES_A_REBUILD)
        self._problem, self._goal = problem, Goal(*map(float, goal))
        self._scorer = new_scorer(sample, space, problem.else_weight)
        self._controls = np.array([(FIRST_TEMPERATURE, goal.price, 0.0)], _CONTROLS)
        self._state = State(
            Chromosome(*map(np.copy, start)),
            empty_population(space, 1).copy_of(0),
            empty_ledger(sample, space.max_rules, problem.else_weight),
            np.zeros(space.max_rules, bool),
            new_random(seed),
        )

    def advance(self, evaluations: int, start: float, stop: float) -> None:
        _anneal(
            evaluations,
            start,
            stop,
            self._goal,
            self._controls,
            self._state,
            self._scorer,
            self.elite,
        )

    def lowest_error(self) -> float:
        """The most accurate model's error on the real rows, whichever rows the chain fits."""
        if not len(self.elite.archive.members):
            return math.inf
        scorer = self._scorer._replace(sample=self._problem.sample)
        return self._problem.half_mse(score(self.elite.within(math.inf), scorer))


@kernel
def _anneal(
    moves: int,
    start: float,
    stop: float,
    goal: Goal,
    controls: Record,
    state: State,
    scorer: Scorer,
    elite: Elite,
) -> None:
    control, model, random = controls[0], state.model, state.random
    refresh(state, scorer)
    error, size = _report(state, scorer, elite)
    made = 0
    while made < moves:
        progress = start + (stop - start) * made / moves
        move = MOVES[below(random, len(MOVES))]
        temperature = control.temperature * (1 if progress < QUENCH_AT else QUENCH)
        terms = Terms(error, control.price, -temperature * math.log(1 - uniform(random)))
        if move >= NUDGE and model.n_rules[0] >= scorer.space.min_rules:
            outcome = try_partition(move, state, scorer, terms)
        else:
            outcome = try_rule(move, state, scorer, terms)
        if outcome == IMPOSSIBLE:
            continue
        uphill = False
        if outcome == ACCEPTED:
            old_size = size
            error, size = _report(state, scorer, elite)
            level = terms.error * math.exp(1e-5 + terms.price * (old_size - size))
            uphill = move < NUDGE and error > level
        _steer_temperature(control, progress, uphill)
        _steer_price(control, progress, goal, size)
        made += 1


@compiled
def _report(state: State, scorer: Scorer, elite: Elite) -> tuple[float, int]:
    """Offer the current model to the archive. Returns its error and complexity."""
    error, size = loss(state.ledger, 0, len(state.ledger.losses)), complexity(state.model)
    if state.model.n_rules[0] >= scorer.space.min_rules:
        offer(elite, state.model, size, error, state.random)
    return error, size


@inlined
def _steer_temperature(control: Record, progress: float, uphill: bool) -> None:
    if progress < QUENCH_AT:
        wanted = LAST_UPHILL + (FIRST_UPHILL - LAST_UPHILL) * (1 - progress / QUENCH_AT) ** 3
        control.temperature = min(
            control.temperature * (1 + HEAT_GAIN * (wanted - uphill)), HOTTEST
        )


@inlined
def _steer_price(control: Record, progress: float, goal: Goal, size: int) -> None:
    wanted = goal.complexity
    if progress < SHED_AT:
        control.settled_complexity = size
    else:
        shed = (progress - SHED_AT) / (1 - SHED_AT)
        wanted = goal.shed_to + (1 - shed) * max(control.settled_complexity - goal.shed_to, 0)
    factor = 1 + PRICE_GAIN if size > wanted + 0.5 else 1 - PRICE_GAIN
    control.price = min(max(control.price * factor, goal.price), max(DEAREST, goal.price))
