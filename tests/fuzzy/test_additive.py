from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import evofuzzy as ef
from evofuzzy.forecast.series import Recipe
from evofuzzy.fuzzy.outputs import AdditiveOutput
from evofuzzy.fuzzy.rules import Line, Rule, Slope
from evofuzzy.fuzzy.variables import Numeric
from tests import naive
from tests.samples import concrete, random_system, rule, table

ROW = {"Cement": 373, "Age": 21, "kind": "b"}


def test_a_worked_example():
    assert concrete().predict(ROW) == pytest.approx(35.8 + 11.3 + 12.3 / 2 - 20 - 0.73 / 2)
    assert concrete(ceiling=30.0).predict(ROW) == 30
    assert concrete(floor=40.0).predict(ROW) == 40
    assert replace(concrete(), rules=()).predict(ROW) == 35.8
    assert concrete().complexity == 6


def test_the_text():
    assert concrete(ceiling=83.0).lines() == [
        "strength starts from 35.8",
        "strength rises by 0.113 for each unit of Cement, counted from 273",
        "IF Age is at least medium (begins at 14, fully from 28) AND kind is b "
        "THEN strength rises by 12.3",
        "IF Age is at most medium (fully up to 28, ends at 56) THEN strength falls by 20",
        "IF Age is medium (begins at 14, fully at 28, ends at 56) "
        "THEN strength falls by 0.01 for each unit of Cement, counted from 300",
        "strength is never below 0",
        "strength is never above 83",
    ]
    assert concrete().lines(1)[2:] == ["… and 3 more", "strength is never below 0"]
    assert "add each rule's effect times how far its IF holds" in str(concrete())


@pytest.mark.parametrize("seed", [0, 1, 2, 4, 5, 6])
def test_a_reader_can_work_out_a_prediction_from_the_lines(seed):
    system, (X, _) = random_system(seed, "additive"), table(50, seed)
    by_hand = [naive.predict_from_text(system.lines(), row) for row in X.to_dict("records")]
    assert by_hand == pytest.approx(system.predict(X), abs=0.02)


def test_a_slope_far_from_zero_keeps_its_digits():
    start, slope = 1.7e9 + 0.123, Slope("time", 1 / 3e7, origin=1.7e9 + 1234.5)
    time, y = Numeric("time", start, start + 3000, start), Numeric("y", 5, 5.0001, 5)
    system = ef.RuleSystem((time,), (Rule((), Line(0.0, (slope,))),), AdditiveOutput(y, 5.00004321))
    by_hand = naive.predict_from_text(system.lines(), {"time": time.high})
    assert by_hand == pytest.approx(system.predict([time.high])[0], abs=2e-7)


@pytest.mark.parametrize("limits", [(None, None), (20.0, 40.0)])
def test_one_row_of_plain_numbers_takes_the_short_cut(limits):
    system = concrete(*limits)
    system = replace(system, inputs=system.inputs[:2], rules=system.rules[:1] + system.rules[2:])
    for row in [100.0, 21.0], [540.0, 99.0], [np.nan, 40.0], [400.0, np.nan]:
        expected = naive.predict_row(system, dict(zip(["Cement", "Age"], row, strict=True)))
        assert system._predictors.for_one_row(False)(np.array(row)) == pytest.approx(expected)
    with pytest.raises(ef.InputError, match="'Cement', row 0"):
        system.predict([np.inf, 1.0])


def test_an_explanation_lists_the_base_the_effects_and_a_limit_that_acts():
    explanation = concrete(ceiling=30.0).explain(ROW)
    adds = [vote.contribution for vote in explanation.votes]
    assert adds == pytest.approx([35.8, -20, 11.3, 6.15, -0.365, -2.885])
    assert explanation.votes[-1].rule == "strength is never above 30"
    assert not explanation.notes
    assert "share" not in str(explanation)
    assert not replace(concrete(), rules=()).explain(ROW).notes


def test_an_explanation_says_when_a_slope_that_fires_extrapolates():
    only_if_young = replace(concrete(), rules=concrete().rules[3:])
    assert "Cement is extrapolated" in str(only_if_young.explain(ROW | {"Cement": 900}))
    assert "extrapolated" not in str(only_if_young.explain(ROW | {"Cement": 900, "Age": 99}))


def test_an_effect_is_set_beside_what_its_rows_call_for():
    random, truth = np.random.default_rng(0), concrete(floor=None)
    X = pd.DataFrame({"Cement": random.uniform(100, 540, 200), "Age": random.uniform(1, 70, 200)})
    X["kind"] = random.choice(["a", "b"], 200)
    y = naive.predict(truth, X)
    assert ef.readability(truth, X, y)["conclusion_gap"] == pytest.approx(0, abs=1e-12)
    rules = list(truth.rules)
    rules[1] = replace(rules[1], conclusion=Line(2.0))
    found = ef.rule_table(wrong := replace(truth, rules=tuple(rules)), X, y)
    assert found.loc[1, ["concludes", "rows_call_for"]].tolist() == pytest.approx([2, 12.3])
    assert found.loc[0, "concludes"] == pytest.approx(0.113 * (X["Cement"].mean() - 273))
    assert ef.readability(wrong, X, y)["conclusion_gap"] > 10.3 / 4 / y.std()


def test_a_forecaster_runs_and_keeps_it(tmp_path):
    recipe = Recipe("level", lags=1)
    (lag,) = recipe.terms
    halving = rule(Line(0.0, (Slope(lag, 0.5, origin=10.0),)))
    output = AdditiveOutput(Numeric("level", 0, 50, 10), 10.0, 13.0)
    system = ef.RuleSystem((Numeric(lag, 0, 50, 10),), (halving,), output)
    ef.Forecaster(recipe, system).save(tmp_path / "forecaster.json")
    loaded = ef.Forecaster.load(tmp_path / "forecaster.json")
    assert loaded.forecast(pd.DataFrame({"level": [0, 26.0]}), 3).tolist() == [18, 14, 13]


def test_limits_must_be_in_order():
    with pytest.raises(ef.InputError, match="above the ceiling"):
        concrete(5.0, 4.0)
