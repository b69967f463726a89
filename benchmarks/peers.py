"""The peers, set up so that they do their best."""

import numpy as np
from ex_fuzzy import fuzzy_sets
from ex_fuzzy.evolutionary_fit_regression import BaseFuzzyRulesRegressor


def fit_ex_fuzzy(X, y, seed=0, generations=400):
    """30 rules over three uniform triangles an input. Its default partitions are far worse."""
    X = np.asarray(X, dtype=float)
    variables = [_triangles(f"x{index}", column) for index, column in enumerate(X.T)]
    model = BaseFuzzyRulesRegressor(
        nRules=30, nAnts=4, linguistic_variables=variables, consequent_type="crisp"
    )
    model.fit(X, np.asarray(y, dtype=float), n_gen=generations, pop_size=50, random_state=seed)
    return model


def _triangles(name, column):
    low, high = column.min(), column.max()
    middle = (low + high) / 2
    corners = {
        "low": [low, low, low, middle],
        "medium": [low, middle, middle, high],
        "high": [middle, high, high, high],
    }
    sets = [fuzzy_sets.FS(word, points, [low, high]) for word, points in corners.items()]
    return fuzzy_sets.fuzzyVariable(name, sets)
