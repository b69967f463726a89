"""Trying one move on an additive model, and keeping it if it is good enough.

A proposed rule is added, or takes the place of whichever rule it best stands in for. With A the
inverse, β the effects, u the new column's overlap with the old ones, d the square of what is new in
it, and n its product with the residuals, putting it in the place of rule m changes the error by

    β[m]² / A[m, m] - (n + u[m] β[m] / A[m, m])² / (d + u[m]² / A[m, m])
"""

import numpy as np

from evofuzzy.additive.columns import Column, column_of, fill
from evofuzzy.additive.equations import Equations, dot, project
from evofuzzy.additive.guards import cancellation, rests_on_enough_rows
from evofuzzy.additive.nudge import try_nudge
from evofuzzy.additive.regression import (
    Regression,
    fitting_ridge,
    is_supported,
    measure,
    measure_roughly,
    n_columns,
    put,
    renew_ridge,
    renew_target,
    settle,
    sketch,
    start,
    take_out,
    write,
)
from evofuzzy.evolution.chance import below, chance
from evofuzzy.hedge.annealing import REJECTED, Bar, allowance
from evofuzzy.hedge.genes import ABSENT, index_of
from evofuzzy.hedge.moves import (
    DROP,
    NUDGE,
    Scene,
    propose,
    rule_cost,
)
from evofuzzy.jit import compiled, inlined

MOVES_A_RIDGE, MOVES_A_TARGET = 256, 32
REPHRASING = 0.15
"""The chance of taking a move that only puts the same model in other words. Most lead nowhere."""
BLUR = 1e-6
"""The share of a column's square that float32 may get wrong."""


@compiled
def evaluate(scene: Scene, fit: Regression) -> float:
    """A model from other rows first loses the rules that too few of these support."""
    model, kept = scene.model, 0
    for index in range(model.n_rules[0]):
        model.rules[kept] = model.rules[index]
        kept += is_supported(kept, scene, fit)
    model.n_rules[0] = kept
    start(scene, fit)
    return _verdict(fit)


@inlined
def try_move(move: int, bar: Bar, scene: Scene, fit: Regression) -> float:
    if move == NUDGE:
        accepted = try_nudge(scene, fit)
    elif move == DROP:
        accepted = _try_drop(bar, scene, fit)
    else:
        source = below(scene.random, scene.model.n_rules[0])
        accepted = propose(move, source, scene) and _try_rule(bar, scene, fit)
    figures = fit.figures[0]
    figures.moves += 1
    if figures.moves % MOVES_A_RIDGE == 0 or figures.ridge > 2 * fitting_ridge(fit):
        renew_ridge(scene, fit)
    elif figures.clamped and figures.moves % MOVES_A_TARGET == 0:
        renew_target(scene, fit)
    elif not accepted:
        return REJECTED
    return _verdict(fit)


@inlined
def _verdict(fit: Regression) -> float:
    """A model whose rules cancel may be walked away from, but is not for the archive."""
    return np.inf if fit.figures[0].cancellation else fit.figures[0].error


@inlined
def _try_rule(bar: Bar, scene: Scene, fit: Regression) -> bool:
    model, rule, new = scene.model, scene.draft.rules[0], n_columns(scene)
    if index_of(rule, model.rules[: new - 1]) != ABSENT:
        return False
    column = column_of(rule, model.partitions, scene.space, fit.table)
    fit.costs[new] = rule_cost(rule, scene)
    fill(fit.sketches[new], 0)
    agreement = sketch(column, 1.0, new, scene, fit)
    measure_roughly(fit, new, new)
    ridge, blur = fit.figures[0].ridge, BLUR * fit.rough.gram[new, new]
    novelty = max(project(fit.rough, new, new, ridge) - blur, ridge)
    place = _best_place(fit.rough, novelty, agreement, bar, scene, fit)
    if place == ABSENT:
        return False
    shared = dot(fit.rough.overlap, fit.rough.overlap, new) - fit.rough.overlap[0] ** 2
    only_rephrases = not _is_new(novelty, shared, ridge) and fit.costs[new] >= fit.costs[place]
    if only_rephrases and not chance(scene.random, REPHRASING):
        return False
    return _try_exactly(column, bar, scene, fit)


@compiled
def _try_exactly(column: Column, bar: Bar, scene: Scene, fit: Regression) -> bool:
    model, new = scene.model, n_columns(scene)
    if not rests_on_enough_rows(column, scene.sample):
        return False
    write(column, new, scene, fit)
    measure(fit, new, new)
    novelty = project(fit.exact, new, new, fit.figures[0].ridge)
    agreement = fit.moments[new] - dot(fit.exact.gram[new], fit.effects, new)
    place = _best_place(fit.exact, novelty, agreement, bar, scene, fit)
    if place == ABSENT or not _leaves_sound_effects(place, novelty, agreement, scene, fit):
        return False
    if place < new:
        take_out(place, new, fit)
    model.rules[place - 1] = scene.draft.rules[0]
    model.n_rules[0] += place == new
    put(new, place, n_columns(scene), fit)
    settle(scene, fit)
    return True


@inlined
def _best_place(
    equations: Equations, novelty: float, agreement: float, bar: Bar, scene: Scene, fit: Regression
) -> int:
    """The column that the candidate should take, or ABSENT if it passes in none."""
    new, error, overlap = n_columns(scene), fit.figures[0].penalised, equations.overlap
    best, change, refund = new, -(agreement**2) / novelty, 0.0
    if new > scene.space.max_rules:
        change = np.inf
    worth = bar.price * error
    for place in range(1, new):
        own = 1 / fit.exact.inverse[place, place]
        effect, shared = fit.effects[place], overlap[place] * own
        rise = effect**2 * own - (agreement + shared * effect) ** 2 / (
            novelty + shared * overlap[place]
        )
        if rise - worth * fit.costs[place] < change - worth * refund:
            best, change, refund = place, rise, fit.costs[place]
    return best if change < allowance(bar, error, fit.costs[new] - refund) else ABSENT


@compiled
def _leaves_sound_effects(
    place: int, novelty: float, agreement: float, scene: Scene, fit: Regression
) -> bool:
    """Foresee the effects with the candidate in `place`. An infinite novelty stands for none."""
    new, figures = n_columns(scene), fit.figures[0]
    inverse, overlap = fit.exact.inverse[place], fit.exact.overlap
    lost = shared = 0.0
    if place < new:
        lost, shared = fit.effects[place] / inverse[place], overlap[place] / inverse[place]
    novelty += shared * overlap[place]
    effect = (agreement + lost * overlap[place]) / novelty
    squares = 0.0
    for other in range(new):
        remainder = overlap[other] - inverse[other] * shared
        fit.foreseen[other] = fit.effects[other] - inverse[other] * lost - remainder * effect
        squares += remainder**2 if other else 0.0
    fit.foreseen[new] = effect
    worst = cancellation(fit.exact.gram, fit.foreseen, new + 1, figures.variance)
    is_new = _is_new(novelty - BLUR * fit.exact.gram[new, new], squares, figures.ridge)
    return bool(is_new and worst <= figures.cancellation)


@inlined
def _is_new(novelty: float, overlap_squares: float, ridge: float) -> bool:
    """Whether the rows do more than the ridge to tell a column from the others."""
    return novelty - ridge * (1 + overlap_squares) > ridge * overlap_squares / 2


@inlined
def _worth(place: int, fit: Regression) -> float:
    """How much the error would rise without a rule."""
    return float(fit.effects[place] ** 2 / fit.exact.inverse[place, place])


@compiled
def _try_drop(bar: Bar, scene: Scene, fit: Regression) -> bool:
    """Drop the rule that does least for its cost, of a random few."""
    model, size = scene.model, n_columns(scene)
    place = 1 + below(scene.random, size - 1)
    for _ in range(size):
        other = 1 + below(scene.random, size - 1)
        if _worth(other, fit) * fit.costs[place] < _worth(place, fit) * fit.costs[other]:
            place = other
    if (
        model.n_rules[0] <= scene.space.min_rules
        or _worth(place, fit) > allowance(bar, fit.figures[0].penalised, -fit.costs[place])
        or not _leaves_sound_effects(place, np.inf, 0.0, scene, fit)
    ):
        return False
    last = size - 1
    take_out(place, size, fit)
    if place < last:
        take_out(last, size, fit)
        model.rules[place - 1] = model.rules[last - 1]
        put(last, place, last, fit)
    model.n_rules[0] -= 1
    settle(scene, fit)
    return True
