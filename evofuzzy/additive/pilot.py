"""Finding how large an ordinary miss is, before a search under Huber's loss."""

from collections.abc import Callable

import numpy as np

from evofuzzy.additive.family import Additive
from evofuzzy.additive.losses import Huber
from evofuzzy.additive.refit import with_fitted_effects
from evofuzzy.estimator.training import TrainingSet
from evofuzzy.hedge.annealing import Course
from evofuzzy.hedge.chain import Chain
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
        space, draw = family.problem.space, family.problem.draw.head(family.temper.fold_rows)
        size = np.clip(draw.n_rows / ROWS_A_CONDITION, 1, 2 * space.max_rules)
        chain = Chain(family, family.learning_sample(draw), seed)
        start = (model and fit_into(model, space)) or blank(space)
        course = Course(
            complexity=size,
            shed_to=size,
            cooling_share=0.9,
            first_heat=0.4,
            last_heat=0.1,
            least_price=1 / draw.n_rows,
        )
        chain.set_out(start, course)
        chain.advance(PILOT_MOVES, 0.0, 1.0)
        if len(chain.elite.slots):
            model = chain.elite.within(size)
            seen = np.isin(np.arange(len(data.y)), family.problem.rows[: draw.n_rows])
            system = with_fitted_effects(family.system(model), data.take(seen))
            loss = Huber(data, clamp, system.predict_encoded(data.X))
    return loss
