from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import inspection, metrics

import evofuzzy as ef
from evofuzzy.fuzzy.assessment import Assessment
from evofuzzy.fuzzy.outputs import AdditiveOutput
from evofuzzy.fuzzy.rules import Line, Rule, Slope
from evofuzzy.fuzzy.variables import Numeric
from tests.samples import KINDS, random_system, table


@pytest.mark.parametrize("labels", [["no", "yes"], [1, 2, 5]])
def test_the_figures_of_classes_are_those_of_scikit_learn(labels):
    random = np.random.default_rng(0)
    counts = random.integers(1, 5, (200, len(labels)))  # so that many rows tie
    chances, weight = counts / counts.sum(axis=1, keepdims=True), random.random(200)
    y = np.array([random.choice(labels, p=row) for row in chances])
    said, weighted = np.take(labels, chances.argmax(axis=1)), {"sample_weight": weight}
    found = Assessment.of(y, chances, labels, weight)
    scores = chances if len(labels) > 2 else chances[:, 1]
    assert found.figures == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(y, said, **weighted),
            "log_loss": metrics.log_loss(y, chances, **weighted),
            "auc": metrics.roc_auc_score(y, scores, multi_class="ovr", **weighted),
        }
    )
    assert found.confusion.values == pytest.approx(metrics.confusion_matrix(y, said, **weighted))
    recalls = metrics.recall_score(y, said, average=None, **weighted)
    assert found.recalls.values == pytest.approx(recalls)
    majority = pd.Series(weight).groupby(y).sum().max() / weight.sum()
    assert found.baseline.figures["accuracy"] == pytest.approx(majority)
    assert found.baseline.figures["auc"] == pytest.approx(0.5)


@pytest.mark.parametrize("width", [1, 3])
def test_the_figures_of_numbers_are_those_of_scikit_learn(width):
    random = np.random.default_rng(0)
    (y, noise), weight = random.normal(size=(2, 50, width)), random.random(50)
    both = {"y_true": y, "y_pred": y + noise / 2, "sample_weight": weight}
    squared = metrics.mean_squared_error(**both)
    assert Assessment.of(y, y + noise / 2, (), weight).figures == pytest.approx(
        {
            "rmse": squared**0.5,
            "r2": metrics.r2_score(**both),
            "mae": metrics.mean_absolute_error(**both),
            "half_mse": squared / 2,
        }
    )


def test_a_class_that_the_model_lacks_is_wrong_and_one_that_the_rows_lack_has_no_recall():
    found = Assessment.of(["a", "new", "a"], [[0.9, 0.1]] * 3, ["a", "b"])
    assert found.recalls.tolist() == pytest.approx([1, np.nan, 0], nan_ok=True)
    assert found.figures["log_loss"] == pytest.approx(-np.log([0.9, 1e-6, 0.9]).mean())
    assert np.isnan(Assessment.of(["a"], [[0.9, 0.1]], ["a", "b"]).figures["auc"])


@pytest.mark.parametrize(
    ("y", "message"),
    [([1, 2], "X has 3 rows"), ([1, None, 2], "missing in row 1"), (np.ones((3, 2)), "y has 2")],
)
def test_a_bad_target_is_named(y, message):
    with pytest.raises(ef.InputError, match=message):
        Assessment.of(y, [1, 2, 3])


def test_the_importance_of_a_slope_is_its_size_times_its_inputs_spread():
    inputs = tuple(Numeric(name, 0.0, 10.0, 5.0) for name in "abc")
    rules = tuple(Rule((), Line(0.0, (Slope(*each),))) for each in [("a", -3.0), ("c", 0.2)])
    system = ef.RuleSystem(inputs, rules, AdditiveOutput(Numeric("y", -9.0, 9.0, 0.0), 0.0))
    X = np.random.default_rng(0).random((5_000, 3)) * [1, 1, 5]
    expected = {"a": 0.75, "b": 0, "c": 0.25}
    assert system.importances(X).to_dict() == pytest.approx(expected, abs=0.015)
    assert not replace(system, rules=()).importances(X).any()


@pytest.mark.parametrize("kind", KINDS)
def test_importances_are_near_those_over_all_pairs_of_rows(kind):
    system, X = random_system(0, kind), table(40)[0]
    answer = system.predict_proba if system.output.labels else system.predict
    own, other = (
        X.iloc[rows].reset_index(drop=True) for rows in np.indices((40, 40)).reshape(2, -1)
    )
    names = [each.name for each in system.inputs]
    moves = np.array(
        [abs(answer(own.assign(**{c: other[c]})) - answer(own)).mean(0) for c in names]
    )
    shares = (moves / moves.sum(axis=0)).reshape(len(names), -1).mean(axis=1)
    assert system.importances(X).to_numpy() == pytest.approx(shares, abs=0.025)


@pytest.mark.parametrize("classes", [None, 2, 3])
def test_scikit_learn_inspects_a_loaded_model_as_it_does_the_estimator(classes, tmp_path):
    X = pd.DataFrame(np.random.default_rng(0).random((120, 3)), columns=list("abc"))
    y = pd.qcut(X["b"], classes, list("uvw")[:classes]).astype(str) if classes else X["b"] ** 2
    model = (ef.WeightedRuleClassifier if classes else ef.ANFISRegressor)(max_epochs=5).fit(X, y)
    ef.save(model, tmp_path / "model.json")
    both = model, ef.load(tmp_path / "model.json").selected
    theirs, ours = (inspection.permutation_importance(m, X, y, random_state=0) for m in both)
    assert ours.importances == pytest.approx(theirs.importances)
    assert ours.importances_mean.argmax() == 1
    theirs, ours = (inspection.partial_dependence(m, X, ["b"], grid_resolution=5) for m in both)
    assert ours["average"] == pytest.approx(theirs["average"])
    drawn = inspection.PartialDependenceDisplay.from_estimator(
        both[1], X, ["b"], grid_resolution=5, target="v" if classes == 3 else None
    )
    assert drawn.lines_[0, 0].get_ydata() == pytest.approx(ours["average"][int(classes == 3)])


def test_support_is_the_mean_firing_whatever_a_rules_weight():
    system, X = random_system(0, "classes"), table(40)[0]
    plain = replace(system, rules=tuple(replace(rule, weight=1.0) for rule in system.rules))
    assert plain != system
    support = ef.rule_table(system, X, system.predict(X))["support"]
    assert support.to_numpy() == pytest.approx(plain.firing(X).mean(axis=0))
