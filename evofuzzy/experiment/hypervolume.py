"""The area that a front dominates, on a scale that no method in the experiment can move."""

import moocore
import numpy as np
import pandas as pd

from evofuzzy.experiment.results import RUN

REFERENCE_COMPLEXITY = 150
SCALING = (
    f"Complexity is divided by {REFERENCE_COMPLEXITY} (30 rules of 5 conditions). The root of the "
    "test error is divided by that of a constant prediction, averaged over the set's folds. The "
    "reference point is (1, 1), so 1 is perfect. 0 means that each model is either no better than "
    f"a constant, or has a complexity of {REFERENCE_COMPLEXITY} or more. A black box has no value."
)


def hypervolumes(models: pd.DataFrame) -> pd.DataFrame:
    """The test hypervolume of each run. `models` is `Results.complete_models`."""
    by_fold = models.groupby(["dataset", "fold"])["constant_error"].first()
    reference = models["dataset"].map(by_fold.groupby("dataset").mean()).astype(float)
    scaled = (
        models[RUN]
        .assign(
            x=models["complexity"] / REFERENCE_COMPLEXITY,
            y=np.sqrt(models["test_error"] / reference),
        )
        .dropna()
    )
    points = scaled[["x", "y"]].to_numpy(float).clip(max=1)
    rows = [
        (*run, moocore.hypervolume(points[members], ref=[1, 1]))
        for run, members in scaled.groupby(RUN, sort=False).indices.items()
    ]
    return pd.DataFrame(rows, columns=[*RUN, "hypervolume"]).astype({"hypervolume": float})
