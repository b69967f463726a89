"""A chain's running regression: its columns, and their products with each other.

A column's blocks, multiplied by random signs and summed, are a count sketch: a short column whose
inner products are about the true ones (Clarkson and Woodruff 2013). Moves are first tried on those.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evofuzzy.additive.blocks import copy, exact_product, fill, rough_product, wide_product
from evofuzzy.additive.columns import Column, decode_column, output_of, values
from evofuzzy.additive.deviance import Curve, Outcome, PerRow
from evofuzzy.additive.equations import Equations, exclude, include, rename, set_product
from evofuzzy.additive.guards import allowed_sign, rests_on_enough_rows
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.firing import RuleTable
from evofuzzy.hedge.moves import Scene, rule_cost
from evofuzzy.jit import Record, by_reference, compiled, inlined
from evofuzzy.lanes import Blocks, Lanes, load, spread, store, total, widen

PLACE = np.dtype([("cost", "f8"), ("output", "i4"), ("sign", "i4")])
"""Of a column's rule: its `rule_cost`, the sum that it adds to, and its `allowed_sign`."""
FIGURES = np.dtype(
    [
        ("variance", "f8"),  # of the sums
        ("noise", "f8"),  # a row's deviance if that is known, or 0
        ("least_error", "f8"),
        ("n_rows", "f8"),  # without probes
        ("ridge", "f8"),
        ("error", "f8"),
        ("penalised", "f8"),  # the error and the ridge's penalty
        ("fault", "f8"),  # as in `guards.fault`
        ("n_bases", "i8"),
        ("first_free", "i8"),
        ("moves", "i8"),
        ("accepted", "i8"),
        ("clamped", "?"),  # whether any row sits on a clamped end
    ],
    align=True,
)
"""A regression's single numbers. In a record, kernels can change them."""


@by_reference
class Regression(NamedTuple):
    """The columns are those of the base values, the user's premises, and from `first_free` the
    search's own rules. A candidate takes the next."""

    columns: Blocks
    sketches: Blocks
    places: NDArray[Any]
    exact: Equations
    rough: Equations
    """Those of the sketches."""
    plain: Array
    """The Gram matrix without a curve's curvature. If there is none, it is that of `exact`."""
    moments: Array
    """Each column's product with the working target."""
    effects: Array
    trial_effects: Array
    """The effects that a move would leave."""
    target: Blocks
    """`[output, block]`: the lowest point of each row's parabola, times its curvature."""
    bent: Blocks
    """Room for a column times the curvature, in float64."""
    picked: NDArray[np.int64]
    """Room for the places of one output's rules."""
    rows: PerRow
    outcome: Outcome
    curve: Curve | None
    directions: NDArray[np.int64]
    """For each input 1 or -1 if it is monotone, or 0."""
    table: RuleTable
    figures: NDArray[Any]


@inlined
def n_bases(fit: Regression) -> int:
    return len(fit.target)


@inlined
def n_columns(scene: Scene, fit: Regression) -> int:
    return int(scene.model.n_rules[0] + n_bases(fit))


@inlined
def fill_place(rule: Record, place: int, scene: Scene, fit: Regression) -> None:
    own = fit.places[place]
    own.cost, own.output = rule_cost(rule, scene), output_of(rule, n_bases(fit))
    own.sign = allowed_sign(rule, scene.model.partitions, fit.directions)


@compiled
def write_rule(index: int, scene: Scene, fit: Regression) -> None:
    column = decode_column(scene.model.rules[index], scene.model.partitions, scene.space, fit.table)
    write(column, index + n_bases(fit), scene, fit)


@inlined
def write(column: Column, place: int, scene: Scene, fit: Regression) -> None:
    for block in range(len(fit.bent)):
        store(fit.columns[place, block], values(column, scene.sample, block))


@compiled
def sketch(
    column: Column, factor: float, output: int, place: int, scene: Scene, fit: Regression
) -> float:
    """Add a multiple of a column to a sketch. Returns its exact product with the residuals.

    Inlined in the annealing loop, it would run short of registers.
    """
    sketched, products, slot = fit.sketches[place], spread(np.float32(0)), 0
    signed, residuals = fit.rows.signed[output], fit.outcome.residuals[output]
    for block in range(len(signed)):
        cells = values(column, scene.sample, block) * factor
        products += cells * load(residuals[block])
        add_to_sketch(sketched, slot, cells * load(signed[block]))
        slot = slot + 1 if slot + 1 < len(sketched) else 0
    return total(products)  # type: ignore[no-any-return]


@inlined
def add_to_sketch(sketched: Blocks, slot: int, cells: Lanes) -> None:
    store(sketched[slot], load(sketched[slot]) + cells)


@inlined
def measure_roughly(fit: Regression, place: int, size: int) -> None:
    """Only the column's own row of the Gram matrix."""
    own, products = fit.sketches[place], fit.rough.gram[place]
    for other in range(size):
        products[other] = rough_product(own, fit.sketches[other])
    products[place] = rough_product(own, own)


@compiled
def measure_anew(place: int, size: int, fit: Regression) -> None:
    """Sketch a column that has been written, and `measure` it."""
    sketched, signed = fit.sketches[place], fit.rows.signed[fit.places[place].output]
    fill(sketched, 0)
    for block in range(len(signed)):
        cells = load(fit.columns[place, block]) * load(signed[block])
        add_to_sketch(sketched, block % len(sketched), cells)
    measure(place, size, fit)


@compiled
def measure(place: int, size: int, fit: Regression) -> None:
    """A column's products with itself, the first `size` columns and the target."""
    own, sketched, own_output = fit.columns[place], fit.sketches[place], fit.places[place].output
    for block in range(len(own)):
        bend = load(fit.rows.curvature[own_output, block])
        store(fit.bent[block], widen(load(own[block])) * widen(bend))
    for other in range(size + 1):
        other = other if other < size else place
        set_product(fit.exact.gram, place, other, _bent_product(fit.curve, own_output, other, fit))
        set_product(fit.rough.gram, place, other, exact_product(sketched, fit.sketches[other]))
    fit.moments[place] = exact_product(own, fit.target[own_output])


@inlined
def _bent_product(curve: Curve | None, output: int, place: int, fit: Regression) -> float:
    """Of a column with `bent`, which holds one that adds to `output`."""
    column, its_output = fit.columns[place], fit.places[place].output
    if curve is None:
        return wide_product(fit.bent, column)
    if n_bases(fit) == 1:
        return wide_product(fit.bent, column)
    sums, is_own = spread(0.0), np.float32(output == its_output)
    for block in range(len(column)):
        rivalry = is_own - load(curve.shares[its_output, block])
        sums += load(fit.bent[block]) * widen(load(column[block]) * rivalry)
    return total(sums)  # type: ignore[no-any-return]


@compiled
def measure_plainly(curve: Curve | None, place: int, size: int, fit: Regression) -> None:
    """A column's products for `plain`, by which the guards judge."""
    if curve is None:
        return
    for other in range(size + 1):
        if 0 < other < n_bases(fit):  # the first base's column stands for all
            continue
        other, sums = other if other < size else place, spread(np.float32(0))
        for block in range(len(fit.bent)):
            both = load(fit.columns[place, block]) * load(fit.columns[other, block])
            sums += both * load(fit.rows.weight[block])
        set_product(fit.plain, place, other, total(sums))


@compiled
def put(source: int, place: int, size: int, fit: Regression) -> None:
    """Include a measured column at a place that is free."""
    if source != place:
        copy(fit.columns[source], fit.columns[place])
        copy(fit.sketches[source], fit.sketches[place])
        fit.moments[place], fit.places[place] = fit.moments[source], fit.places[source]
        for gram in (fit.exact.gram, fit.rough.gram, fit.plain):
            rename(gram, source, place, size)
    for equations in (fit.exact, fit.rough):
        include(equations, place, size, fit.figures[0].ridge)


@inlined
def take_out(place: int, size: int, fit: Regression) -> None:
    for equations in (fit.exact, fit.rough):
        exclude(equations, place, size)


@compiled
def is_supported(index: int, scene: Scene, fit: Regression) -> bool:
    """A premise of the user's needs no support."""
    if index + n_bases(fit) < fit.figures[0].first_free:
        return True
    column = decode_column(scene.model.rules[index], scene.model.partitions, scene.space, fit.table)
    return rests_on_enough_rows(column, scene.sample)
