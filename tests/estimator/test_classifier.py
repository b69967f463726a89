import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss
from sklearn.utils.class_weight import compute_sample_weight

import evofuzzy as ef
from evofuzzy.fuzzy.sets import Triangle
from tests.samples import table


def rows():
    X, y = table(150)
    return X, np.select([y > y.quantile(0.9), y > y.median()], [7, 2], 1)


def fitted(X, y, weight=None, **settings):
    return ef.WeightedRuleClassifier(max_epochs=5, random_state=0, **settings).fit(X, y, weight)


def test_a_front_of_classes_holds_log_losses():
    X, y = rows()
    weight = np.arange(1, len(y) + 1)
    front = fitted(X, y, weight).front_
    given = front.selected.predict_proba(X)[np.arange(len(y)), np.searchsorted([1, 2, 7], y)]
    expected = np.average(-np.log(given.clip(1e-6)), weights=weight)
    shares = [weight[y == each].sum() / weight.sum() for each in (1, 2, 7)]
    assert front.measure == "log_loss"
    assert [*front.training.errors, *front.errors(X, y, weight)] == pytest.approx([expected] * 2)
    assert front.training.constant_error == pytest.approx(
        log_loss(y, [shares] * len(y), sample_weight=weight)
    )
    assert front.errors(X, ["unheard of"] * len(y)) == pytest.approx([-np.log(1e-6)])


@pytest.mark.parametrize("wish", ["balanced", {7: 6.0, 1: 0.5}])
def test_class_weights_are_those_of_scikit_learn(wish):
    X, y = rows()
    found = fitted(X, y, class_weight=wish).predict_proba(X)
    assert found == pytest.approx(fitted(X, y, compute_sample_weight(wish, y)).predict_proba(X))
    assert found[:, 2].mean() > fitted(X, y).predict_proba(X)[:, 2].mean()


@pytest.mark.parametrize(
    ("wish", "message"),
    [
        ("even", "None, "),
        ({3: 2}, "classes are: 1, 2, 7"),
        ({7: -1}, "class_weight of 7"),
        (np.ones(3), "or a dict"),
    ],
)
def test_a_bad_class_weight_is_named(wish, message):
    with pytest.raises(ef.InputError, match=message):
        fitted(*rows(), class_weight=wish)


@pytest.mark.parametrize("settings", [{}, {"binary": True}, {"optimizer": "genetic"}])
def test_given_sets_move_only_if_that_is_asked_for(settings):
    X = pd.DataFrame(np.random.default_rng(0).uniform(15, 70, (200, 2)), columns=["bmi", "age"])
    y = np.where(X["bmi"] + X["age"] / 2 > 70, "ill", "well")
    given = Triangle("lean", 10, 20, 30), Triangle("obese", 20, 30, 75)
    rules = (
        "IF bmi is obese AND age is high THEN y is ill\nIF bmi is lean THEN y is well\n"
        "IF age is low THEN y is well"
    )

    def sets_after(**more):
        own = {"rules": rules, "sets": {"bmi": given}} | settings | more
        system = fitted(X, y, **own).front_[-1]
        return system, *(variable.sets for variable in system.inputs)

    start, _, even = sets_after(tune="none")
    _, bmi, age = sets_after()
    assert bmi == given
    assert age != even
    assert sets_after(tune="both")[1] != given
    assert sets_after(rules=start, sets=None)[1:] == (given, even)
    assert sets_after(sets={"bmi": given, "age": even})[1:] == (given, even)
