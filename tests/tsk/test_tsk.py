import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import evofuzzy as ef
from evofuzzy.estimator.batch import Batch
from evofuzzy.estimator.tuning import Freedom
from evofuzzy.fuzzy.premises import Premises
from evofuzzy.tsk import simplify, starts
from evofuzzy.tsk.clustering import _potentials
from evofuzzy.tsk.least_squares import RIDGES, NormalEquations
from evofuzzy.tsk.network import Regression
from evofuzzy.tsk.optimisers import _StepSize, descent
from tests import naive
from tests.samples import random_system, table


def regression(n_rows=80):
    data = ef.ANFISRegressor()._training_set(*table(n_rows), np.linspace(1, 2, n_rows))
    return Regression(data, Batch.of(data))


@pytest.mark.parametrize("name", ["tripdata.csv", "clusterdemo.dat"])
def test_matlabs_centres(shared_data, name):
    expected = json.loads((shared_data / "series/expected-centres.json").read_text())[name]
    data = ef.load_dataset(shared_data / "series" / name)
    model = ef.SubtractiveRegressor(radius=expected["radius"]).fit(data.X, data.y)
    assert model.centres_.round(4).tolist() == expected["centres"]
    sigmas = [variable.sets[0].sigma for variable in model.system_.inputs]
    assert sigmas == pytest.approx(expected.get("sigmas", sigmas)[: len(sigmas)], abs=1e-4)


def test_potentials_match_their_definition():
    points, weight = np.random.default_rng(0).random((300, 3)), np.linspace(1, 2, 300)
    expected = np.exp(-4 * np.square(points[:, None] - points).sum(axis=2)) @ weight
    assert _potentials(points, weight) == pytest.approx(expected)


def test_the_leave_one_out_error_is_that_of_leaving_each_row_out():
    random = np.random.default_rng(0)
    matrix = random.normal(size=(6, 20)) / 4
    target = matrix[0] + random.normal(size=20) / 8
    ridge, error = NormalEquations.of(lambda: [(matrix, target)]).best_ridge(
        lambda: [(matrix, target)]
    )
    misses = []
    for row in range(20):
        rest, y = np.delete(matrix, row, axis=1), np.delete(target, row)
        misses.append(
            target[row]
            - matrix[:, row] @ np.linalg.solve(rest @ rest.T + ridge * np.eye(6), rest @ y)
        )
    assert error == pytest.approx(np.square(misses).sum())
    assert ridge > RIDGES[0]


@pytest.mark.parametrize("seed", range(4))
def test_gradients_match_numerical_ones(seed):
    problem, system = regression(), random_system(seed, "linear")
    start = starts.given(system, problem.data)
    freedom, network = Freedom(start, problem.data.inputs), problem.fit(start).network
    state = np.random.default_rng(0).normal(0, 0.05, freedom.size + network.offsets.size)

    def at(state):
        return network._replace(
            premises=freedom.at(state[: freedom.size]),
            offsets=state[freedom.size :].reshape(network.offsets.shape),
        )

    expected = naive.gradient(lambda state: problem.error(at(state), problem.batch), state)
    assert -2 * descent(problem, at(state), freedom, problem.batch)[0] == pytest.approx(
        expected, abs=1e-7
    )


def test_recursive_least_squares_gives_the_batch_solution():
    X, y = table()
    model = ef.SubtractiveRegressor().partial_fit(X[:100], y[:100])
    problem, (premises, _, ridge) = model._regression, model._network
    for start in range(100, 300, 25):
        model.partial_fit(X[start : start + 25], y[start : start + 25])
    everything = Batch.of(model._later_set(X, y, None, problem.data))
    at_once = problem.solved(
        premises, NormalEquations.of(problem.design(premises, everything)), ridge / 3
    )
    assert model.predict(X) == pytest.approx(problem.system(at_once).predict(X), abs=1e-5)
    assert model.front_.training.errors[0] == pytest.approx(
        np.mean((model.predict(X) - y) ** 2) / 2, rel=1e-5
    )


@pytest.mark.parametrize(
    ("optimizer", "limit"), [("lm", 0.005), ("hybrid", 0.008), ("backprop", 0.02)]
)
def test_mackey_glass(shared_data, optimizer, limit):
    x, t = np.loadtxt(shared_data / "series/mgdata.dat")[:, 1], np.arange(118, 1118)
    X, y = np.column_stack([x[t - lag] for lag in (18, 12, 6, 0)]), x[t + 6]
    model = ef.ANFISRegressor(init="grid", shape="bell", optimizer=optimizer).fit(X[:500], y[:500])
    assert model.system_.n_rules == 16
    assert np.sqrt(1 - model.score(X[500:], y[500:])) <= limit


def test_the_step_size_rule():
    for errors, size in ([5, 4, 3, 2, 1], 0.011), ([1, 2, 1, 2, 1], 0.009), ([5, 4, 3, 4, 3], 0.01):
        step = _StepSize()
        taken = [step.along(np.array([3.0, 4.0]), error) for error in errors]
        assert taken[-1] == pytest.approx([0.6 * size, 0.8 * size])


@pytest.mark.parametrize("optimizer", ["lm", "hybrid", "backprop"])
def test_the_best_epoch_on_the_checking_rows_is_kept(optimizer):
    (X, y), checking = table(150, noise=1), table(100, seed=1, noise=1)
    model = ef.ANFISRegressor(init="grid", optimizer=optimizer, max_epochs=40).fit(
        X, y, checking=checking
    )
    errors = model.learning_curve_["checking_half_mse"]
    assert model.best_epoch_ == errors.idxmin()
    assert model.front_.errors(*checking)[0] == pytest.approx(errors.min(), rel=1e-6)


def test_grids():
    X, y = table()
    assert (
        ef.ANFISRegressor(init="grid", n_terms=[2, 3, 9, 2], max_epochs=1).fit(X, y).system_.n_rules
        == 12
    )
    with pytest.raises(ef.InputError, match=r"16,777,216 rules.*clustering"):
        ef.ANFISRegressor(init="grid", n_terms=4).fit(
            np.random.default_rng(0).random((30, 12)), y[:30]
        )


def test_anfis_goes_on_from_a_given_model():
    X, y = table()
    given = ef.SubtractiveRegressor(max_rules=3).fit(X, y)
    tuned = ef.ANFISRegressor(init=given.system_).fit(X.iloc[:, ::-1], y)
    assert tuned.system_.n_rules == 3
    assert tuned.score(X, y) > given.score(X, y)


def test_fuzzy_c_means_matches_its_twin():
    random = np.random.default_rng(0)
    points, weight = random.normal(size=(150, 3)) * 50 + 1e6, random.random(150)
    found = ef.fuzzy_c_means(
        points, 4, sample_weight=weight, init=points[:4] + 1, max_iter=30, tol=0
    )
    centres = points[:4] + 1
    for _ in range(30):
        squares = np.square(points[:, None] - centres).sum(axis=2)
        u = 1 / (squares[:, :, None] / squares[:, None, :]).sum(axis=2)
        centres = (weight[:, None] * u**2).T @ points / (weight @ u**2)[:, None]
    gap = min(np.square(a - b).sum() for i, a in enumerate(centres) for b in centres[:i])
    assert found.centres == pytest.approx(centres, abs=1e-6)
    assert found.xie_beni == pytest.approx(
        weight @ (u**2 * squares).sum(axis=1) / weight.sum() / gap
    )
    assert found.memberships(points) == pytest.approx(u, abs=0.02)
    with pytest.raises(ef.InputError, match="more than the 3 rows"):
        ef.fuzzy_c_means(points[:3], 4)


@pytest.mark.parametrize("other", [(0, 1), (0.5, 1), (1, 0.3), (-2, 4), (0, 2)])
def test_overlap_matches_numerical_integration(other):
    x = np.linspace(-40, 40, 80_001)
    a, b = (np.exp(-np.square((x - core) / sigma) / 2) for core, sigma in ((0, 1), other))
    assert simplify.overlap((0, 1), other) == pytest.approx(
        np.minimum(a, b).sum() / np.maximum(a, b).sum(), abs=1e-5
    )


def test_simplifying_sets_conditions_and_rules():
    problem = regression()
    grid = starts.grid(problem, [3, 1, 1, 2])
    moved = replace(
        grid,
        parameters=np.array(
            [[10, 20, 0, 0], [14, 20, 0, 0], [90, 0.1, 0, 0], [0.5, 9, 0, 0], [1, 0.2, 0, 0.0]]
        ),
    )
    merged = simplify.merge_similar(moved, 0.7)
    assert (len(merged.members), merged.parameters[0, 0]) == (4, 12)
    clear = simplify.drop_vague_conditions(merged, problem.data.inputs)
    assert sorted(map(len, clear.members)) == [1, 1, 2, 2]
    assert isinstance(clear, Premises)
    assert len(simplify.drop_point_rules(clear, problem.data.inputs, lambda _: 1).members) == 2
    assert (
        len(
            simplify.drop_point_rules(
                clear, problem.data.inputs, lambda p: 1 / len(p.members)
            ).members
        )
        == 4
    )


@pytest.mark.parametrize("count", [2, 3, 4])
def test_two_stage_finds_clear_clusters(count):
    random = np.random.default_rng(0)
    points = np.array([[0, 0, 0], [9, 1, 5], [1, 9, 9], [9, 9, 0]])[:count].repeat(
        80, axis=0
    ) + random.normal(0, 0.6, (80 * count, 3))
    assert ef.TwoStageRegressor().fit(points[:, :2], points[:, 2]).system_.n_rules == count


def test_the_gas_furnace(shared_data):
    series = pd.read_csv(shared_data / "series/gas-furnace.csv")
    X = pd.concat(
        {f"{name}-{lag}": series[name].shift(lag) for name in series for lag in (1, 2, 3)}, axis=1
    )
    model = ef.TwoStageRegressor().fit(X[3:], series["CO2"][3:])
    assert model.system_.n_rules <= 4
    assert 2 * model.front_.training.errors[0] <= 0.045


def test_the_evolved_front():
    model = ef.EvolvedTSKRegressor(max_rules=4, max_evaluations=120, random_state=0).fit(*table())
    points = list(
        zip(model.front_.to_frame()["complexity"], model.front_.training.errors, strict=True)
    )
    assert points == naive.non_dominated(points)
    assert len(points) > 2
    assert max(system.n_rules for system in model.front_) <= 4
    assert model.score(*table(seed=1)) > 0.995


def test_threads_do_not_change_the_evolved_front():
    model = ef.EvolvedTSKRegressor(max_rules=3, max_evaluations=60, max_epochs=2, random_state=0)
    one, three = (model.set_params(n_jobs=n).fit(*table()).front_ for n in (1, 3))
    assert one == three


@pytest.mark.parametrize("search", ["memetic", "paes", "nsga2", "spea2"])
def test_seeds_give_any_search_a_head_start(search):
    """One evaluation leaves the seeds' own quality to be seen."""
    x = np.linspace(0, 10, 200)[:, None]
    y, settings = np.abs(x[:, 0] - 4), {"search": search, "max_evaluations": 1, "random_state": 0}
    ready = ef.WangMendelRegressor().fit(x, y).system_
    for seeds, least in (
        ([ef.SubtractiveRegressor(radius=0.25), ef.ANFISRegressor()], 0.8),
        ([ready], 0.8),
    ):
        seeded = ef.HedgeRegressor(seed_models=seeds, **settings).fit(x, y).select()
        assert seeded.score(x, y) > least


def test_a_stream_may_begin_with_one_row():
    X, y = table(120)
    model = ef.SubtractiveRegressor()
    for row in range(0, 120):
        model.partial_fit(X[row : row + 1], y[row : row + 1])
    assert model.score(X, y) > 0.97


def test_anfis_goes_on_from_rules_with_relations():
    system, (X, y) = random_system(0, "linear"), table()
    started = ef.ANFISRegressor(init=system, max_epochs=0).fit(X, y).system_
    assert started.firing(X) == pytest.approx(system.firing(X))
