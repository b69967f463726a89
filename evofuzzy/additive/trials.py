"""Trying one move on an additive model, and keeping it if it is good enough.

A proposed rule is added, or takes the place of whichever rule it best stands in for. With A the
inverse, β the effects, u the new column's `overlap` with the old ones, d its `novelty` (the square
of what is new in it), and n its `agreement` (its product with the residuals), putting it in the
place of rule m changes the error by

    β[m]² / A[m, m] - (n + u[m] β[m] / A[m, m])² / (d + u[m]² / A[m, m])

Under a loss that is no parabola this is an estimate, and a move that passes is then measured.
"""

import numpy as np

from evofuzzy.additive.blocks import fill, rough_product
from evofuzzy.additive.columns import Column, decode_column
from evofuzzy.additive.deviance import Curve
from evofuzzy.additive.equations import Equations, dot, project
from evofuzzy.additive.guards import NEITHER, allowed_sign, rests_on_enough_rows
from evofuzzy.additive.nudge import try_nudge
from evofuzzy.additive.regression import (
    Regression,
    fill_place,
    is_supported,
    measure,
    measure_plainly,
    measure_roughly,
    n_bases,
    n_columns,
    put,
    sketch,
    take_out,
    write,
)
from evofuzzy.additive.solving import (
    due_ridge,
    error_of,
    fault_of,
    penalty,
    renew,
    renew_target,
    settle,
    start,
)
from evofuzzy.evolution.chance import below, chance
from evofuzzy.hedge.annealing import REJECTED, Bar, allowance
from evofuzzy.hedge.conditions import ABSENT, is_bare_slope, same_conditions
from evofuzzy.hedge.moves import DROP, INVENT, NUDGE, Scene, propose
from evofuzzy.jit import compiled, inlined

MOVES_A_RIDGE, MOVES_A_TARGET = 256, 32
"""The moves between two calls of `renew`, and under a clamp between two of `renew_target`."""
ACCEPTED_A_PARABOLA = 4
"""Under a curved loss, `renew` is also due after this many accepted moves."""
FEW_CLASSES, FEW_ROWS = 3, 1_024
"""See `_patience`."""
REPHRASING = 0.15
"""The chance of taking a move that only puts the same model in other words. Most lead nowhere."""
OTHER_CLASS = 0.15
"""The chance that a changed rule looks for the class that it suits best, as a new one does."""
BLUR = 1e-6
"""The share of a column's square that float32 may get wrong."""


@compiled
def evaluate(scene: Scene, fit: Regression) -> float:
    """A model from elsewhere first loses the rules that these rows or directions do not allow."""
    model, kept = scene.model, 0
    for index in range(model.n_rules[0]):
        model.rules[kept] = model.rules[index]
        sign = allowed_sign(model.rules[kept], model.partitions, fit.directions)
        kept += sign != NEITHER and is_supported(kept, scene, fit)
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
        accepted = propose(move, source, scene) and _try_rule(move, bar, scene, fit)
    figures = fit.figures[0]
    figures.moves += 1
    figures.accepted += accepted
    moved_off = accepted and _is_curved(fit.curve)
    patience = _patience(fit.curve, fit)
    if (
        figures.moves % (patience * MOVES_A_RIDGE) == 0
        or figures.ridge > 2 * due_ridge(fit)
        or (moved_off and figures.accepted % (patience * ACCEPTED_A_PARABOLA) == 0)
    ):
        renew(scene, fit)
    elif moved_off or (figures.clamped and figures.moves % MOVES_A_TARGET == 0):
        if not renew_target(scene, fit):
            renew(scene, fit)
    elif not accepted:
        return REJECTED
    return _verdict(fit)


@inlined
def _patience(curve: Curve | None, fit: Regression) -> int:
    """How many times longer than usual `renew` waits.

    It measures every pair of classes, of which a move changes few. And a move's gain is that of a
    few rows, so the more rows there are, the less it changes the curvature of each.
    """
    if curve is None:
        return 1
    return max(n_bases(fit) // FEW_CLASSES, 1) * max(int(fit.figures[0].n_rows / FEW_ROWS), 1)


@inlined
def _is_curved(curve: Curve | None) -> bool:
    return curve is not None


@inlined
def _verdict(fit: Regression) -> float:
    """A model with a fault may be walked away from, but is not for the archive."""
    return np.inf if fit.figures[0].fault else fit.figures[0].error


@inlined
def _try_rule(move: int, bar: Bar, scene: Scene, fit: Regression) -> bool:
    """Try the draft's rule on the sketches, and only if it passes there on all rows."""
    rule, new = scene.draft.rules[0], n_columns(scene, fit)
    if is_bare_slope(rule):  # from any origin it is the same rule, and two would halve its ridge
        rule.word[0] = scene.model.partitions[rule.variable[0]].last // 2
    column = decode_column(rule, scene.model.partitions, scene.space, fit.table)
    if n_bases(fit) > 1 and (move == INVENT or chance(scene.random, OTHER_CLASS)):
        rule.output = _best_class(column, scene, fit)
    fill_place(rule, new, scene, fit)
    if fit.places[new].sign == NEITHER or _is_in_the_model(scene, fit):
        return False
    fill(fit.sketches[new], 0)
    agreement = sketch(column, 1.0, fit.places[new].output, new, scene, fit)
    measure_roughly(fit, new, new)
    ridge, blur = fit.figures[0].ridge, BLUR * fit.rough.gram[new, new]
    novelty = max(project(fit.rough, new, new, ridge) - blur, ridge)
    place = _best_place(fit.rough, novelty, agreement, bar, scene, fit)
    if place == ABSENT:
        return False
    shared = 0.0
    for other in range(n_bases(fit), new):
        shared += fit.rough.overlap[other] ** 2
    is_no_cheaper = fit.places[new].cost >= fit.places[place].cost
    only_rephrases = is_no_cheaper and not _is_new(novelty, shared, ridge)
    if only_rephrases and not chance(scene.random, REPHRASING):
        return False
    return _try_exactly(column, bar, scene, fit)


@inlined
def _is_in_the_model(scene: Scene, fit: Regression) -> bool:
    output = fit.places[n_columns(scene, fit)].output
    for index in range(scene.model.n_rules[0]):
        is_alike = same_conditions(scene.draft.rules[0], scene.model.rules[index])
        if is_alike and fit.places[index + n_bases(fit)].output == output:
            return True
    return False


@compiled
def _best_class(column: Column, scene: Scene, fit: Regression) -> int:
    """That whose residuals agree most with the column, for the size of the class."""
    new, best, greatest = n_columns(scene, fit), 0, 0.0
    write(column, new, scene, fit)
    for output in range(n_bases(fit)):
        agreement = rough_product(fit.columns[new], fit.outcome.residuals[output])
        gain = agreement**2 / (fit.exact.gram[output, output] + fit.figures[0].ridge)
        if gain > greatest:
            best, greatest = output, gain
    return best


@compiled
def _try_exactly(column: Column, bar: Bar, scene: Scene, fit: Regression) -> bool:
    model, new = scene.model, n_columns(scene, fit)
    if not rests_on_enough_rows(column, scene.sample):
        return False
    write(column, new, scene, fit)
    measure(new, new, fit)
    novelty = project(fit.exact, new, new, fit.figures[0].ridge)
    agreement = fit.moments[new] - dot(fit.exact.gram[new], fit.effects, new)
    place = _best_place(fit.exact, novelty, agreement, bar, scene, fit)
    if place == ABSENT:
        return False
    measure_plainly(fit.curve, new, new, fit)
    growth = fit.places[new].cost - (fit.places[place].cost if place < new else 0.0)
    if not (
        _effects_stay_sound(place, novelty, agreement, scene, fit)
        and _passes_true_loss(fit.curve, new + 1, growth, bar, fit)
    ):
        return False
    if place < new:
        take_out(place, new, fit)
    model.rules[place - n_bases(fit)] = scene.draft.rules[0]
    model.n_rules[0] += place == new
    put(new, place, n_columns(scene, fit), fit)
    settle(scene, fit)
    return True


@inlined
def _best_place(
    equations: Equations, novelty: float, agreement: float, bar: Bar, scene: Scene, fit: Regression
) -> int:
    """The column that the candidate should take, or ABSENT if it passes in none."""
    new, error, overlap = n_columns(scene, fit), fit.figures[0].penalised, equations.overlap
    best, change, refund = new, -(agreement**2) / novelty, 0.0
    if scene.model.n_rules[0] >= scene.space.max_rules:
        change = np.inf
    worth = bar.price * error
    for place in range(fit.figures[0].first_free, new):
        own, cost = 1 / fit.exact.inverse[place, place], fit.places[place].cost
        effect, shared = fit.effects[place], overlap[place] * own
        rise = effect**2 * own - (agreement + shared * effect) ** 2 / (
            novelty + shared * overlap[place]
        )
        if rise - worth * cost < change - worth * refund:
            best, change, refund = place, rise, cost
    return best if change < allowance(bar, error, fit.places[new].cost - refund) else ABSENT


@compiled
def _effects_stay_sound(
    place: int, novelty: float, agreement: float, scene: Scene, fit: Regression
) -> bool:
    """Write `trial_effects`, with the candidate in `place`. An infinite novelty stands for none.

    Returns whether the candidate adds something new, and no guard's fault grows.
    """
    new, figures = n_columns(scene, fit), fit.figures[0]
    inverse, overlap = fit.exact.inverse[place], fit.exact.overlap
    lost = shared = 0.0
    if place < new:
        lost, shared = fit.effects[place] / inverse[place], overlap[place] / inverse[place]
    novelty += shared * overlap[place]
    effect = (agreement + lost * overlap[place]) / novelty
    squares = 0.0
    for other in range(new):
        remainder = overlap[other] - inverse[other] * shared
        fit.trial_effects[other] = fit.effects[other] - inverse[other] * lost - remainder * effect
        squares += remainder**2 if other >= n_bases(fit) else 0.0
    fit.trial_effects[place], fit.trial_effects[new] = 0.0, effect
    is_new = _is_new(novelty - BLUR * fit.exact.gram[new, new], squares, figures.ridge)
    return bool(is_new and fault_of(fit.trial_effects, new + 1, fit) <= figures.fault)


@inlined
def _passes_true_loss(
    curve: Curve | None, size: int, growth: float, bar: Bar, fit: Regression
) -> bool:
    """A parabola thinks little of a rule that has made its rows certain: it is flat there."""
    if curve is None:
        return True
    before, effects = fit.figures[0].penalised, fit.trial_effects
    after = error_of(effects, size, curve.trial, fit) + penalty(effects, size, fit)
    return bool(after - before < allowance(bar, before, growth))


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
    model, size, places = scene.model, n_columns(scene, fit), fit.places
    first = fit.figures[0].first_free
    if model.n_rules[0] <= scene.space.min_rules or first == size:
        return False
    place = first + below(scene.random, size - first)
    for _ in range(size):
        other = first + below(scene.random, size - first)
        if _worth(other, fit) * places[place].cost < _worth(place, fit) * places[other].cost:
            place = other
    if not (
        _worth(place, fit) <= allowance(bar, fit.figures[0].penalised, -places[place].cost)
        and _effects_stay_sound(place, np.inf, 0.0, scene, fit)
        and _passes_true_loss(fit.curve, size, -places[place].cost, bar, fit)
    ):
        return False
    last = size - 1
    take_out(place, size, fit)
    if place < last:
        take_out(last, size, fit)
        model.rules[place - n_bases(fit)] = model.rules[last - n_bases(fit)]
        put(last, place, last, fit)
    model.n_rules[0] -= 1
    settle(scene, fit)
    return True
