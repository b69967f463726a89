"""The search's kernels against the float64 twin, and the validity of what operators make."""

import numpy as np
import pandas as pd
import pytest

import evofuzzy as ef
from evofuzzy.evolution.budget import Budget
from evofuzzy.fuzzy.rules import Condition
from evofuzzy.hedge.annealing import Course
from evofuzzy.hedge.chain import Chain
from evofuzzy.hedge.problem import premises_of
from evofuzzy.mamdani.memetic.family import Memetic
from evofuzzy.mamdani.pymoo import HedgeCrossover, HedgeMutation, HedgeProblem, HedgeSampling
from evofuzzy.mamdani.variation import Rates
from tests import naive
from tests.samples import table


def hedges(n_rows, rates=Rates(), **settings):  # noqa: B008
    X, y = table(n_rows)
    weight = np.random.default_rng(0).uniform(0.5, 2, n_rows)
    problem = ef.HedgeRegressor(random_state=0, **settings).problem(X, y, weight)

    def error(system):
        return np.average((naive.predict(system, X) - y) ** 2, weights=weight) / 2

    return HedgeProblem(problem, search=ef.PAES(**rates._asdict())), error


def sample(problem, size, seed=0):
    return HedgeSampling()._do(problem, size, random_state=np.random.default_rng(seed))


def assert_valid(chromosome, space):
    partitions, rules = chromosome.partitions, chromosome.rules[: chromosome.n_rules[0]]
    assert space.min_rules <= len(rules) <= space.max_rules
    for (theta, alpha, k, _, cores), knots in zip(partitions.tolist(), space.knots, strict=True):
        assert 0.1999 < min(theta, alpha) <= max(theta, alpha) < 0.8001
        assert 1 <= k <= space.max_k
        expected = np.interp(
            naive.word_values(theta, alpha, 4), np.linspace(0, 1, len(knots)), knots
        )
        assert cores == pytest.approx(expected, abs=1e-5)
    premises = set()
    for length, output, variables, words, relations, _ in rules.tolist():
        premise = tuple(zip(variables[:length], words, strict=False))
        premises.add((premise, *relations[:length]))
        assert 1 <= length <= space.max_conditions
        assert list(variables[:length]) == sorted(set(variables[:length]))
        for variable, word in [*premise, (-1, output)]:
            assert word in (
                range(space.n_levels[variable]) or range(0, 33, 16 >> partitions["k"][variable])
            )
    assert len(premises) == len(rules)


@pytest.mark.parametrize("n_rows", [17, 64, 700, 4200])
@pytest.mark.parametrize(
    "settings", [{"search": "paes"}, {}, {"layered": False, "max_word_length": 4}]
)
def test_the_evaluator_matches_its_twin(n_rows, settings):
    problem, error = hedges(n_rows, else_weight=1e-2, **settings)
    genomes = sample(problem, 2 if n_rows > 1000 else 8)
    expected = [(error(system), system.complexity) for system in problem.systems(genomes)]
    assert problem.objectives(genomes) == pytest.approx(np.array(expected), rel=1e-4)


@pytest.mark.parametrize(
    "limits", [{}, {"min_rules": 3, "max_rules": 4, "max_conditions": 1, "max_word_length": 2}]
)
def test_operators_keep_chromosomes_valid(limits):
    problem, _ = hedges(80, Rates(*[0.7] * 6), **limits)
    genomes, random = sample(problem, 12), np.random.default_rng(1)
    for _ in range(25):
        pairs = random.permutation(genomes).reshape(2, 6, -1)
        crossed = HedgeCrossover()._do(problem, pairs, random_state=random).reshape(12, -1)
        genomes = HedgeMutation()._do(problem, crossed, random_state=random)
        for chromosome in problem.chromosomes(genomes):
            assert_valid(chromosome, problem.problem.space)


def test_crossover_swaps_the_tails_of_each_part():
    problem, _ = hedges(80, Rates(1, 1, 1, 0, 0, 0), min_rules=2)
    for seed in range(20):
        parents = sample(problem, 2, seed)
        children = HedgeCrossover()._do(
            problem, parents[:, None], random_state=np.random.default_rng(seed)
        )
        for genes in (
            lambda c: (
                np.column_stack([c.partitions["theta"], c.partitions["alpha"]]).ravel().tolist()
            ),
            lambda c: c.partitions["k"].tolist(),
            lambda c: list(zip(c.rules["output"].tolist(), premises_of(c), strict=False)),
        ):
            (a, b), (c, d) = (
                map(genes, map(problem.unpack(pair)[0].copy_of, range(2)))
                for pair in (parents, children)
            )
            assert any(
                (c, d) == (a[:cut] + b[cut:], b[:cut] + a[cut:]) for cut in range(1, len(a) + 1)
            )


def test_a_new_rule_states_a_training_row_in_its_best_words():
    problem, _ = hedges(30)
    X, y = table(30)
    for system in problem.systems(sample(problem, 5)):
        variables = {each.name: each for each in (*system.inputs, system.output.variable)}
        for rule in system.rules:
            said = [*((c.variable, c.word) for c in rule.conditions), ("wear", rule.conclusion)]
            assert any(
                all(
                    naive.membership(variables[name], Condition(name, word), row[name]) >= 0.4999
                    for name, word in said
                )
                for row in X.assign(wear=y).to_dict("records")
            )


@pytest.mark.parametrize("n_rows", [90, 4200])
@pytest.mark.parametrize("layered", [True, False])
def test_incremental_moves_keep_the_true_error_and_a_valid_model(n_rows, layered, monkeypatch):
    monkeypatch.setattr("evofuzzy.hedge.chain.PLAINNESS", 0)  # so that the archive holds errors
    problem, error = hedges(n_rows, max_rules=8, min_rules=2, layered=layered)
    posed, (start,) = problem.problem, problem.chromosomes(sample(problem, 1))
    chain = Chain(Memetic(posed, 64), posed.sample, np.random.default_rng(0))
    chain.set_out(start, Course(16, 2, 0.5, 1, 0.1, 1e-3))
    Budget(30_000).spend([(chain, 1.0)])
    found = list(zip(chain.elite.chromosomes(), chain.elite.archive.members["error"], strict=True))
    assert len(found) > 5
    for chromosome, tracked in found[:: 1 if n_rows < 1000 else 4]:
        assert_valid(chromosome, posed.space)
        assert posed.half_mse(tracked) == pytest.approx(error(posed.system(chromosome)), rel=1e-3)


def test_a_search_takes_copies_of_a_row_as_its_weight():
    X, y = table(20)
    problem = ef.HedgeRegressor().problem(pd.concat([X, X[:5]]), pd.concat([y, y[:5]]))
    assert sorted(problem.draw.weight * 25) == pytest.approx([1] * 15 + [2] * 5)
