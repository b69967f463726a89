"""Other people's learners, to compare with."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.tree import BaseDecisionTree, DecisionTreeClassifier, DecisionTreeRegressor

from evofuzzy.data.splits import validation_folds
from evofuzzy.errors import InputError
from evofuzzy.experiment.mars import MarsFront
from evofuzzy.fuzzy.arrays import Array
from evofuzzy.fuzzy.assessment import Assessment
from evofuzzy.fuzzy.columns import checked_weights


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

    def fit(self, X: pd.DataFrame, y: Any, sample_weight: Any = None) -> Self:
        rows = X, y, checked_weights(sample_weight, len(y))
        counts = np.unique(np.geomspace(2, self.max_leaves, 16).round().astype(int))
        trees = {tree.get_n_leaves(): tree for tree in (self._grow(n, *rows) for n in counts)}
        self.trees_ = list(trees.values())
        self.selected_ = int(np.argmin([self._validate(max(n, 2), *rows) for n in trees]))
        return self

    def _grow(self, leaves: int, X: Any, y: Any, weight: Array) -> Any:
        kind = DecisionTreeRegressor if y.dtype.kind in "fiu" else DecisionTreeClassifier
        return kind(max_leaf_nodes=leaves, random_state=self.random_state).fit(X, y, weight)

    def _validate(self, leaves: int, X: Any, y: Any, weight: Array) -> float:
        try:
            folds = validation_folds(X, y, 3)
        except InputError:  # too few rows to hold any out
            return leaves
        total = 0.0
        for kept, held in folds:
            tree = self._grow(leaves, X.iloc[kept], y[kept], weight[kept])
            total += assessed(tree, X.iloc[held], y[held], weight[held]).error
        return total


def assessed(model: Any, X: Any, y: Any, weight: Any, unit: float = 1.0) -> Assessment:
    """`unit` is what its target was divided by. A classifier with no probabilities is sure."""
    if not hasattr(model, "classes_"):
        return Assessment.of(y, np.ravel(model.predict(X)) * unit, (), weight)
    if hasattr(model, "predict_proba"):
        answers = model.predict_proba(X)
    else:
        answers = np.ravel(model.predict(X))[:, None] == model.classes_
    return Assessment.of(y, answers, list(model.classes_), weight)


def members(fitted: Any) -> Iterator[Member]:
    """The models in a fitted estimator. Complexity counts conditions and non-zero slopes."""
    if isinstance(fitted, TreeFront):
        for index, tree in enumerate(fitted.trees_):
            yield _tree(tree)._replace(selected=index == fitted.selected_)
    elif isinstance(fitted, MarsFront):
        for index, model in enumerate(fitted.path_):
            hinges = int(np.count_nonzero(model.sides))
            yield Member(model, hinges, len(model.sides) - 1, index == fitted.selected_)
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
