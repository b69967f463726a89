"""Other people's learners, to compare with."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.tree import BaseDecisionTree, DecisionTreeClassifier, DecisionTreeRegressor

from evofuzzy.data.splits import validation_folds
from evofuzzy.errors import InputError
from evofuzzy.fuzzy.measures import error


class Member(NamedTuple):
    model: Any
    complexity: int | None
    rules: int | None
    selected: bool = True


class TreeFront(BaseEstimator):  # type: ignore[misc]
    """Trees of several leaf counts. Validation on the training rows selects one."""

    def __init__(self, *, max_leaves: int = 30, random_state: int | None = None) -> None:
        self.max_leaves = max_leaves
        self.random_state = random_state

    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        counts = np.unique(np.geomspace(2, self.max_leaves, 16).round().astype(int))
        trees = {tree.get_n_leaves(): tree for tree in (self._grow(n, X, y) for n in counts)}
        self.trees_ = list(trees.values())
        self.selected_ = int(np.argmin([self._validate(max(n, 2), X, y) for n in trees]))
        return self

    def _grow(self, leaves: int, X: Any, y: Any) -> Any:
        kind = DecisionTreeRegressor if y.dtype.kind in "fiu" else DecisionTreeClassifier
        return kind(max_leaf_nodes=leaves, random_state=self.random_state).fit(X, y)

    def _validate(self, leaves: int, X: Any, y: Any) -> float:
        try:
            folds = validation_folds(X, 3)
        except InputError:  # too few rows to hold any out
            return leaves
        measure = "half_mse" if y.dtype.kind in "fiu" else "error_rate"
        return sum(
            error(measure, y[held], self._grow(leaves, X.iloc[kept], y[kept]).predict(X.iloc[held]))
            for kept, held in folds
        )


def members(fitted: Any) -> Iterator[Member]:
    """The models in a fitted estimator. Complexity counts conditions and non-zero slopes."""
    if isinstance(fitted, TreeFront):
        for index, tree in enumerate(fitted.trees_):
            yield _tree(tree)._replace(selected=index == fitted.selected_)
    elif isinstance(fitted, BaseDecisionTree):
        yield _tree(fitted)
    elif type(fitted).__module__.startswith("sklearn.linear_model") and hasattr(fitted, "coef_"):
        yield Member(fitted, int(np.count_nonzero(fitted.coef_)), 1)
    elif type(fitted).__name__ == "Cubist":
        slopes = fitted.coeffs_.drop(columns=["committee", "rule", "(Intercept)"]).fillna(0)
        conditions = 0 if fitted.splits_ is None else len(fitted.splits_)
        yield Member(fitted, conditions + int(np.count_nonzero(slopes)), len(slopes))
    else:
        yield Member(fitted, None, None)


def _tree(model: Any) -> Member:
    """A tree has the conditions on all its paths."""
    depths = model.tree_.compute_node_depths()[model.tree_.children_left < 0] - 1
    return Member(model, int(depths.sum()), len(depths))
