import numpy as np
import pytest
from sklearn.metrics import log_loss
from sklearn.utils.class_weight import compute_sample_weight

import evofuzzy as ef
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
    [("even", "None, "), ({3: 2}, "classes are: 1, 2, 7"), ({7: -1}, "class_weight of 7")],
)
def test_a_bad_class_weight_is_named(wish, message):
    with pytest.raises(ef.InputError, match=message):
        fitted(*rows(), class_weight=wish)
