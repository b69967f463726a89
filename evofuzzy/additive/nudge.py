"""Trying another theta and alpha for one input of an additive model."""

import numpy as np

from evofuzzy.additive.blocks import fill
from evofuzzy.additive.columns import decode_column
from evofuzzy.additive.equations import project
from evofuzzy.additive.regression import (
    Regression,
    add_to_sketch,
    is_supported,
    measure_anew,
    measure_plainly,
    measure_roughly,
    n_bases,
    n_columns,
    sketch,
    write_rule,
)
from evofuzzy.additive.solving import invert_afresh, settle
from evofuzzy.hedge.chromosome import copy_chromosome, reshape
from evofuzzy.hedge.conditions import ABSENT, place_of
from evofuzzy.hedge.moves import Scene, random_nudge, used_input
from evofuzzy.jit import compiled, inlined
from evofuzzy.lanes import load

LEAST_GAIN = 0.002
"""A nudge refits many rules, so it must promise to save this share of the error."""
FARTHEST = 3.0
"""In lengths of the step that was tried."""


@compiled
def try_nudge(scene: Scene, fit: Regression) -> bool:
    """Move an input's words in a random direction, as far as a Gauss-Newton step says."""
    model, draft, space, figures = scene.model, scene.draft, scene.space, fit.figures[0]
    variable, new = used_input(model, scene.random), n_columns(scene, fit)
    if space.n_levels[variable] or space.n_given[variable]:
        return False
    partition = model.partitions[variable]
    theta, alpha = np.float64(partition.theta), np.float64(partition.alpha)
    steps = random_nudge(scene.random)
    copy_chromosome(model, draft)
    reshape(draft.partitions, variable, theta + steps[0], alpha + steps[1], space)
    agreement = _sketch_change(variable, scene, fit)
    measure_roughly(fit, new, new)
    novelty = project(fit.rough, new, new, 1e-6 * fit.rough.gram[new, new])
    length = min(max(agreement / novelty, -FARTHEST), FARTHEST)
    gain = length * (2 * agreement - length * novelty)
    if not gain > LEAST_GAIN * figures.penalised:
        return False
    before, fault = figures.penalised, figures.fault
    theta_step = length * (draft.partitions[variable].theta - theta)
    alpha_step = length * (draft.partitions[variable].alpha - alpha)
    supported = _refit_with(variable, theta + theta_step, alpha + alpha_step, scene, fit)
    if supported and figures.penalised < before and figures.fault <= fault:
        return True
    _refit_with(variable, theta, alpha, scene, fit)
    return False


@inlined
def _sketch_change(variable: int, scene: Scene, fit: Regression) -> float:
    """Sketch, as the next column, what the draft's words for an input would add to the sums.

    Returns the product of that with the residuals.
    """
    new = n_columns(scene, fit)
    fill(fit.sketches[new], 0)
    agreement = 0.0
    for place in range(n_bases(fit), new):
        rule, effect = scene.model.rules[place - n_bases(fit)], fit.effects[place]
        if place_of(rule, variable) != ABSENT:
            column = decode_column(rule, scene.draft.partitions, scene.space, fit.table)
            agreement += sketch(column, effect, fit.places[place].output, new, scene, fit)
            # The old column's product with the residuals is the ridge times its effect.
            agreement -= fit.figures[0].ridge * effect**2
            for slot in range(fit.sketches.shape[1]):
                add_to_sketch(fit.sketches[new], slot, load(fit.sketches[place, slot]) * -effect)
    return agreement


@compiled
def _refit_with(variable: int, theta: float, alpha: float, scene: Scene, fit: Regression) -> bool:
    """Fit again with other genes for one input. Returns whether its rules keep enough rows."""
    model, size, supported = scene.model, n_columns(scene, fit), True
    reshape(model.partitions, variable, theta, alpha, scene.space)
    for index in range(model.n_rules[0]):
        if place_of(model.rules[index], variable) != ABSENT:
            write_rule(index, scene, fit)
            measure_anew(index + n_bases(fit), size, fit)
            measure_plainly(fit.curve, index + n_bases(fit), size, fit)
            supported = supported and is_supported(index, scene, fit)
    invert_afresh(scene, fit)
    settle(scene, fit)
    return supported
