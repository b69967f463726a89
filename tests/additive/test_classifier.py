import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.datasets import load_iris, load_wine, make_blobs
from sklearn.metrics import log_loss, recall_score
from sklearn.model_selection import train_test_split

import evofuzzy as ef
from tests.samples import table


def fit(X, y, **settings):
    return ef.AdditiveClassifier(**{"max_evaluations": 60_000, "random_state": 0, **settings}).fit(
        X, y
    )


def faults(n_rows, start=-1.0, seed=0):
    X, _ = table(n_rows, seed)
    chance = expit(start + (X["speed"] - 50) / 20 + 2 * (X["month"] == "aug"))
    is_fault = np.random.default_rng(seed + 1).random(n_rows) < chance
    return X, pd.Series(np.where(is_fault, "yes", "no"), name="fault"), chance


def test_its_first_rules_say_what_made_the_classes():
    X, y, chance = faults(4_000)
    model = fit(X, y, max_evaluations=None)
    slope, level = model.system_.rules[:2]
    assert model.system_.complexity <= 8
    assert slope.slopes[0].coefficient == pytest.approx(1 / 20, rel=0.1)
    assert level.conclusion.intercept == pytest.approx(2, abs=0.2)
    assert abs(model.predict_proba(X)[:, 1] - chance).mean() < 0.03


def test_a_rare_class_gets_rules_and_balanced_weights_catch_it():
    (X, y, _), (new_X, new_y, _) = faults(600, -5.0), faults(4_000, -5.0, seed=5)
    assert (y == "yes").mean() < 0.06
    plain, balanced = fit(X, y), fit(X, y, class_weight="balanced")
    constant = log_loss(new_y, np.full(len(new_y), (y == "yes").mean()))
    assert log_loss(new_y, plain.predict_proba(new_X)) < 0.9 * constant
    recalls = [recall_score(new_y, m.predict(new_X), pos_label="yes") for m in (plain, balanced)]
    assert recalls[0] < 0.3 < 0.6 < recalls[1]


@pytest.mark.parametrize("class_weight", [None, {"fault": 30}])
def test_the_rules_speak_of_the_rarer_class(class_weight):
    X, y, _ = faults(1_000, -3.0)
    second, first = (
        fit(X, y.map({"yes": "fault", "no": usual}), class_weight=class_weight, **known)
        for usual, known in [("calm", {}), ("ok", {"monotonic_cst": {"speed": -1}})]
    )
    assert list(first.classes_) == ["fault", "ok"]
    assert np.corrcoef(first.predict_proba(X)[:, 0], second.predict_proba(X)[:, 1])[0, 1] > 0.9
    for system in first.system_, second.system_:
        assert all("the odds that fault is fault" in line for line in system.lines())
        assert {rule.conclusion.label for rule in system.rules} == {"fault"}
        assert system.rules[0].slopes[0].coefficient > 0


def test_several_classes_of_a_public_set():
    X, y = load_wine(return_X_y=True, as_frame=True)
    X, new_X, y, new_y = train_test_split(X, y, test_size=0.3, stratify=y, random_state=0)
    model = fit(X, y)
    assert model.score(new_X, new_y) > 0.92
    assert log_loss(new_y, model.predict_proba(new_X)) < 0.2
    assert len({rule.conclusion.label for rule in model.system_.rules}) > 1


def test_with_many_clear_classes_the_estimate_is_near_the_error_on_new_rows():
    """Newton's steps overshoot on such rows, which must not throw a fold run off its course."""
    X, y = make_blobs(4_000, 5, centers=8, cluster_std=2.2, random_state=1)
    front = fit(X[:500], y[:500], max_evaluations=150_000).front_
    assert front.training.held_out_errors[-1] < 1.5 * front.errors(X[500:], y[500:])[-1] < 0.05


def test_no_slope_is_said_twice_to_get_round_the_ridge():
    for system in fit(*load_iris(return_X_y=True)).front_:
        bare = [rule for rule in system.rules if not rule.conditions]
        assert len({(rule.label, rule.slopes[0].variable) for rule in bare}) == len(bare)


def test_noise_gets_the_shares_of_the_classes():
    X, _ = table(400)
    y = np.random.default_rng(3).choice(["a", "b", "c"], len(X), p=[0.6, 0.3, 0.1])
    shares = pd.Series(y).value_counts(normalize=True).sort_index()
    assert fit(X, y).predict_proba(X[:1])[0] == pytest.approx(shares)


def test_a_class_without_rows_or_with_one_is_kept():
    X, y, _ = faults(300)
    y = pd.Series(pd.Categorical(["odd", *y[1:]], ["never", "no", "odd", "yes"]))
    model = fit(X, y)
    assert list(model.classes_) == ["never", "no", "odd", "yes"]
    assert model.predict_proba(X)[:, 0].max() < 0.02


def test_it_starts_from_another_classifier_or_its_last_fit():
    X, y = load_wine(return_X_y=True, as_frame=True)
    first = fit(X, y)
    for later in (
        fit(X, y, max_evaluations=1, seed_models=[first.system_]),
        first.set_params(max_evaluations=1, warm_start=True).fit(X, y),
    ):
        assert min(later.front_.training.errors) < 0.2


def test_too_many_classes_are_refused():
    with pytest.raises(ef.InputError, match="101 classes"):
        fit(table(303)[0], np.arange(303) % 101)


def test_it_is_the_default_of_the_command(run, tmp_path):
    X, y, _ = faults(200)
    X.assign(fault=y).to_csv(tmp_path / "faults.csv", index=False)
    settings = "--set", "max_evaluations=20000", "--set", "class_weight=balanced"
    settings += "--set", "seed_models=additive", "--no-holdout"
    assert run("fit", tmp_path / "faults.csv", "--out", tmp_path / "model", *settings).status == 0
    assert ef.load(tmp_path / "model/model.json").selected.output.kind == "evidence"


def test_its_history_is_of_log_losses():
    X, y, _ = faults(300)
    model = fit(X, y, max_evaluations=5_000)
    lowest = model.history_["train_log_loss"].iloc[-1]
    assert lowest == pytest.approx(min(model.front_.training.errors), rel=0.2)
