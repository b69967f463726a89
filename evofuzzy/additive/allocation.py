"""Making room for a chain's regression."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evofuzzy.additive.deviance import Curve, Outcome, PerRow
from evofuzzy.additive.equations import empty_equations
from evofuzzy.additive.losses import Loss
from evofuzzy.additive.regression import FIGURES, PLACE, Regression
from evofuzzy.hedge.chromosome import Space
from evofuzzy.hedge.decoding import table_for
from evofuzzy.hedge.sample import Sample
from evofuzzy.lanes import LANES, Blocks, aligned_zeros, empty_blocks

SKETCH_ROWS_A_COLUMN = 4


def new_regression(
    sample: Sample,
    space: Space,
    loss: Loss,
    directions: NDArray[np.int64],
    seed: np.random.Generator,
) -> Regression:
    n_bases, n_blocks = space.n_targets, len(sample.root_weight)
    n_columns = n_bases + space.max_rules + 1
    columns, places = empty_blocks(n_columns, n_blocks), np.zeros(n_columns, PLACE)
    columns[:n_bases], places["output"][:n_bases] = 1, range(n_bases)
    exact, rough = empty_equations(n_columns), empty_equations(n_columns)
    moments, effects, trial_effects = aligned_zeros(3, len(exact.overlap), dtype=np.float64)
    signs = empty_blocks(n_bases, n_blocks)
    signs[:] = seed.integers(2, size=signs.shape) * 2 - 1
    rows = _per_row(sample, signs, loss)
    curve = _curve(rows, signs, loss)
    sketch_blocks = min(n_blocks, -(-SKETCH_ROWS_A_COLUMN * n_columns // LANES))
    return Regression(
        columns=columns,
        sketches=empty_blocks(n_columns, sketch_blocks),
        places=places,
        exact=exact,
        rough=rough,
        plain=exact.gram if curve is None else np.zeros_like(exact.gram),
        moments=moments,
        effects=effects,
        trial_effects=trial_effects,
        target=empty_blocks(n_bases, n_blocks),
        bent=empty_blocks(n_blocks, dtype=np.float64),
        picked=np.zeros(n_columns, np.int64),
        rows=rows,
        outcome=_empty_outcome(n_bases, n_blocks),
        curve=curve,
        directions=directions,
        table=table_for(1, space),
        figures=_figures(rows, sample, space, loss),
    )


def _per_row(sample: Sample, signs: Blocks, loss: Loss) -> PerRow:
    """With the curvature of a squared error, until a `Curve` lays its own."""
    labels = sample.columns[-len(signs) :]
    curvature, signed = empty_blocks(2, *signs.shape[:2])
    weight, outward = empty_blocks(2, len(sample.root_weight))
    weight[:] = curvature[:] = np.square(sample.root_weight)
    signed[:] = sample.root_weight * signs
    outward[:] = (labels[0] >= loss.ends[1]).astype(int) - (labels[0] <= loss.ends[0])
    return PerRow(labels, weight, outward, curvature, signed)


def _curve(rows: PerRow, signs: Blocks, loss: Loss) -> Curve | None:
    if loss.curve_kind is None:
        return None
    labels, weight = _flat(rows)
    saturated = float(weight @ loss.saturated(labels))
    shares, trial = empty_blocks(*signs.shape[:2]), _empty_outcome(*signs.shape[:2])
    return Curve(loss.curve_kind, float(loss.reach), saturated, signs, shares, trial)


def _figures(rows: PerRow, sample: Sample, space: Space, loss: Loss) -> NDArray[Any]:
    figures = np.zeros(1, FIGURES)
    figures["variance"] = loss.variance(*_flat(rows)) + 1e-30
    figures["noise"], figures["least_error"] = loss.noise, loss.least_error
    figures["n_rows"], figures["clamped"] = sample.is_real.sum(), rows.outward.any()
    figures["n_bases"] = space.n_targets
    figures["first_free"] = space.n_targets + len(space.premises)
    return figures


def _flat(rows: PerRow) -> tuple[NDArray[Any], NDArray[Any]]:
    """The labels and weights, by row and not by block."""
    return rows.labels.reshape(len(rows.labels), -1), rows.weight.ravel().astype(float)


def _empty_outcome(n_outputs: int, n_blocks: int) -> Outcome:
    sums, means = empty_blocks(2, n_outputs, n_blocks)
    return Outcome(sums, means, empty_blocks(n_outputs + (n_outputs > 1), n_blocks))
