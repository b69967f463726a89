"""The running regression against fresh least-squares solves."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special

from evofuzzy.additive import equations, solving
from evofuzzy.additive.family import Additive
from evofuzzy.additive.losses import Huber, LogLoss, Poisson, SquaredError
from evofuzzy.estimator.encoding import targets_of, training_set
from evofuzzy.fuzzy.outputs import Fitting
from evofuzzy.hedge.annealing import Course
from evofuzzy.hedge.chain import Chain
from evofuzzy.hedge.problem import Limits, Vocabulary, pose
from evofuzzy.hedge.starts import blank
from evofuzzy.jit import kernel
from tests import naive
from tests.samples import table


@pytest.fixture(autouse=True)
def archives_of_plain_errors(monkeypatch):
    monkeypatch.setattr("evofuzzy.hedge.chain.PLAINNESS", 0)


def collinear(n_rows):
    X, y = table(n_rows)
    wobble = 1e-4 * np.random.default_rng(1).normal(size=n_rows)
    return X.assign(twin=X["speed"], near=X["speed"] + wobble, both=X["speed"] + X["load"]), y


def nearly_noiseless(n_rows):
    X, _ = table(n_rows)
    y = X["speed"] / 7 - X["load"] * (X["month"] == "may")
    return X, y + 3e-4 * np.random.default_rng(1).normal(size=n_rows)


def annealed(X, y, weight, max_rules, moves=60_000, loss=None, classes=None):
    random = np.random.default_rng(0)
    data = training_set(X, targets_of(y), weight, classes=classes)
    loss = loss(data) if loss else SquaredError(data, clamp=True)
    words = Vocabulary("robust", True, True, True)
    problem = pose(data, Limits(max_rules=max_rules), words, random, targets=loss.targets)
    family = Additive(problem, 256, loss, Fitting())
    chain = Chain(family, family.all_rows, random)
    chain.set_out(blank(problem.space), Course(2.5 * max_rules, 1, 0.7, 1.0, 0.1, 1e-5))
    chain.advance(moves, 0.0, 1.0)  # in one slice, since each begins with a fresh solve
    return family, chain.elite


@pytest.mark.parametrize(
    ("make", "n_rows", "max_rules"),
    [(table, 150, 30), (table, 700, 40), (collinear, 400, 30), (nearly_noiseless, 400, 12)],
)
def test_after_many_moves_errors_and_effects_are_those_of_a_fresh_solve(make, n_rows, max_rules):
    X, y = make(n_rows)
    weight = np.random.default_rng(0).uniform(0.5, 2, n_rows)
    family, elite = annealed(X, y, weight, max_rules)
    found = list(zip(elite.chromosomes(), elite.archive.members["error"], strict=True))
    assert len(found) > 5
    for chromosome, tracked in found[:: -len(found) // 5]:
        system = family.system(chromosome)
        error = np.average((naive.predict(system, X) - y) ** 2, weights=weight) / 2
        assert family.problem.half_mse(tracked) == pytest.approx(
            error, rel=0.05 if error < 1e-7 else 1e-3
        )
        design = (
            np.column_stack([np.ones(n_rows), naive.effects(system, X)]) * np.sqrt(weight)[:, None]
        )
        solution = np.linalg.lstsq(design, y * np.sqrt(weight))[0]
        least = np.sum((design @ solution - y * np.sqrt(weight)) ** 2) / weight.sum() / 2
        assert least * 0.999 <= error <= least * 1.03  # the ridge costs a little


def counts(random, y):
    def deviance(sums, labels):
        return 2 * (np.exp(sums[0]) - labels * sums[0] - labels + special.xlogy(labels, labels))

    return random.poisson(np.exp(y / 3)), {"loss": Poisson}, deviance


def wild(random, y):
    y = y + np.where(random.random(len(y)) < 0.05, 0.6, 0)
    reach = 1.5 * np.quantile(abs(y - (guess := y + random.normal(0, 0.1, len(y)))), 0.9)
    settings = {"loss": lambda data: Huber(data, False, guess.to_numpy())}
    return y, settings, lambda sums, labels: 2 * special.huber(reach, labels - sums[0])


def classes(count):
    def make(random, y):
        def deviance(sums, labels):
            sums = np.vstack([0 * sums, sums]) if count == 2 else sums
            return -2 * special.log_softmax(sums, axis=0)[labels, range(len(labels))]

        codes = pd.qcut(y + random.normal(size=len(y)), count, labels=False)
        return codes, {"loss": LogLoss, "classes": np.arange(count)}, deviance

    return make


@pytest.mark.parametrize("make", [counts, wild, classes(2), classes(4), classes(9)])
def test_under_other_losses_errors_and_effects_are_those_of_a_general_minimiser(make):
    (X, y), random = table(500), np.random.default_rng(0)
    y, settings, deviance = make(random, y)
    y, weight = np.asarray(y), random.dirichlet(np.full(len(y), 9))
    family, elite = annealed(X, y, weight, 8, 20_000, **settings)
    n_sums, scale = family.problem.space.n_targets, family.problem.axes[-1].unit
    found = list(zip(elite.chromosomes(), elite.archive.members["error"], strict=True))
    assert len(found) > 5
    for chromosome, tracked in found[2::3]:
        system = family.system(chromosome)
        parts, output = naive.effects(system, X), system.output
        bases = np.ravel(output.bases[-n_sums:] if output.labels else output.base)
        link = np.ones((1, system.n_rules))
        if n_sums > 1:
            link = np.eye(n_sums)[:, [int(rule.conclusion.label) for rule in system.rules]]

        def error(numbers, link=link, parts=parts):
            sums = numbers[:n_sums, None] + (link * numbers[n_sums:]) @ parts.T
            return weight @ deviance(sums, y)

        own = error(start := np.append(bases, np.ones(system.n_rules)))
        assert tracked * scale ** (2 if make is wild else 1) == pytest.approx(own, rel=5e-3)
        assert own <= 1.03 * optimize.minimize(error, start).fun  # the ridge costs a little


@kernel
def is_whole_step(scene, fit):
    return solving.renew_target(scene, fit)


def test_a_step_at_the_optimum_of_a_close_fit_is_not_halved_for_rounding_errors():
    X, y = nearly_noiseless(2000)
    family, elite = annealed(X, np.exp(y / 10), None, 8, 5_000, Poisson)
    chain = Chain(family, family.all_rows, np.random.default_rng(0))
    for chromosome in elite.chromosomes():
        chain.enter([chromosome])
        assert all(is_whole_step(chain._scene, chain._totals) for _ in range(5))


def test_it_finds_a_noiseless_pattern():
    X, y = nearly_noiseless(400)
    family, elite = annealed(X, y, None, 12)
    assert family.system(elite.within(5)).predict(X) == pytest.approx(y, abs=2e-3)


@kernel
def exchange(held, column, size, ridge):
    equations.exclude(held, column, size)
    equations.rename(held.gram, size, column, size)
    equations.include(held, column, size, ridge)


@kernel
def invert(held, size, ridge):
    equations.invert(held, 1, size, ridge)


@pytest.mark.parametrize("size", [2, 31, 45])
def test_the_inverse_follows_as_columns_are_exchanged(size):
    random, held = np.random.default_rng(0), equations.empty_equations(size + 1)
    columns = random.normal(size=(size + 1, 100))
    held.gram[:, : size + 1] = columns @ columns.T
    invert(held, size, 0.5)
    for column in random.integers(1, size, 500):
        columns[size] = (
            random.normal(size=100) + 3 * columns[column - 1] / columns[column - 1].std()
        )
        held.gram[size, : size + 1] = columns @ columns[size]
        exchange(held, column, size, 0.5)
        columns[column] = columns[size]
    expected = np.linalg.inv(
        columns[:size] @ columns[:size].T + np.diag([0.005] + [0.5] * (size - 1))
    )
    assert held.inverse[:size, :size] == pytest.approx(expected, abs=1e-9)


def test_nudges_move_a_word_onto_the_true_bend():
    X = pd.DataFrame({"x": np.linspace(0, 100, 500)})
    family, elite = annealed(X, np.maximum(X["x"] - 81.5, 0), None, 1, 5_000)
    bend = family.system(elite.within(1)).inputs[0].set_of("high").core
    assert bend == pytest.approx(81.5, abs=1)  # it starts at 75
