"""Trying another theta and alpha for one input of an additive model."""

import numpy as np

from evofuzzy.additive.columns import column_of, fill
from evofuzzy.additive.equations import project
from evofuzzy.additive.regression import (
    Regression,
    add_to_sketch,
    is_supported,
    measure_roughly,
    n_columns,
    refit,
    sketch,
    write_rule,
)
from evofuzzy.hedge.chromosome import copy_chromosome, reshape
from evofuzzy.hedge.genes import ABSENT, place_of
from evofuzzy.hedge.moves import Scene, random_nudge, used_input
from evofuzzy.jit import compiled
from evofuzzy.lanes import load

LEAST_GAIN = 0.002
"""A nudge refits many rules, so it must promise to save this share of the error."""
FARTHEST = 3.0
"""In lengths of the step that was tried."""


@compiled
def try_nudge(scene: Scene, fit: Regression) -> bool:
    """Move an input's words in a random direction, as far as a Gauss-Newton step says."""
    model, draft, space, figures = scene.model, scene.draft, scene.space, fit.figures[0]
    variable, new = used_input(model, scene.random), n_columns(scene)
    if space.n_levels[variable]:
        return False
    partition = model.partitions[variable]
    theta, alpha = np.float64(partition.theta), np.float64(partition.alpha)
    steps = random_nudge(scene.random)
    copy_chromosome(model, draft)
    reshape(draft.partitions, variable, theta + steps[0], alpha + steps[1], space)
    fill(fit.sketches[new], 0)
    agreement = 0.0
    for index in range(new - 1):
        if place_of(model.rules[index], variable) != ABSENT:
            effect = fit.effects[index + 1]
            column = column_of(model.rules[index], draft.partitions, space, fit.table)
            # The old column's product with the residuals is the ridge times its effect.
            agreement += sketch(column, effect, new, scene, fit) - figures.ridge * effect**2
            for slot in range(fit.sketches.shape[1]):
                add_to_sketch(
                    fit.sketches[new], slot, load(fit.sketches[index + 1, slot]) * -effect
                )
    measure_roughly(fit, new, new)
    novelty = project(fit.rough, new, new, 1e-6 * fit.rough.gram[new, new])
    length = min(max(agreement / novelty, -FARTHEST), FARTHEST)
    gain = length * (2 * agreement - length * novelty)
    if not gain > LEAST_GAIN * figures.penalised:
        return False
    before, cancelling = figures.penalised, figures.cancellation
    theta_step = length * (draft.partitions[variable].theta - theta)
    alpha_step = length * (draft.partitions[variable].alpha - alpha)
    supported = _place_words(variable, theta + theta_step, alpha + alpha_step, scene, fit)
    if supported and figures.penalised < before and figures.cancellation <= cancelling:
        return True
    _place_words(variable, theta, alpha, scene, fit)
    return False


@compiled
def _place_words(variable: int, theta: float, alpha: float, scene: Scene, fit: Regression) -> bool:
    """Fit again with other genes for one input. Returns whether its rules keep enough rows."""
    model, supported = scene.model, True
    reshape(model.partitions, variable, theta, alpha, scene.space)
    for index in range(model.n_rules[0]):
        if place_of(model.rules[index], variable) != ABSENT:
            write_rule(index, n_columns(scene), scene, fit)
            supported = supported and is_supported(index, scene, fit)
    refit(scene, fit)
    return supported
