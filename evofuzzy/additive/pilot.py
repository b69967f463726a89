"""Short searches before the real one, which tell how large an ordinary miss is."""

from collections.abc import Callable

import numpy as np

from evofuzzy.additive.family import Additive
from evofuzzy.additive.losses import Huber
from evofuzzy.additive.refit import with_fitted_effects
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.fuzzy.rulebase import RuleBase
from evofuzzy.hedge.annealing import Course
from evofuzzy.hedge.chain import Chain
from evofuzzy.hedge.chromosome import Chromosome
from evofuzzy.hedge.starts import blank, fit_into

N_PILOTS, PILOT_MOVES = 3, 10_000
ROWS_A_CONDITION = 12
"""So few conditions that a pilot's misses are about those on unseen rows."""


def huber_loss(
    data: TrainingSet,
    clamp: bool,
    family_for: Callable[[Huber], Additive],
    seed: np.random.Generator,
) -> Huber:
    """The first reach is that of the median's misses. Each short chain then narrows it.

    A chain sees far rows brought in, and so finds where a great effect lies, but not how great it
    is. A refit to the targets as they are tells that.
    """
    loss, model = Huber(data, clamp, np.full(len(data.y), np.median(data.y))), None
    for _ in range(N_PILOTS):
        family = family_for(loss)
        if not family.problem.has_pattern:
            break
        if found := _short_search(family, model, seed):
            model, rows = found, family.problem.rows[: family.temper.fold_rows]
            seen = data.take(np.isin(np.arange(len(data.y)), rows))
            system = with_fitted_effects(family.system(model), seen)
            loss = Huber(data, clamp, system.predict_encoded(data.X))
    return loss


def rough_rules(family: Additive, seed: np.random.Generator) -> RuleBase:
    model = _short_search(family, None, seed) if family.problem.has_pattern else None
    return (family.system(model) if model else family.constant_system()).base


def _short_search(
    family: Additive, start: Chromosome | None, seed: np.random.Generator
) -> Chromosome | None:
    space, draw = family.problem.space, family.problem.draw.head(family.temper.fold_rows)
    size = np.clip(draw.n_rows / ROWS_A_CONDITION, 1, 2 * space.max_rules)
    chain = Chain(family, family.learning_sample(draw), seed)
    course = Course(
        complexity=size,
        shed_to=size,
        cooling_share=0.9,
        first_heat=0.4,
        last_heat=0.1,
        least_price=1 / draw.n_rows,
    )
    chain.set_out((start and fit_into(start, space)) or blank(space), course)
    chain.advance(PILOT_MOVES, 0.0, 1.0)
    return chain.elite.within(size) if len(chain.elite.slots) else None
