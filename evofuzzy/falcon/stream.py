"""Learning structure and parameters one row at a time, in memory of a fixed size.

Every variable is scaled so that its first rows span [0, 1].
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evofuzzy.fuzzy.arrays import Array
from evofuzzy.jit import compiled, inlined, kernel

PASSES = 3
FIRST_THRESHOLD, LAST_THRESHOLD, HALFWAY_ROWS = 0.6, 0.9, 100
"""A wanted set needs ever more similarity to a term to count as that term."""
NARROWEST, WIDEST = 0.02, 2.0
FORGETTING = 0.9995
_HALF_BASE = math.sqrt(math.pi)
"""Of the triangle that has the area of a set of width 1."""


class Layer(NamedTuple):
    """`[variable, term]`. Sets are exp(-(x - centre)² / width²)."""

    centre: Array
    width: Array
    n_terms: NDArray[np.int64]


class Rules(NamedTuple):
    cell: NDArray[np.int64]
    """`[rule, input]`: a term, or a level."""
    link: NDArray[np.int64]
    """`[rule, output]`."""
    use: Array
    """Recent firing. The least used rule makes room for a new one."""
    n_made: NDArray[np.int64]
    """One number: how many places hold a rule."""


class Scratch(NamedTuple):
    distance: Array
    """`[input, term]`: minus the log of the membership."""
    firing: Array
    weakest: NDArray[np.int64]
    """For each rule, the input that sets its minimum, or -1."""
    degree: Array
    """For each term of one output, the summed firing of its rules."""
    winner: NDArray[np.int64]
    """For each input, the nearest term: together, the row's own cell."""


class State(NamedTuple):
    inputs: Layer
    """A nominal input has no terms."""
    outputs: Layer
    rules: Rules
    scratch: Scratch
    n_rows_seen: NDArray[np.int64]
    """One number."""


@kernel
def similarity(m1: float, s1: float, m2: float, s2: float) -> float:
    """Intersection over union of two sets, each taken as the triangle of the same area."""
    gap, total, difference = abs(m1 - m2), _HALF_BASE * (s1 + s2), _HALF_BASE * abs(s1 - s2)
    shared = max(total - gap, 0.0) ** 2 / (2 * total)
    if difference > gap:
        shared -= (difference - gap) ** 2 / (2 * difference)
    return shared / (total - shared)


@kernel
def learn(X: Array, y: Array, weight: Array, state: State, rate: float, beta: float) -> None:
    for row in range(len(X)):
        state.n_rows_seen[0] += 1
        _measure_distances(X[row], state)
        _ensure_rule(y[row], state)
        _fire(X[row], state)
        for output in range(y.shape[1]):
            for _ in range(PASSES):
                if not _restructure(output, y[row, output], state, beta):
                    break
            _adjust(output, X[row], y[row, output], state, rate * weight[row])


@inlined
def _measure_distances(x: Array, state: State) -> None:
    inputs, scratch = state.inputs, state.scratch
    for column in range(len(x)):
        scratch.winner[column] = 0 if inputs.n_terms[column] else int(x[column])
        for term in range(inputs.n_terms[column]):
            distance = ((x[column] - inputs.centre[column, term]) / inputs.width[column, term]) ** 2
            scratch.distance[column, term] = distance
            if distance < scratch.distance[column, scratch.winner[column]]:
                scratch.winner[column] = term


@compiled
def _ensure_rule(y: Array, state: State) -> None:
    """Make the rule of the row's own cell, with the nearest terms, unless it is there."""
    rules, winner, new = state.rules, state.scratch.winner, 0
    for rule in range(rules.n_made[0]):
        column = 0
        while column < len(winner) and rules.cell[rule, column] == winner[column]:
            column += 1
        if column == len(winner):
            return
        new = rule if rules.use[rule] < rules.use[new] else new
    if rules.n_made[0] < len(rules.use):
        new = rules.n_made[0]
        rules.n_made[0] += 1
    rules.use[new] = 0.0
    for column in range(len(winner)):
        rules.cell[new, column] = winner[column]
    for output in range(len(y)):
        rules.link[new, output] = _most_similar(state.outputs, output, y[output], 0.0)


@compiled
def _fire(x: Array, state: State) -> None:
    rules, scratch = state.rules, state.scratch
    for rule in range(rules.n_made[0]):
        farthest, weakest = 0.0, -1
        for column in range(len(x)):
            term = rules.cell[rule, column]
            if not state.inputs.n_terms[column]:
                farthest = farthest if term == x[column] else np.inf
            elif scratch.distance[column, term] > farthest:
                farthest, weakest = scratch.distance[column, term], column
        scratch.firing[rule], scratch.weakest[rule] = math.exp(-farthest), weakest
        # With the fourth power, hardly any but the rows of a rule's own cell count as its use.
        rules.use[rule] = FORGETTING * rules.use[rule] + scratch.firing[rule] ** 4


@compiled
def _infer(output: int, state: State) -> tuple[float, float]:
    """The prediction, and the sum of width × degree."""
    terms, rules, degree = state.outputs, state.rules, state.scratch.degree
    for term in range(len(degree)):
        degree[term] = 0.0
    for rule in range(rules.n_made[0]):
        degree[rules.link[rule, output]] += state.scratch.firing[rule]
    moment, mass = 0.0, 1e-300
    for term in range(terms.n_terms[output]):
        part = terms.width[output, term] * min(degree[term], 1.0)
        moment, mass = moment + part * terms.centre[output, term], mass + part
    return moment / mass, mass


@compiled
def _restructure(output: int, y: float, state: State, beta: float) -> bool:
    """Point the rules that fire most at the term that was wanted. Returns whether any moved."""
    terms, rules, firing = state.outputs, state.rules, state.scratch.firing
    predicted, strongest = _infer(output, state)[0], 0
    for rule in range(rules.n_made[0]):
        strongest = rule if firing[rule] > firing[strongest] else strongest
    now = rules.link[strongest, output]
    centre = min(max(terms.centre[output, now] + y - predicted, y - 0.1), y + 0.1)
    width = terms.width[output, now]
    term = _most_similar(terms, output, centre, width)
    progress = state.n_rows_seen[0] / (state.n_rows_seen[0] + HALFWAY_ROWS)
    threshold = FIRST_THRESHOLD + (LAST_THRESHOLD - FIRST_THRESHOLD) * progress
    is_new = (
        similarity(centre, width, terms.centre[output, term], terms.width[output, term]) < threshold
    )
    if is_new and terms.n_terms[output] < terms.centre.shape[1]:
        term = terms.n_terms[output]
        terms.centre[output, term], terms.width[output, term] = centre, width
        terms.n_terms[output] += 1
    for rule in range(rules.n_made[0] if term != now else 0):
        if firing[rule] >= beta * firing[strongest] > 0:
            rules.link[rule, output] = term
    return bool(term != now)


@compiled
def _adjust(output: int, x: Array, y: float, state: State, rate: float) -> None:
    """One step of back-propagation."""
    inputs, terms, rules, scratch = state.inputs, state.outputs, state.rules, state.scratch
    predicted, mass = _infer(output, state)
    step = rate * min(max(y - predicted, -1.0), 1.0) / mass
    for rule in range(rules.n_made[0]):
        term, column = rules.link[rule, output], scratch.weakest[rule]
        if column >= 0 and scratch.degree[term] < 1 and scratch.firing[rule] > 0:
            own = rules.cell[rule, column]
            offset = terms.centre[output, term] - predicted
            pull = step * scratch.firing[rule] * terms.width[output, term] * offset
            width = inputs.width[column, own]
            z = min(max((x[column] - inputs.centre[column, own]) / width, -3.0), 3.0)
            _move(inputs, column, own, 2 * pull * z * width, 2 * pull * z * z)
    for term in range(terms.n_terms[output]):
        pull = step * terms.width[output, term] * min(scratch.degree[term], 1.0)
        _move(terms, output, term, pull, pull * (terms.centre[output, term] - predicted))


@inlined
def _move(layer: Layer, variable: int, term: int, shift: float, stretch: float) -> None:
    layer.centre[variable, term] += min(max(shift, -0.1), 0.1)
    width = layer.width[variable, term] * math.exp(min(max(stretch, -0.5), 0.5))
    layer.width[variable, term] = min(max(width, NARROWEST), WIDEST)


@inlined
def _most_similar(terms: Layer, output: int, centre: float, width: float) -> int:
    """For a set that touches no term, or has no width, the nearest."""
    best, highest = 0, -np.inf
    for term in range(terms.n_terms[output]):
        own = terms.centre[output, term]
        score = similarity(centre, width, own, terms.width[output, term]) if width else 0.0
        if score - 1e-9 * abs(centre - own) > highest:
            best, highest = term, score - 1e-9 * abs(centre - own)
    return best
