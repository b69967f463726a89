"""The volume that a front dominates."""

from collections.abc import Sequence

import moocore
import numpy as np
import pandas as pd

from evofuzzy.experiment.results import RUN, cost_column

REFERENCE_COMPLEXITY = 150
SCALING = (
    f"Complexity is divided by {REFERENCE_COMPLEXITY} (30 rules of 5 conditions). The root of the "
    "test error is divided by that of a constant prediction, averaged over the set's folds. The "
    "reference point is (1, 1), so 1 is perfect. 0 means that each model is either no better than "
    f"a constant, or has a complexity of {REFERENCE_COMPLEXITY} or more. A black box has no value."
)
MARGIN = 1.1
"""Without it, a model that is the worst in one objective would count for nothing."""
POOLED_SCALING = (
    "The root of the test error is divided by that of a constant prediction. Each other objective "
    f"runs from 0 for the least to 1 / {MARGIN} for the greatest among these methods' models of "
    "the set, so values compare only within this table. The reference point is 1 in each."
)


def hypervolumes(models: pd.DataFrame) -> pd.DataFrame:
    """The test hypervolume of each run, on a scale that no method in the experiment can move.

    `models` is `Results.complete_models`.
    """
    return _volumes(models, models[["complexity"]] / REFERENCE_COMPLEXITY)


def pooled_hypervolumes(models: pd.DataFrame, objectives: Sequence[str]) -> pd.DataFrame:
    """The same in any objectives, of the runs that have them. These have no natural scale."""
    costs = models[list(map(cost_column, objectives))].dropna()
    by_set = costs.groupby(models["dataset"])
    least, greatest = by_set.transform("min"), by_set.transform("max")
    return _volumes(models, (costs - least) / (greatest - least).replace(0, 1) / MARGIN)


def _volumes(models: pd.DataFrame, costs: pd.DataFrame) -> pd.DataFrame:
    by_fold = models.groupby(["dataset", "fold"])["constant_error"].first()
    reference = models["dataset"].map(by_fold.groupby("dataset").mean()).astype(float)
    errors = np.sqrt(models["test_error"] / reference)
    scaled = models[RUN].join(costs).assign(error=errors).dropna()
    points = scaled.drop(columns=RUN).to_numpy(float).clip(max=1)
    rows = [
        (*run, moocore.hypervolume(points[members], ref=np.ones(points.shape[1])))
        for run, members in scaled.groupby(RUN, sort=False).indices.items()
    ]
    return pd.DataFrame(rows, columns=[*RUN, "hypervolume"]).astype({"hypervolume": float})
