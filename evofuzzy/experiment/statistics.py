"""Comparing methods over many sets, after Demšar (2006). A set counts once: folds and seeds share
rows, and so are no independent evidence."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

LEAST_SETS = 6
"""With fewer, Wilcoxon's test cannot reach p < 0.05 whatever the results."""
LEVEL = 0.05


@dataclass(frozen=True)
class Comparison:
    ranks: pd.Series
    """Each method's mean rank, best first."""
    notes: tuple[str, ...]
    friedman: tuple[float, float] | None = None
    """The statistic and its p-value."""
    holm: pd.DataFrame | None = None
    """For each two methods, the p-value of their difference in rank, with Holm's correction."""
    pairs: pd.DataFrame | None = None


def compare(losses: pd.DataFrame) -> Comparison:
    """`losses` has a row for each set and a column for each method. Lower is better.

    Wilcoxon's test weighs differences, so they must be on one scale: pass logarithms of errors.
    """
    gaps = losses.columns[losses.isna().any()]
    notes = (
        [f"Left out, for want of a result on every set: {', '.join(gaps)}."] if len(gaps) else []
    )
    losses = losses.drop(columns=gaps)
    ranks = losses.rank(axis=1).mean().sort_values(kind="stable")
    if len(losses) < LEAST_SETS:
        notes.append(
            f"No p-values: the tests need at least {LEAST_SETS} sets, and this has {len(losses)}."
        )
        return Comparison(ranks, tuple(notes))
    if len(ranks) < 2:
        return Comparison(ranks, (*notes, "No p-values: the tests need at least two methods."))
    pairs = pd.DataFrame([_pair(losses, *pair) for pair in combinations(ranks.index, 2)])
    if len(ranks) == 2 or (losses.nunique(axis=1) == 1).all():
        return Comparison(ranks, tuple(notes), pairs=pairs)
    from scikit_posthocs import posthoc_siegel_friedman  # slow to import

    statistic, p_value = stats.friedmanchisquare(*losses.T.to_numpy())
    holm = posthoc_siegel_friedman(losses.to_numpy(), p_adjust="holm")
    holm = holm.set_axis(losses.columns).set_axis(losses.columns, axis=1)
    pairs["holm_p"] = [
        holm.at[a, b] for a, b in zip(pairs["method"], pairs["against"], strict=True)
    ]
    return Comparison(ranks, tuple(notes), (float(statistic), float(p_value)), holm, pairs)


def _pair(losses: pd.DataFrame, method: str, against: str) -> dict[str, object]:
    gains = np.round((losses[against] - losses[method]).to_numpy(), 12)
    return {
        "method": method,
        "against": against,
        "wins": int((gains > 0).sum()),
        "losses": int((gains < 0).sum()),
        "wilcoxon_p": stats.wilcoxon(gains, zero_method="zsplit").pvalue if gains.any() else 1.0,
    }
