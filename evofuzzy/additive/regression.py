"""A chain's running regression: every effect is refitted whenever a rule changes.

Each row is multiplied by the root of its weight and by a random sign. The signs change no inner
product, but they make the sum of a column's blocks a count sketch: a short column whose inner
products are about the true ones (Clarkson and Woodruff 2013). Moves are first tried on sketches.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evofuzzy.additive.columns import (
    BASE,
    Column,
    column_of,
    copy,
    exact_product,
    fill,
    rough_product,
    values,
)
from evofuzzy.additive.equations import (
    Equations,
    empty_equations,
    exclude,
    include,
    invert,
    rename,
    set_product,
    solve,
)
from evofuzzy.additive.guards import cancellation, rests_on_enough_rows
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.firing import RuleTable
from evofuzzy.hedge.chromosome import Space
from evofuzzy.hedge.decoding import table_for
from evofuzzy.hedge.moves import Scene, rule_cost
from evofuzzy.hedge.sample import Sample
from evofuzzy.jit import compiled, inlined
from evofuzzy.lanes import (
    LANES,
    Blocks,
    Lanes,
    aligned_zeros,
    empty_blocks,
    load,
    maximum,
    spread,
    store,
    total,
)

SKETCH_ROWS_A_COLUMN = 4
EFFECT_SPREAD = 0.5
"""The ridge is that of a prior under which effects have this share of the target's spread."""
EXACT = 1e-11
"""A share of the target's variance that float32 cannot tell from no error."""

_FIGURES = np.dtype(
    [(name, "f8") for name in ("variance", "n_rows", "ridge", "error", "penalised", "cancellation")]
    + [("moves", "i8"), ("clamped", "?")],
    align=True,
)


class Regression(NamedTuple):
    """Column 0 is the base value's, and then come the rules'. A candidate takes the next."""

    columns: Blocks
    sketches: Blocks
    exact: Equations
    rough: Equations
    moments: Array
    """Each column's product with the working target."""
    effects: Array
    foreseen: Array
    """The effects that a move would leave."""
    costs: Array
    signed_weight: Blocks
    target: Blocks
    """The working target. On a clamped end it follows a prediction that goes past."""
    outward: Blocks
    """The sign of going past the end on which a row sits, or 0."""
    residuals: Blocks
    table: RuleTable
    figures: NDArray[Any]


def new_regression(
    sample: Sample, space: Space, ends: tuple[float, float], seed: np.random.Generator
) -> Regression:
    """`ends` are where predictions are clamped, or infinite."""
    n_columns, y, root_weight = space.max_rules + 2, sample.columns[-1], sample.root_weight
    n_sketched = min(len(y), -(-SKETCH_ROWS_A_COLUMN * n_columns // LANES))
    exact, rough = empty_equations(n_columns), empty_equations(n_columns)
    moments, effects, foreseen, costs = aligned_zeros(4, len(exact.overlap), dtype=np.float64)
    signed, target, outward, residuals = empty_blocks(4, len(y))
    sign = seed.integers(2, size=y.shape) * 2 - 1
    signed[:] = root_weight * sign
    outward[:] = sign * ((y >= ends[1]).astype(int) - (y <= ends[0]))
    weight = np.square(root_weight, dtype=float).ravel()
    figures = np.zeros(1, _FIGURES)
    figures["variance"] = weight @ np.square(y.ravel() - weight @ y.ravel()) + 1e-30
    figures["n_rows"], figures["clamped"] = sample.is_real.sum(), outward.any()
    return Regression(
        empty_blocks(n_columns, len(y)),
        empty_blocks(n_columns, n_sketched),
        exact,
        rough,
        moments,
        effects,
        foreseen,
        costs,
        signed,
        target,
        outward,
        residuals,
        table_for(1, space),
        figures,
    )


@inlined
def n_columns(scene: Scene) -> int:
    return int(scene.model.n_rules[0] + 1)


@compiled
def start(scene: Scene, fit: Regression) -> None:
    """Fit the model from nothing."""
    fill(fit.sketches[0], 0)
    for block in range(len(fit.target)):
        signed = load(fit.signed_weight[block])
        store(fit.columns[0, block], signed)
        store(fit.target[block], signed * load(scene.sample.columns[-1, block]))
        add_to_sketch(fit.sketches[0], block % fit.sketches.shape[1], signed)
    measure(fit, 0, 1)
    for index in range(scene.model.n_rules[0]):
        write_rule(index, index + 1, scene, fit)
        fit.costs[index + 1] = rule_cost(scene.model.rules[index], scene)
    figures = fit.figures[0]
    figures.error = figures.variance
    for _ in range(100):
        before = figures.error
        renew_ridge(scene, fit)
        if figures.clamped:
            renew_target(scene, fit)
        if figures.error > 0.999 * before:
            break


@compiled
def write_rule(index: int, size: int, scene: Scene, fit: Regression) -> None:
    """Fire one of the model's rules, and take its products with the first `size` columns."""
    column = column_of(scene.model.rules[index], scene.model.partitions, scene.space, fit.table)
    fill(fit.sketches[index + 1], 0)
    sketch(column, 1.0, index + 1, scene, fit)
    write(column, index + 1, scene, fit)
    measure(fit, index + 1, size)


@inlined
def sketch(column: Column, factor: float, place: int, scene: Scene, fit: Regression) -> float:
    """Add a multiple of a column to a sketch. Returns its exact product with the residuals."""
    sketched, products, slot = fit.sketches[place], spread(np.float32(0)), 0
    for block in range(len(fit.residuals)):
        cells = values(column, scene.sample, block) * load(fit.signed_weight[block]) * factor
        products += cells * load(fit.residuals[block])
        add_to_sketch(sketched, slot, cells)
        slot = slot + 1 if slot + 1 < len(sketched) else 0
    return total(products)  # type: ignore[no-any-return]


@inlined
def add_to_sketch(sketched: Blocks, slot: int, cells: Lanes) -> None:
    store(sketched[slot], load(sketched[slot]) + cells)


@inlined
def write(column: Column, place: int, scene: Scene, fit: Regression) -> None:
    for block in range(len(fit.target)):
        cells = values(column, scene.sample, block) * load(fit.signed_weight[block])
        store(fit.columns[place, block], cells)


@inlined
def measure_roughly(fit: Regression, place: int, size: int) -> None:
    """Only the column's own row of the Gram matrix."""
    own, products = fit.sketches[place], fit.rough.gram[place]
    for other in range(size):
        products[other] = rough_product(own, fit.sketches[other])
    products[place] = rough_product(own, own)


@compiled
def measure(fit: Regression, place: int, size: int) -> None:
    """A column's products with itself, the first `size` columns and the target."""
    own, sketched = fit.columns[place], fit.sketches[place]
    for other in range(size + 1):
        other = other if other < size else place
        set_product(fit.exact, place, other, exact_product(own, fit.columns[other]))
        set_product(fit.rough, place, other, exact_product(sketched, fit.sketches[other]))
    fit.moments[place] = exact_product(own, fit.target)


@compiled
def put(source: int, place: int, size: int, fit: Regression) -> None:
    """Include a measured column at a place that is free."""
    if source != place:
        copy(fit.columns[source], fit.columns[place])
        copy(fit.sketches[source], fit.sketches[place])
        fit.moments[place], fit.costs[place] = fit.moments[source], fit.costs[source]
    for equations in (fit.exact, fit.rough):
        if source != place:
            rename(equations, source, place, size)
        include(equations, place, size, fit.figures[0].ridge)


@inlined
def take_out(place: int, size: int, fit: Regression) -> None:
    for equations in (fit.exact, fit.rough):
        exclude(equations, place, size)


@compiled
def refit(scene: Scene, fit: Regression) -> None:
    for equations in (fit.exact, fit.rough):
        invert(equations, n_columns(scene), fit.figures[0].ridge)
    settle(scene, fit)


@compiled
def settle(scene: Scene, fit: Regression) -> None:
    """Solve for the effects, and find the residuals and errors that they leave."""
    size, effects, figures = n_columns(scene), fit.effects, fit.figures[0]
    solve(fit.exact, fit.moments, size, effects)
    squares, penalty = spread(np.float32(0)), 0.0
    for block in range(len(fit.target)):
        residual = load(fit.target[block])
        for place in range(size):
            residual -= load(fit.columns[place, block]) * effects[place]
        store(fit.residuals[block], residual)
        squares += residual * residual
    scene.model.partitions[-1].core[BASE] = effects[0]
    for place in range(1, size):
        scene.model.rules[place - 1].effect = effects[place]
        penalty += effects[place] ** 2
    figures.error = total(squares) + EXACT * figures.variance
    figures.penalised = figures.error + figures.ridge * penalty
    figures.cancellation = cancellation(fit.exact.gram, effects, size, figures.variance)


@inlined
def fitting_ridge(fit: Regression) -> float:
    figures = fit.figures[0]
    return float(max(figures.error / (EFFECT_SPREAD**2 * figures.variance * figures.n_rows), 1e-10))


@compiled
def renew_ridge(scene: Scene, fit: Regression) -> None:
    fit.figures[0].ridge = fitting_ridge(fit)
    refit(scene, fit)


@compiled
def renew_target(scene: Scene, fit: Regression) -> None:
    """Let the working target follow the predictions that go past a clamped end, and fit again."""
    for block in range(len(fit.target)):
        actual = load(fit.signed_weight[block]) * load(scene.sample.columns[-1, block])
        prediction = load(fit.target[block]) - load(fit.residuals[block])
        outward = load(fit.outward[block])
        store(fit.target[block], actual + outward * maximum((prediction - actual) * outward, 0))
    for place in range(n_columns(scene)):
        fit.moments[place] = exact_product(fit.columns[place], fit.target)
    settle(scene, fit)


@compiled
def is_supported(index: int, scene: Scene, fit: Regression) -> bool:
    column = column_of(scene.model.rules[index], scene.model.partitions, scene.space, fit.table)
    return rests_on_enough_rows(column, scene.sample)
