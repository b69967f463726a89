"""Finding a regression's effects, and what they come to."""

import numpy as np

from evofuzzy.additive.blocks import exact_product
from evofuzzy.additive.columns import BASE
from evofuzzy.additive.deviance import Curve, Outcome, aim, deviance, lay_parabola
from evofuzzy.additive.equations import BASE_RIDGE, invert, solve
from evofuzzy.additive.guards import fault
from evofuzzy.additive.regression import (
    Regression,
    fill_place,
    measure_anew,
    measure_plainly,
    n_bases,
    n_columns,
    write_rule,
)
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.hedge.moves import Scene
from evofuzzy.jit import compiled, inlined
from evofuzzy.lanes import load, spread, store

EFFECT_SPREAD = 0.5
"""The ridge is that of a prior under which effects have this share of the spread of the sums."""
_MOST_STEPS, _MOST_HALVINGS = 100, 24


@compiled
def start(scene: Scene, fit: Regression) -> None:
    """Make all running totals anew, and fit the model."""
    for index in range(scene.model.n_rules[0]):
        fill_place(scene.model.rules[index], index + n_bases(fit), scene, fit)
        write_rule(index, scene, fit)
    for place in range(n_columns(scene, fit)):
        fit.effects[place] = 0.0
        measure_plainly(fit.curve, place, place, fit)
    _set_off(fit.curve, scene, fit)
    _assess(scene, fit)
    figures = fit.figures[0]
    for _ in range(_MOST_STEPS):
        before = figures.error
        renew(scene, fit)
        if figures.error > 0.999 * before:
            break


@compiled
def renew(scene: Scene, fit: Regression) -> None:
    """Fit again with the ridge, the curvature and the target that suit the model as it is now.

    It ends only on a whole step. After a halved one the equations still point to where the step
    would have gone, and the next `settle` would jump there.
    """
    for _ in range(_MOST_STEPS):
        fit.figures[0].ridge = due_ridge(fit)
        _reweigh(fit.curve, scene, fit)
        invert_afresh(scene, fit)
        if renew_target(scene, fit):
            return


@compiled
def renew_target(scene: Scene, fit: Regression) -> bool:
    """A step of Newton's method, with the curvature that there is. True if it was whole."""
    size, figures = n_columns(scene, fit), fit.figures[0]
    aim(fit.curve, fit.rows, fit.outcome, fit.target)
    for place in range(size):
        fit.moments[place] = exact_product(fit.columns[place], fit.target[fit.places[place].output])
        fit.trial_effects[place] = fit.effects[place]
    before = figures.error + penalty(fit.effects, size, fit)
    settle(scene, fit)
    return _hold_back(fit.curve, before, scene, fit) == 0


@compiled
def invert_afresh(scene: Scene, fit: Regression) -> None:
    for equations in (fit.exact, fit.rough):
        invert(equations, n_bases(fit), n_columns(scene, fit), fit.figures[0].ridge)


@inlined
def settle(scene: Scene, fit: Regression) -> None:
    """Solve for the effects, once the equations are up to date."""
    solve(fit.exact, fit.moments, n_columns(scene, fit), fit.effects)
    _assess(scene, fit)


@compiled
def error_of(effects: Array, size: int, outcome: Outcome, fit: Regression) -> float:
    """It fills in the outcome."""
    for output in range(n_bases(fit)):
        count = 0
        for place in range(n_bases(fit), size):
            fit.picked[count] = place
            count += fit.places[place].output == output
        for block in range(len(fit.bent)):
            sums = spread(np.float32(effects[output]))
            for index in range(count):
                sums += load(fit.columns[fit.picked[index], block]) * effects[fit.picked[index]]
            store(outcome.sums[output, block], sums)
    return float(deviance(fit.curve, fit.rows, outcome) + fit.figures[0].least_error)


@inlined
def penalty(effects: Array, size: int, fit: Regression) -> float:
    squares = 0.0
    for place in range(size):
        squares += effects[place] ** 2 * (BASE_RIDGE if place < n_bases(fit) else 1)
    return float(fit.figures[0].ridge * squares)


@inlined
def fault_of(effects: Array, size: int, fit: Regression) -> float:
    return fault(fit.plain, effects, fit.places[:size], fit.figures[0])


@inlined
def due_ridge(fit: Regression) -> float:
    """That which suits the model as it is now."""
    figures = fit.figures[0]
    noise = figures.noise if figures.noise else figures.error
    return float(max(ridge_for(noise, figures.variance, figures.n_rows), 1e-10))


@inlined
def ridge_for(noise: float, variance: float, n_rows: float) -> float:
    """`noise` is a row's deviance under the true model, and `variance` is that of the sums."""
    return noise / (EFFECT_SPREAD**2 * variance * n_rows)


@compiled
def _assess(scene: Scene, fit: Regression) -> None:
    """Write the effects into the model, and find what they come to."""
    size, effects, figures = n_columns(scene, fit), fit.effects, fit.figures[0]
    for place in range(n_bases(fit)):
        scene.model.partitions[place - n_bases(fit)].core[BASE] = effects[place]
    for place in range(n_bases(fit), size):
        scene.model.rules[place - n_bases(fit)].effect = effects[place]
    figures.error = error_of(effects, size, fit.outcome, fit)
    figures.penalised = figures.error + penalty(effects, size, fit)
    figures.fault = fault_of(effects, size, fit)


@inlined
def _set_off(curve: Curve | None, scene: Scene, fit: Regression) -> None:
    """A parabola is measured once. On a curve, the effects that the model came with spare most
    of Newton's steps, unless they fit these rows worse than none."""
    size, model, given = n_columns(scene, fit), scene.model, fit.trial_effects
    if curve is None:
        for place in range(size):
            measure_anew(place, place, fit)
        return
    for place in range(size):
        index = place - n_bases(fit)
        given[place] = (
            model.partitions[index].core[BASE] if index < 0 else model.rules[index].effect
        )
    if error_of(given, size, fit.outcome, fit) < error_of(fit.effects, size, fit.outcome, fit):
        for place in range(size):
            fit.effects[place] = given[place]


@inlined
def _reweigh(curve: Curve | None, scene: Scene, fit: Regression) -> None:
    if curve is not None:
        lay_parabola(curve, fit.rows, fit.outcome)
        for place in range(n_columns(scene, fit)):
            measure_anew(place, place, fit)


@inlined
def _hold_back(curve: Curve | None, before: float, scene: Scene, fit: Regression) -> int:
    """Halve a step that went too far, and count how often. `trial_effects` is where it began."""
    if curve is None:
        return 0
    allowed = 1.0001 * before + fit.figures[0].least_error  # no halving mends a rounding error
    for halvings in range(_MOST_HALVINGS):
        if fit.figures[0].penalised <= allowed:
            return halvings
        for place in range(n_columns(scene, fit)):
            fit.effects[place] = (fit.effects[place] + fit.trial_effects[place]) / 2
        _assess(scene, fit)
    return _MOST_HALVINGS
