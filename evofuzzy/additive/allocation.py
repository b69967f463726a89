"""Making room for a chain's regression."""

import numpy as np
from numpy.typing import NDArray

from evofuzzy.additive.deviance import Curve, Outcome, PerRow
from evofuzzy.additive.equations import empty_equations
from evofuzzy.additive.losses import Loss
from evofuzzy.additive.regression import FIGURES, PLACE, Regression
from evofuzzy.hedge.chromosome import Space
from evofuzzy.hedge.decoding import table_for
from evofuzzy.hedge.sample import Sample
from evofuzzy.lanes import LANES, aligned_zeros, empty_blocks

SKETCH_ROWS_A_COLUMN = 4


def new_regression(
    sample: Sample,
    space: Space,
    loss: Loss,
    directions: NDArray[np.int64],
    seed: np.random.Generator,
) -> Regression:
    n_bases, n_blocks = space.n_targets, len(sample.root_weight)
    n_columns, labels = n_bases + space.max_rules + 1, sample.columns[-n_bases:]
    columns, places = empty_blocks(n_columns, n_blocks), np.zeros(n_columns, PLACE)
    columns[:n_bases], places["output"][:n_bases] = 1, range(n_bases)
    exact, rough = empty_equations(n_columns), empty_equations(n_columns)
    moments, effects, trial_effects = aligned_zeros(3, len(exact.overlap), dtype=np.float64)

    target, curvature, signed, signs, shares = empty_blocks(5, n_bases, n_blocks)
    weight, outward = empty_blocks(2, n_blocks)
    signs[:] = seed.integers(2, size=signs.shape) * 2 - 1
    weight[:] = curvature[:] = np.square(sample.root_weight)
    signed[:] = sample.root_weight * signs
    outward[:] = (labels[0] >= loss.ends[1]).astype(int) - (labels[0] <= loss.ends[0])

    flat_labels, flat_weight = labels.reshape(n_bases, -1), weight.ravel().astype(float)
    figures = np.zeros(1, FIGURES)
    figures["variance"] = loss.variance(flat_labels, flat_weight) + 1e-30
    figures["noise"], figures["least_error"] = loss.noise, loss.least_error
    figures["n_rows"], figures["clamped"] = sample.is_real.sum(), outward.any()
    figures["n_bases"], figures["first_free"] = n_bases, n_bases + len(space.premises)
    curve, plain = None, exact.gram
    if loss.curve_kind is not None:
        saturated = float(flat_weight @ loss.saturated(flat_labels))
        trial, plain = _empty_outcome(n_bases, n_blocks), np.zeros_like(exact.gram)
        curve = Curve(loss.curve_kind, float(loss.reach), saturated, signs, shares, trial)
    sketch_blocks = min(n_blocks, -(-SKETCH_ROWS_A_COLUMN * n_columns // LANES))
    return Regression(
        columns=columns,
        sketches=empty_blocks(n_columns, sketch_blocks),
        places=places,
        exact=exact,
        rough=rough,
        plain=plain,
        moments=moments,
        effects=effects,
        trial_effects=trial_effects,
        target=target,
        bent=empty_blocks(n_blocks, dtype=np.float64),
        rows=PerRow(labels, weight, outward, curvature, signed),
        outcome=_empty_outcome(n_bases, n_blocks),
        curve=curve,
        directions=directions,
        table=table_for(1, space),
        figures=figures,
    )


def _empty_outcome(n_outputs: int, n_blocks: int) -> Outcome:
    sums, means = empty_blocks(2, n_outputs, n_blocks)
    return Outcome(sums, means, empty_blocks(n_outputs + (n_outputs > 1), n_blocks))
