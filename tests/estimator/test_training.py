import pandas as pd
import pytest

from evofuzzy.estimator.encoding import targets_of, training_set
from tests.samples import table


def test_copies_of_a_row_become_its_weight():
    X, y = table(20)
    data = training_set(pd.concat([X, X[:5]]), targets_of(pd.concat([y, y[:5]])), None)
    rows, weight = data.distinct
    assert rows.tolist() == list(range(20))
    assert weight * 25 == pytest.approx([2] * 5 + [1] * 15)
    assert data.n_independent == pytest.approx(20)


def test_rows_that_must_repeat_are_each_evidence():
    X = pd.DataFrame({"a": [0, 0, 1, 1] * 9, "b": list("xyxy") * 9})
    assert training_set(X, targets_of(X["a"]), None).n_independent == pytest.approx(36)
