"""What holds for both families that anneal."""

import numpy as np
import pandas as pd
import pytest

import evofuzzy as ef
from evofuzzy.fuzzy.hedge import NAMES
from evofuzzy.hedge import committee, plan
from evofuzzy.hedge.chain import Chain
from tests.samples import table


@pytest.fixture(params=[ef.AdditiveRegressor, ef.HedgeRegressor])
def model(request):
    moves = 60_000 if request.param is ef.AdditiveRegressor else 200_000
    return request.param(max_evaluations=moves, random_state=0)


def test_the_default_front_is_dense_and_has_no_idle_rule(model):
    X, y = table(400)
    sizes = model.set_params(max_evaluations=None).fit(X, y).front_.to_frame()
    assert sizes["complexity"].iloc[0] == 1
    assert sizes["rules"].max() >= 25
    assert sizes["complexity"][:8].diff().max() <= 2
    assert len(sizes) >= 20
    for system in model.front_:
        assert len({(rule.conditions, rule.slopes) for rule in system.rules}) == system.n_rules
        assert system.firing(X).any(axis=0).all()
    assert "month is aug" in str(model.system_)
    assert model.score(*table(seed=1)) > 0.99


@pytest.mark.parametrize("moves", [1, 77, 5_003])
def test_any_budget_is_exact_and_gives_held_out_errors(model, moves):
    model.set_params(max_evaluations=moves).fit(*table())
    assert model.history_["evaluations"].iloc[-1] == moves
    assert model.front_.to_frame()["held_out_half_mse"].notna().all()


def test_limits_hold(model):
    model.set_params(min_rules=2, max_rules=5, max_conditions=2, max_word_length=1).fit(*table())
    rules = [rule for system in model.front_ for rule in system.rules]
    assert {system.n_rules for system in model.front_} == {2, 3, 4, 5}
    assert max(len(rule.conditions) + len(rule.slopes) for rule in rules) <= 2
    said = {c.word for rule in rules for c in rule.conditions if c.variable != "month"}
    assert said <= set(NAMES[::4])


def test_threads_do_not_change_the_result(model):
    assert model.fit(*table()).front_ == model.set_params(n_jobs=3).fit(*table()).front_


def test_no_chain_of_dependent_work_is_over_a_twelfth_of_the_moves(model, monkeypatch):
    stages, spend = [], plan.Budget.spend
    monkeypatch.setattr(
        plan.Budget, "spend", lambda self, runs: (stages.append(runs), spend(self, runs))
    )
    model.fit(*table())
    assert sum(share for runs in stages for _, share in runs) == pytest.approx(1)
    assert sum(max(share for _, share in runs) for runs in stages) < 1 / 12


def test_a_time_budget_alone(model):
    assert model.set_params(max_evaluations=None, max_time=0.5).fit(*table()).score(*table()) > 0.8


@pytest.mark.parametrize("calls", [40, 90])
def test_ctrl_c_keeps_the_front_found_so_far(model, monkeypatch, calls):
    advance, left = Chain.advance, iter(range(calls, -1000, -1))

    def interrupted(self, evaluations, start, stop):
        if evaluations and next(left) == 0:
            raise KeyboardInterrupt
        advance(self, evaluations, start, stop)

    monkeypatch.setattr(Chain, "advance", interrupted)
    with pytest.raises(KeyboardInterrupt):
        model.set_params(max_evaluations=None).fit(*table())
    assert model.score(*table()) > 0.8


def test_a_warm_start_keeps_the_last_front_and_its_evidence(model):
    before = model.set_params(warm_start=True).fit(*table()).front_
    after = model.set_params(max_evaluations=16).fit(*table()).front_
    assert after.training.errors[-1] <= before.training.errors[-1] * 1.02
    assert model.score(*table(seed=1)) > 0.95


def test_the_held_out_error_is_about_that_on_new_rows(model):
    front = model.fit(*table(400, seed=2, noise=1)).front_
    actual = front.errors(*table(5000, seed=1, noise=1))[front.selected_index]
    assert front.training.held_out_errors[front.selected_index] == pytest.approx(actual, rel=0.25)
    assert front.training.errors[-1] < 0.9 * actual < front.training.held_out_errors[-1]


def test_the_committee_keeps_large_models_from_bending_to_noise(model, monkeypatch):
    def error():
        fronts = (model.fit(*table(150, seed, noise=1)).front_ for seed in (1, 2, 3))
        return np.mean([front.errors(*table(3000, noise=0))[-1] for front in fronts])

    steadied = error()
    monkeypatch.setattr(plan, "lessons", lambda family, draw, *_: draw)
    assert steadied < 0.7 * error()


def test_probes_lie_between_the_rows_and_have_the_committees_labels(model, monkeypatch):
    drawn = []
    monkeypatch.setattr(
        plan,
        "lessons",
        lambda *given: drawn.append((given[0], draw := committee.lessons(*given))) or draw,
    )
    model.fit(*table(400))
    ((family, draw),) = drawn
    probes = draw.take(np.flatnonzero(np.isnan(draw.actual)))
    axes = zip(family.problem.axes, probes.columns, strict=True)
    speed, load, month, _, label = (cells * axis.unit + axis.origin for axis, cells in axes)
    assert probes.weight.sum() / draw.weight.sum() == pytest.approx(0.15, abs=0.03)
    assert set(month) == {0, 1, 2}
    assert np.isin(speed.round(3), table(400)[0]["speed"].round(3)).mean() < 0.2
    assert np.std(label - (speed / 20 + np.tanh(load + 5) + 3 * (month == 0))) < 0.25


def test_words_mean_what_people_think(model):
    random = np.random.default_rng(0)
    z = random.normal(size=(4, 500))
    X = pd.DataFrame(
        {
            "skewed": np.exp(3 * z[0]),
            "wild": np.append(z[1, 1:], 1e9),
            "tied": np.maximum(z[2] + 0.2, 0),
            "bell": z[3],
        }
    )
    y = pd.Series(
        np.exp((np.sin(2 * z[0]) + np.abs(z[2] - 1) + (z[3] > 1) + X["wild"].clip(-1, 1)) / 2),
        name="y",
    )
    frame, seen = X.assign(y=y), set()
    for variable, _ in (each for system in model.fit(X, y).front_ for each in system.worded()):
        cells, cores = frame[variable.name], [each.core for each in variable.sets]
        assert cells.quantile(0.295) - 1e-6 <= cores[NAMES.index("medium")] <= cells.quantile(0.705)
        assert cores[NAMES.index("low")] < cells.median() < cores[NAMES.index("high")]
        seen.add(variable.name)
    assert seen >= set(X)


def test_a_set_reaches_the_next_words_of_its_own_length_or_shorter(model):
    systems = model.fit(*table()).front_
    sets = systems[-1].base.variable("load").sets
    cores = [each.core for each in sets]
    for rank, reach in {1: 1, 2: 2, 4: 4, 6: 2, 8: 4, 11: 1, 12: 4}.items():
        assert (sets[rank].left, sets[rank].right) == (cores[rank - reach], cores[rank + reach])
    said = {c.relation for system in systems for rule in system.rules for c in rule.conditions}
    assert said == {"is", "at least", "at most"}


def test_on_large_data_errors_count_all_rows(model):
    X, y = table(70_000)
    front = model.set_params(max_evaluations=10_000).fit(X, y).front_
    assert front.training.errors[-1] == pytest.approx(np.mean((front[-1].predict(X) - y) ** 2) / 2)
    assert model.score(X, y) > 0.9


def test_weights_decide_between_rows_that_disagree(model):
    X = np.tile(np.linspace(0, 1, 50), 2)[:, None]
    y = np.concatenate([X[:50, 0], -X[:50, 0]])
    model.fit(X, y, sample_weight=np.repeat([9, 1], 50)).select()
    assert model.predict([[0.9]]) == pytest.approx(0.72, abs=0.07)


def test_one_wild_target_does_not_hide_the_pattern(model):
    X = np.random.default_rng(0).random((1000, 2))
    clean = 3 * X[:, 0] + np.sin(5 * X[:, 1])
    model.fit(X, np.where(np.arange(1000) == 3, 100, clean))
    assert model.score(X, clean) > 0.5


def test_exclusive_or(model):
    X = np.random.default_rng(0).integers(2, size=(4000, 2))
    assert model.fit(X, y := 1.0 * (X[:, 0] ^ X[:, 1])).score(X, y) > 0.99
