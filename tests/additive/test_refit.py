from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import nnls
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor, Ridge

import evofuzzy as ef
from evofuzzy.additive.losses import EVIDENCE_SPREAD
from evofuzzy.additive.solving import EFFECT_SPREAD
from evofuzzy.fuzzy.intervals import Intervals
from evofuzzy.fuzzy.outputs import EvidenceOutput, Fitting, MultiplyingOutput
from evofuzzy.hedge.axes import axis_of
from tests import naive
from tests.samples import boiler, concrete

RANDOM = np.random.default_rng(0)
X = pd.DataFrame({"Cement": RANDOM.uniform(100, 540, 2000), "Age": RANDOM.uniform(1, 70, 2000)})
X["kind"] = RANDOM.choice(["a", "b"], len(X))
NOISE, CHANCE, WEIGHT = RANDOM.normal(size=len(X)), *RANDOM.random((2, len(X)))
PLAIN = concrete(floor=None)
EXACT = PLAIN.predict(X)
Y = EXACT + NOISE


def effects(front):
    lines = (rule.conclusion for rule in front.selected.rules)
    return [line.slopes[0].coefficient if line.slopes else line.intercept for line in lines]


def columns(system):
    """`[row, rule]`: what each effect multiplies."""
    return naive.effects(system, X) / effects(ef.Front((system,)))


def units(rows):
    """A slope's is half of the bulk of its input."""
    cement = axis_of(PLAIN.inputs[0], rows["Cement"].to_numpy(), "robust").unit
    return [cement, 1, 1, cement]


def under(system=PLAIN, **fitting):
    return replace(system, output=replace(system.output, fitting=Fitting(**fitting)))


def for_classes(classes, labels, positive=1):
    rules = [
        replace(r, conclusion=replace(r.conclusion, label=c)) for c in labels for r in PLAIN.rules
    ]
    output = EvidenceOutput("grade", classes, (0.0,) * len(classes), positive=positive)
    return replace(PLAIN, rules=tuple(rules), output=output)


@pytest.fixture
def no_ridge(monkeypatch):
    monkeypatch.setattr("evofuzzy.additive.solving.EFFECT_SPREAD", 1e3)


def test_the_other_effects_make_up_for_a_dropped_rule(no_ridge):
    measured = replace(PLAIN, intervals=Intervals(1.0, 1.0, (1.0,), (0.0,) * 4, (0.0,), (0.0,)))
    front = ef.refit(measured, X, Y, drop=[2], sample_weight=WEIGHT)
    expected = LinearRegression().fit(columns(PLAIN)[:, [0, 1, 3]], Y, WEIGHT)
    assert effects(front) == pytest.approx(expected.coef_, rel=1e-6)
    assert front.training.errors == pytest.approx(front.errors(X, Y, WEIGHT))
    assert front.training.held_out_errors is None
    assert ef.refit(measured, X, Y).selected.intervals is None


def test_few_rows_are_held_back_by_the_searchs_ridge():
    y, rows = EXACT[:30] + 10 * NOISE[:30], columns(PLAIN)[:30] / units(X[:30])
    front = ef.refit(PLAIN, X[:30], y)
    expected = Ridge(2 * front.training.errors[0] / (y.var() / 4)).fit(rows, y)
    assert effects(front) == pytest.approx(expected.coef_ / units(X[:30]), rel=1e-5)


@pytest.mark.parametrize("unit", [1e-9, 1.0, 1e9])
def test_rows_on_a_limit_do_not_bend_the_effects(unit):
    system = concrete(20.0 * unit, 60.0 * unit)
    front = ef.refit(system, X, EXACT.clip(20, 60) * unit)
    assert np.divide(effects(front), unit) == pytest.approx([0.113, 12.3, -20, -0.01], rel=1e-4)
    assert front.selected.output.limits == system.output.limits


def test_huber_stays_huber():
    wild = np.where(CHANCE < 0.03, 5000, Y)
    robust, plain = (ef.refit(s, X, wild).selected for s in (under(huber=True), PLAIN))
    assert abs(robust.predict(X) - EXACT).max() < 0.5 < 100 < abs(plain.predict(X) - EXACT).max()
    assert robust.output.fitting.huber


def test_monotone_stays_monotone(no_ridge):
    system = under(replace(PLAIN, rules=PLAIN.rules[:3]), monotone=(("Cement", -1), ("Age", 1)))
    signed = columns(system) * [-1, 1, -1]
    expected = nnls(signed - signed.mean(axis=0), Y - Y.mean())[0] * [-1, 1, -1]
    assert expected[0] == 0
    assert effects(ef.refit(system, X, Y)) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({1: "Age is medium"}, "rule 1 cannot keep to: Age must be 'at least' or"),
        ({0: "Age is at least medium"}, "rule 0 cannot keep to: a slope"),
        ({2: "Age is at least medium AND Age is at most medium"}, "rule 2 .* the same way"),
    ],
)
def test_a_premise_that_is_not_monotone_is_refused(change, why):
    with pytest.raises(ef.InputError, match=why):
        ef.refit(under(monotone=(("Age", 1),)), X, Y, drop=3, change=change)


def test_factors_are_those_of_a_poisson_regression(no_ridge):
    system = replace(PLAIN, output=MultiplyingOutput(PLAIN.output.variable, 0.0))
    counts = np.random.default_rng(1).poisson(np.exp(EXACT / 20))
    peer = PoissonRegressor(alpha=0, solver="newton-cholesky").fit(columns(PLAIN), counts, WEIGHT)
    found = ef.refit(system, X, counts, sample_weight=WEIGHT).selected.predict(X)
    assert found == pytest.approx(peer.predict(columns(PLAIN)), rel=1e-4)
    with pytest.raises(ef.InputError, match="at least 0"):
        ef.refit(system, X, counts - 1)


@pytest.mark.parametrize(("classes", "labels"), [("ab", "b"), ("ab", "a"), ("abc", "abc")])
def test_evidence_is_that_of_a_logistic_regression_with_the_classes_weights(classes, labels):
    y = np.array(list(classes))[np.digitize(EXACT + 15 * NOISE, [50, 30][: len(classes) - 1])]
    weights = dict(zip(classes, (1.0, 3.0, 2.0), strict=False))
    system = under(for_classes(tuple(classes), labels), class_weights=tuple(weights.values()))
    rows, weight = columns(PLAIN) / units(X), pd.Series(y).map(weights)
    peer = LogisticRegression(
        C=(EFFECT_SPREAD * EVIDENCE_SPREAD) ** 2, solver="newton-cholesky", tol=1e-10
    )
    peer.fit(rows, y, weight / weight.sum() * np.sqrt(weight / weight.sum()).sum() ** 2)
    front = ef.refit(system, X, y)
    assert front.selected.predict_proba(X) == pytest.approx(peer.predict_proba(rows), abs=1e-5)
    with pytest.raises(ef.InputError, match="every class, and none is 'b'"):
        ef.refit(system, X[y != "b"], y[y != "b"])


@pytest.mark.parametrize("positive", [0, 1])
def test_the_second_class_stays_monotone_whichever_is_spoken_of(positive):
    system = for_classes(("a", "b"), "b", positive)
    system, y = replace(system, rules=system.rules[:1]), np.where(Y > 40, "b", "a")
    rising, falling = (ef.refit(under(system, monotone=(("Cement", s),)), X, y) for s in (1, -1))
    assert np.corrcoef(X["Cement"], rising.selected.predict_proba(X)[:, 1])[0, 1] > 0.8
    assert effects(falling) == [0]
    assert f"grade is {'ab'[positive]} are" in rising.selected.rule_texts()[0]


@pytest.mark.parametrize("loss", ["squared_error", "huber", "poisson", None])
def test_with_no_edit_the_effects_are_the_searchs(loss, monkeypatch):
    """Without a committee, and on so few rows that the ridge tells."""
    monkeypatch.setattr("evofuzzy.hedge.plan.lessons", lambda _, draw, *__: draw)
    rows = X[:24][["Cement", "Age"]]
    y = rows["Cement"] / 100 + rows["Age"] / 20 + NOISE[:24] * 0.7
    model = ef.AdditiveRegressor(loss=loss) if loss else ef.AdditiveClassifier()
    model.set_params(max_rules=2, max_conditions=1, max_evaluations=20_000, random_state=0)
    front = model.fit(rows, y := y if loss else y > y.median()).front_.select(-1)
    assert any(rule.slopes for rule in front.selected.rules)
    assert effects(ef.refit(front, rows, y)) == pytest.approx(effects(front), rel=0.02)


def test_a_class_that_never_had_a_row_needs_none():
    y = pd.Series(pd.Categorical(np.where(Y > 40, "b", "a"), ["a", "b", "never"]))[:300]
    model = ef.AdditiveClassifier(max_evaluations=20_000, random_state=0).fit(X[:300], y)
    found = ef.refit(model, X[:300], y).selected.predict_proba(X)
    assert abs(found - model.predict_proba(X)).mean() < 0.02
    assert found[:, 2].max() < 1e-3


def test_rows_of_next_to_no_weight_do_not_loosen_the_ridge():
    y, weight = EXACT + 20 * NOISE, np.where(X.index < 24, 1, 1e-12)
    slopeless = replace(PLAIN, rules=PLAIN.rules[1:3])
    expected = effects(ef.refit(slopeless, X[:24], y[:24]))
    assert effects(ef.refit(slopeless, X, y, sample_weight=weight)) == pytest.approx(expected, 1e-3)


def test_classes_that_a_rule_separates_get_finite_evidence():
    y = np.where((X["Age"] > 14) & (X["kind"] == "b"), "b", "a")
    front = ef.refit(for_classes(("a", "b"), "b"), X, y)
    assert front.selected.score(X, y) > 0.97
    assert max(map(abs, effects(front))) < 100


def test_a_premise_changes_as_text():
    old = "IF Age is at least old (begins at 40, fully from 50) AND kind is a"
    y = 3 + 7 * ((X["Age"] - 40) / 10).clip(0, 1) * (X["kind"] == "a")
    system = ef.refit(PLAIN, X, y, drop=[0, 2, 3], change={1: old}).selected
    assert system.lines() == ["strength starts from 3", f"{old} THEN strength rises by 7"]
    moved = ef.refit(system, X, y, change={0: system.rule_texts()[0].replace("40", "45")}).selected
    assert "old (begins at 45, fully from 50)" in moved.rule_texts()[0]


def test_rules_as_they_are_printed_change_nothing():
    printed = dict(list(enumerate(PLAIN.rule_texts()))[1:]) | {0: "IF anything"}
    assert ef.refit(PLAIN, X, Y, change=printed) == ef.refit(PLAIN, X, Y)


def test_all_rules_may_go_and_a_target_may_be_constant():
    assert ef.refit(PLAIN, X, Y, drop=range(4)).selected.output.base == pytest.approx(Y.mean())
    assert ef.refit(PLAIN, X, np.full(len(X), 5.0)).selected.predict(X) == pytest.approx(5)


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        ({"drop": [4]}, "no rule 4: the model has 0 to 3"),
        ({"drop": "1"}, "named by its number"),
        ({"drop": 1, "change": {1: "kind is a"}}, "both dropped and changed"),
        ({"change": "kind is a"}, "must map a rule's number"),
        ({"change": {1: ""}}, "rule 1: its premise must be text"),
        ({"change": {1: "Age is old"}}, "unknown word 'old'.* needs its numbers"),
        ({"change": {1: "kind is a THEN strength rises by 1"}}, "leave out THEN"),
        ({"change": {1: "Age is at least medium (begins at 1, fully from 9)"}}, "rule 2 also says"),
        ({"change": {1: "Age is at most old (begins at 1, fully from 9)"}}, "numbers of 'at most'"),
        ({"drop": 0, "change": {2: "Age is old (begins at 80, fully from 90)"}}, "2 fires on none"),
    ],
)
def test_a_mistaken_edit_is_named(edit, why):
    with pytest.raises(ef.InputError, match=why):
        ef.refit(PLAIN, X, Y, **edit)


def test_other_kinds_and_unusable_rows_are_refused():
    with pytest.raises(ef.InputError, match="only rules whose effects add up or multiply"):
        ef.refit(boiler(), X, Y)
    with pytest.raises(ef.InputError, match=r"'Age'.* no usable cell"):
        ef.refit(PLAIN, X.assign(Age=np.nan), Y)


def test_the_command_writes_a_new_folder_and_spares_the_old(run, tmp_path):
    ef.save(PLAIN, "old/model.json")
    X.assign(strength=Y, w=WEIGHT).to_csv("rows.csv", index=False)
    assert f" 3  {PLAIN.rule_texts()[3]}" in run("show", "old", "rows.csv").out
    edit = "rows.csv", "--drop", 3, "--change", "1: IF kind is b", "--weight", "w"
    done = run("refit", "old", *edit)
    assert f"Dropped rule 3: {PLAIN.rule_texts()[3]}" in done.err
    expected = ef.refit(PLAIN, X, Y, drop=[3], change={1: "kind is b"}, sample_weight=WEIGHT)
    saved = ef.load("runs/rows-refit/model.json")
    assert effects(saved) == pytest.approx(effects(expected))
    assert saved.training.errors == pytest.approx(expected.training.errors)
    assert run("refit", "old", *edit).status == 0
    assert "--overwrite" in run("refit", "old", *edit, "--out", "old").err
    assert ef.load("old/model.json").selected == PLAIN
    X.drop(columns="kind").assign(strength=Y).to_csv("fewer.csv", index=False)
    assert run("refit", "old", "fewer.csv", "--drop", 1).status == 0
    assert "a rule's number and a premise" in run("refit", "old", "rows.csv", "--change", "x").err
