import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evofuzzy as ef
from evofuzzy import Front, InputError, RuleSystem
from evofuzzy.fuzzy.front import Training
from evofuzzy.fuzzy.outputs import LinearOutput
from evofuzzy.fuzzy.rules import RELATIONS, Condition, Line, Rule, Slope
from evofuzzy.fuzzy.sets import Gaussian
from evofuzzy.fuzzy.variables import Numeric
from tests import naive
from tests.samples import KINDS, boiler, random_system, rule, same, table


@given(st.integers(0, 10_000), st.sampled_from([1, 17, 64, 65, 130]), st.sampled_from(KINDS))
def test_inference_matches_its_twin(seed, n_rows, kind):
    system, (X, _) = random_system(seed, kind), table(n_rows, seed)
    X.loc[::5, "load"], X.loc[1::7, "month"], X.loc[2::9, "month"] = np.nan, None, "unseen"
    assert same(system.predict(X), naive.predict(system, X))
    expected = [naive.firing(system, row) for row in X.to_dict("records")]
    assert system.firing(X) == pytest.approx(np.array(expected), abs=1e-12)


def test_a_worked_example():
    assert boiler().predict({"outside": 5, "day": "rest"}) == pytest.approx(
        (0.25 * 80 + 0.75 * 20 + 0.5) / 1.01
    )


def test_a_row_on_the_edge_of_every_set_gets_exactly_the_else_value():
    rows = pd.DataFrame({"outside": [10, 30, -10], "day": ["work", "rest", "work"]})
    assert boiler().predict(rows)[:2].tolist() == [50, 50]
    assert boiler().coverage(rows) == pytest.approx(1 / 3)


def test_end_sets_saturate():
    far, edge = boiler().predict({"outside": [-1e300, -10], "day": ["work", "work"]})
    assert far == edge


def test_rules_that_share_a_conclusion_both_count_in_either_order():
    rules = rule("high", outside="low"), rule("high", day="rest"), rule("low", outside="medium")
    for order in rules, rules[::-1]:
        predicted = replace(boiler(), rules=order).predict({"outside": 0, "day": "rest"})
        assert predicted == pytest.approx((1.5 * 80 + 0.5 * 20 + 0.5) / 2.01)


def test_one_row_in_any_form_matches_the_batch():
    system, (X, _) = random_system(1), table(70)
    row, expected = X.iloc[66], system.predict(X)[66]
    for form in row, row.to_dict(), row.tolist(), X.iloc[[66]], X.to_numpy()[66]:
        assert system.predict(form).tolist() == [expected]


def test_one_row_of_plain_numbers_matches_the_batch():
    X, y = table()
    X = X.drop(columns="month").assign(load=X["load"].mask(X.index % 5 == 0))
    system = ef.WangMendelRegressor(n_terms=3).fit(X, y).system_
    for (_, row), expected in zip(X[:20].iterrows(), system.predict(X), strict=False):
        for form in row.to_dict(), row.tolist(), row.to_numpy(), row.to_numpy()[None]:
            assert system.predict(form) == pytest.approx([expected], rel=1e-14)
    with pytest.raises(InputError, match="'load', row 0"):
        system.predict([1.0, np.inf, 0.5])


def test_columns_are_matched_by_name():
    system, (X, _) = random_system(2), table()
    assert (system.predict(X.iloc[:, ::-1].assign(extra="x")) == system.predict(X)).all()
    with pytest.raises(InputError, match="no column 'speed'"):
        system.predict(X.drop(columns="speed"))
    with pytest.raises(InputError, match="3 columns, and the model has 4"):
        system.predict(X.to_numpy()[:, :3])


@pytest.mark.parametrize("cell", [np.inf, "fast"])
def test_a_bad_cell_is_named(cell):
    rows = pd.DataFrame({"outside": [1, 2, cell], "day": "work"})
    with pytest.raises(InputError, match=f"'outside', row 2: '{cell}'"):
        boiler().predict(rows)


def test_infinity_in_an_array_is_named():
    system = replace(boiler(), rules=boiler().rules[:1])
    with pytest.raises(InputError, match="'outside', row 1"):
        system.predict(np.array([[0, 0, 0], [np.inf, 0, 0]]))


def test_working_memory_does_not_grow_with_rules():
    system, rows = replace(boiler(), rules=boiler().rules[:1] * 200), np.zeros((100_000, 3))
    system.predict(rows[:1])
    tracemalloc.start()
    system.predict(rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * 8 * len(rows)


def test_the_text_hides_nothing():
    assert str(boiler()).splitlines() == [
        "IF outside is low (≈ -10) THEN power is high (≈ 80)",
        "IF outside is medium (≈ 10) AND day is rest THEN power is low (≈ 20)",
        "ELSE power is 50 WITH weight 0.01",
        "",
        "Vocabulary",
        "  AND is the product",
        "  outside (if missing: 8)",
        "    low: 1 up to -10, 0 at 10",
        "    medium: 0 at -10, 1 at 10, 0 at 30",
        "  day (if missing: work)",
        "  power",
        "    low: 20",
        "    high: 80",
    ]


@given(st.integers(0, 1000), st.sampled_from(["additive", "words", "linear", "terms"]))
def test_an_explanation_adds_up_to_the_prediction(seed, kind):
    system, (X, _) = random_system(seed, kind), table(1, seed)
    sums = system.explain(X).to_frame().groupby("target", sort=False).sum()
    assert sums["share"].to_numpy() == pytest.approx(int(kind != "additive"))
    assert sums["contribution"].tolist() == pytest.approx(naive.predict(system, X).ravel())


def test_a_class_is_explained_by_the_winning_rule_and_its_rival():
    system, (X, _) = random_system(0, "classes"), table(1)
    degrees = naive.class_degrees(system, X.iloc[0])
    votes = system.explain(X).votes
    assert [vote.firing for vote in votes] == pytest.approx(sorted(degrees)[:0:-1])
    assert votes[0].target == system.predict(X)[0]


def test_a_row_far_from_every_gaussian_follows_the_nearest_rule():
    x = Numeric("x", 0, 1, 0.5, (Gaussian("low", 0, 0.1), Gaussian("high", 1, 0.1)))
    rules = rule(Line(1.0), x="low"), rule(Line(0.0, (Slope("x", 2.0),)), x="high")
    system = RuleSystem((x,), rules, LinearOutput(Numeric("y", 0, 2, 1), 1.0))
    assert system.predict([[-1e3], [1e3]]).tolist() == [1, 2e3]


def test_the_rule_table_and_readability():
    system = replace(boiler(), rules=(*boiler().rules, rule("high", outside="low", day="rest")))
    X = pd.DataFrame({"outside": [-10, 0, 30, 10], "day": ["work", "rest", "work", "rest"]})
    rules = ef.rule_table(system, X, [90, 60, 0, 30])
    assert rules[["rows", "support", "mean_target"]].to_numpy() == pytest.approx(
        np.array([[2, 1.5 / 4, 80], [2, 1.5 / 4, 40], [1, 0.5 / 4, 60]])
    )
    expected = [2, 5 / 3, 0.75, 5 / 4, 1, 5 / 25]
    assert list(ef.readability(system, X).values()) == pytest.approx(expected, abs=1e-3)


def test_a_notebook_shows_names_as_text():
    system = replace(
        boiler(),
        output=replace(boiler().output, variable=replace(boiler().output.variable, name="<b>")),
    )
    assert "<b>" not in system._repr_html_()
    assert "&lt;b&gt; is high" in system._repr_html_()


def test_an_explanation_flags_what_is_unusual():
    text = str(boiler().explain({"outside": 99, "day": None}))
    for note in "outside the training range, -10 to 30", "filled in with work", "only the ELSE":
        assert note in text


def test_a_rule_must_use_known_words():
    with pytest.raises(InputError, match="no word 'warm'; it has: low, medium, high"):
        replace(boiler(), rules=(rule("high", outside="warm"),))


def test_choosing_from_a_front():
    systems = tuple(replace(boiler(), rules=boiler().rules[:count]) for count in range(3))
    front = Front(systems, 1, Training((9.0, 4.0, 2.0), 9.0))
    assert front.to_frame().to_dict("list") == {
        "complexity": [0, 1, 3],
        "rules": [0, 1, 2],
        "train_half_mse": [9, 4, 2],
        "selected": [False, True, False],
    }
    assert front.select().selected is front.select(-1).selected is systems[2]
    assert front.select(max_complexity=2).selected is systems[1]
    with pytest.raises(InputError, match="no model 3"):
        front.select(3)


def test_one_word_under_three_relations():
    rules = tuple(Rule((Condition("outside", "medium", each),), "high") for each in RELATIONS)
    system = replace(boiler(), rules=rules)
    found = system.firing({"outside": [-20, 0, 10, 20, 40], "day": ["work"] * 5}).T
    expected = [[0, 0.5, 1, 0.5, 0], [0, 0.5, 1, 1, 1], [1, 1, 1, 0.5, 0]]
    assert found == pytest.approx(np.array(expected))
    assert system.rule_texts()[1].startswith("IF outside is at least medium (≈ 10) THEN")
    assert "    at most medium: 1 up to 10, 0 at 30\n" in str(system)


@pytest.mark.parametrize("kind", KINDS)
def test_a_level_has_no_order(kind):
    system = random_system(0, kind)
    ordered = replace(system.rules[0], conditions=(Condition("month", "jan", "at least"),))
    with pytest.raises(InputError, match="'month' is nominal, so it cannot be at least 'jan'"):
        replace(system, rules=(ordered,))


def test_a_line_shows_its_origin():
    line = Line(1.0, (Slope("load", -2.0, origin=-5.0),))
    system = replace(random_system(0, "linear"), rules=(rule(line),))
    assert system.rule_texts() == ["IF anything THEN wear = 1 - 2 × (load + 5)"]
    assert system.predict({"load": -2}) == pytest.approx(-5)


@pytest.mark.parametrize("kind", ["words", "linear", "terms"])
def test_what_rules_conclude_beside_their_rows(kind):
    system, (X, y) = random_system(5, kind), table(60)
    targets = {"target": y} if kind != "terms" else {"wear": y, "heat": 7 * y + X["idle"]}
    found, gaps = ef.rule_table(system, X, pd.DataFrame(targets)), []
    for place, (name, target) in enumerate(targets.items()):

        def concludes(rule, _, row, place=place):
            if kind == "linear":
                return naive.line(system, rule.conclusion, row)
            if kind == "words":
                return system.output.variable.set_of(rule.conclusion).core
            return system.output.variables[place].set_of(rule.conclusion[place]).core

        said = naive.rule_means(system, X, concludes)
        means = naive.rule_means(system, X, lambda _, number, row, own=target: own[number])
        column = found[f"concludes_{name}" if kind == "terms" else "concludes"]
        assert column.where(found["rows"] > 0).tolist() == pytest.approx(said, nan_ok=True)
        assert found[f"mean_{name}"].tolist() == pytest.approx(means, nan_ok=True)
        gaps.append(abs(said - means) / np.std(target))
    measures = ef.readability(system, X, pd.DataFrame(targets))
    assert measures["conclusion_gap"] == pytest.approx(np.nanmean(gaps))


@pytest.mark.parametrize("kind", KINDS)
def test_a_row_of_weight_three_reads_as_three_rows(kind):
    system, (X, y) = random_system(5, kind), table(60)
    states = np.array(system.output.labels or [0])
    y = pd.DataFrame({name: abs(y) for name in system.output.names})
    y = pd.DataFrame(np.resize(states, 60)) if system.output.labels else y
    weight = np.where(X["speed"] > X["speed"].quantile(0.7), 9, np.arange(60) % 2)
    copies = X.iloc[(places := np.repeat(range(60), weight))], y.iloc[places]
    found, expected = ef.rule_table(system, X, y, weight), ef.rule_table(system, *copies)
    pd.testing.assert_frame_equal(found.drop(columns="rows"), expected.drop(columns="rows"))
    assert ef.readability(system, X, y, weight) == pytest.approx(ef.readability(system, *copies))
    shares = system.importances(X, weight).tolist()
    assert shares == pytest.approx(system.importances(copies[0]).tolist(), abs=0.025)


def test_a_class_rules_gap_is_the_share_of_its_rows_in_another_class():
    system, (X, y) = random_system(5, "classes"), table(60)
    states = np.where(y > 3, "worn", "good")
    right = naive.rule_means(system, X, lambda rule, number, _: states[number] == rule.conclusion)
    found = ef.rule_table(system, X, states)
    assert found["concludes"].tolist() == [each.conclusion for each in system.rules]
    assert found["confidence"].tolist() == pytest.approx(right, nan_ok=True)
    assert ef.readability(system, X, states)["conclusion_gap"] == pytest.approx(
        np.nanmean(1 - right)
    )


def test_a_front_shows_its_held_out_errors():
    front = Front((boiler(), boiler()), 0, Training((2.0, 0.5), 10.0, (8.0, 4.5)))
    assert front.to_frame()["held_out_half_mse"].tolist() == [8, 4.5]
    shown = front.summary()[["held_out_rmse", "held_out_r2"]]
    assert shown.to_numpy() == pytest.approx(np.array([[4, 0.2], [3, 0.55]]))
    assert "held_out_r2" in repr(front)
    with pytest.raises(InputError, match="one held-out error for each model"):
        replace(front, training=Training((2.0, 0.5), 10.0, (8.0,)))
