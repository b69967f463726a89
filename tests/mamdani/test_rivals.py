import numpy as np
import pandas as pd
import pytest

import evofuzzy as ef
from evofuzzy.evolution.budget import Budget
from evofuzzy.mamdani.rivals import VirtualPaes
from tests import naive
from tests.samples import table


@pytest.mark.parametrize("counts_warp", [False, True])
def test_the_archive_holds_the_objectives_of_their_definitions(counts_warp):
    X, y = table(120)
    X = X.drop(columns="month")
    problem = ef.HedgeRegressor(search="paes", else_weight=0.01, random_state=0).problem(X, y)
    problem = type(problem)(**{**vars(problem), "space": problem.space._replace(max_k=6)})
    search = VirtualPaes(problem, 16, counts_warp, np.random.default_rng(0))
    search.run(Budget(3000))
    even = np.linspace(0, 1, 7)
    for chromosome, (cost, error, _) in zip(
        search.chromosomes(), search._state.elite.archive.members, strict=True
    ):
        system = search.system(chromosome)
        warps = dict(zip([*X, "wear"], chromosome.partitions, strict=True))
        for variable, _ in system.worded():
            k, shift = warps[variable.name].item()
            assert np.abs(shift).max() < 0.5
            shares = np.interp(np.linspace(0, 1, k + 1), even, even + shift[:7] / 6)
            cores = variable.low + shares * (variable.high - variable.low)
            assert [each.core for each in variable.sets] == pytest.approx(cores, rel=1e-5)
        used = [condition.variable for rule in system.rules for condition in rule.conditions]
        warped = sum(2 * np.abs(warps[name]["shift"][1:6]).mean() for name in used)
        assert cost == pytest.approx(len(used) + counts_warp * warped, rel=1e-5)
        assert problem.half_mse(error) == pytest.approx(
            np.mean((naive.predict(system, X) - y) ** 2) / 2, rel=1e-3
        )


def test_the_front_keeps_the_interpretability_index(tmp_path):
    model = ef.MPAESRegressor(objective="interpretability", max_evaluations=3000, random_state=0)
    ef.save(model.fit(*table()), tmp_path / "model.json")
    frame = ef.load(tmp_path / "model.json").to_frame().sort_values("interpretability")
    assert frame["train_half_mse"].is_monotonic_decreasing
    assert (frame["interpretability"] / frame["complexity"]).between(1, 2).all()
    assert (frame["interpretability"] > frame["complexity"]).any()


def test_no_variable_has_more_sets_than_max_terms():
    model = ef.MPAESRegressor(max_terms=3, max_evaluations=2000, random_state=0).fit(*table())
    assert {len(v.sets) for system in model.front_ for v, _ in system.worded()} <= {2, 3}


def test_wang_mendel_keeps_the_strongest_rule_of_each_cell():
    X = pd.DataFrame({"a": [0, 1, 4.9, 10], "b": [0, 1, 10, 10]})
    system = ef.WangMendelRegressor(n_terms=3).fit(X, [0, 10, 5.5, 9]).system_
    assert {(*(c.word for c in rule.conditions), rule.conclusion) for rule in system.rules} == {
        ("low", "low", "low"),
        ("medium", "high", "medium"),
        ("high", "high", "high"),
    }
