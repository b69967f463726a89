"""The sections of each page of results/."""

import numpy as np
import pandas as pd

from benchmarks.accuracy import THE_SIX, geometric_mean
from benchmarks.publish.studies import MARKS, PEERS, over
from evofuzzy.experiment.hypervolume import SCALING, hypervolumes
from evofuzzy.experiment.results import PICKS
from evofuzzy.experiment.statistics import compare
from evofuzzy.report.tables import ResultTable

SIZES = 8, 15, 30


def regression(results):
    errors = results.means()
    smaller = errors.index[errors["anfis"].notna()]
    caption = (
        "Each method's chosen model. Ratios of test error are geometric means over the sets, rules "
        "and complexity are medians, and the hypervolume is a mean. The six sets are the first six below."
    )
    groups = {"six sets": THE_SIX, "sets without †": results.untuned}
    return [
        _section(f"On {len(errors)} sets", caption, _overview(results, errors.index)),
        _by_size(results, ["additive", "memetic", "ha-paes", "mars", "mars-plain", "tree"], groups),
        *_against_baselines(results),
        _section(
            "Every learner",
            f"As the first table, on the {len(smaller)} smaller sets.",
            _overview(results, smaller),
        ),
        _concrete(results),
        _section("Test half MSE", f"The mean over all runs. {MARKS}", errors, results),
        _section("Test hypervolume", SCALING, _volumes(results).dropna(axis=1), results),
    ]


def _overview(results, sets):
    """Of the methods that ran on all those sets."""
    errors = results.means().loc[sets].dropna(axis=1)
    boosting, six = errors["boosting"], errors.loc[THE_SIX]
    columns = {
        **_standing(errors),
        "÷ boosting": over(errors, boosting),
        "its median": errors.div(boosting, axis=0).median(),
        "on sets without †": over(errors[errors.index.isin(results.untuned)], boosting),
        "six sets ÷ Cubist": over(six, six["cubist"]),
        "rules": results.means("rules").loc[sets].median().round(),
        "complexity": results.means("complexity").loc[sets].median().round(),
        "hypervolume": _volumes(results).loc[sets].mean(),
    }
    return pd.DataFrame(columns, errors.columns).sort_values("mean rank")


def classes(results):
    losses, accuracies = results.means(), results.means("test_accuracy")
    whole = losses.dropna(axis=1)  # the methods that ran on every set
    overview = {
        **_standing(whole),
        "log loss": geometric_mean(losses),
        "÷ boosting": over(losses, losses["boosting"]),
        "accuracy": accuracies.mean(skipna=False),
        "AUC": results.means("test_auc").mean(skipna=False),
        "complexity": results.means("complexity").median().round(),
    }
    caption = (
        "Each method's chosen model, ranked by test log loss. That is a geometric mean over the "
        "sets, the accuracy and AUC are means, and the complexity is a median."
    )
    return [
        _section(
            "Methods", caption, pd.DataFrame(overview, whole.columns).sort_values("mean rank")
        ),
        *_against_baselines(results),
        _section("Test log loss", f"The mean over all runs. {MARKS}", losses, results),
        _section("Test accuracy", "The mean over all runs.", accuracies, results),
    ]


def protocol(results):
    first, volumes = results.picked("first"), _volumes(results)
    by_method = first.assign(length=first["complexity"] / first["rules"]).groupby("method")
    errors = results.by_set(first, "test_error")
    overview = {
        "FIRST ÷ ha-paes": over(errors, errors["ha-paes"]),
        "its rules": by_method["rules"].mean(),
        "their length": by_method["length"].mean(),
        "hypervolume": volumes.mean(),
    }
    caption = (
        f"FIRST is {PICKS['first']}. The ratio of its test error is a geometric mean over the sets."
    )
    pairs = compare(-volumes).pairs.drop(columns="holm_p").set_index("method")
    return [
        _section("Methods", caption, pd.DataFrame(overview).loc[results.methods]),
        _section("Test hypervolume", f"{SCALING} {MARKS}", volumes, results),
        _section("Pairs", "Sets won and lost by hypervolume, and Wilcoxon's test.", pairs),
        *(
            _section(
                pick.upper(),
                f"Test half MSE of {PICKS[pick]}, as the mean of 30 runs.",
                results.means(pick=pick),
                results,
            )
            for pick in ("first", "median", "last")
        ),
    ]


def _standing(errors):
    winners = errors.idxmin(axis=1).value_counts().reindex(errors.columns, fill_value=0)
    return {"mean rank": errors.rank(axis=1).mean(), "sets won": winners.astype(float)}


def _by_size(results, methods, groups):
    boosting = results.means()["boosting"]
    columns = {
        f"{group}, within {size}": over(results.errors_within(size).loc[sets, methods], boosting)
        for group, sets in groups.items()
        for size in SIZES
    }
    caption = (
        "Test error over boosting's, within so many conditions. Each run gives its most accurate "
        "model on the training rows, among those no larger than the one that it selects."
    )
    return _section("At a given size", caption, pd.DataFrame(columns))


def _concrete(results):
    """The README's example."""
    name, fronts = "keel:concrete", ["additive", "memetic", "ha-paes", "mars", "mars-plain"]
    errors = {
        "within 5 conditions": results.errors_within(5).loc[name, fronts],
        "chosen": results.means().loc[name],
    }
    errors = pd.DataFrame(errors).loc[[*fronts, "linear", "boosting"]]
    constant = results.runs.loc[results.runs["dataset"] == name, "constant_error"].mean()
    caption = "Test R²: one less the mean test error over that of the training rows' mean."
    return _section("Concrete", caption, 1 - errors / constant)


def _against_baselines(results):
    errors = results.means()
    theirs = errors.loc[:, errors.columns.isin(PEERS)]
    ours, ratios = errors.drop(columns=theirs.columns), theirs.rdiv(errors["additive"], axis=0)
    duels = {
        name: {
            "sets": len(own := ratios[name].dropna()),
            "it wins": int((own > 1).sum()),
            "additive ÷ it": geometric_mean(own),
            "median": own.median(),
            "worst": own.max(),
            "on": results.labels[own.idxmax()],
            "Wilcoxon p": _wilcoxon(errors[["additive", name]].dropna()),
        }
        for name in theirs
    }
    winners = {
        "best baseline": theirs.idxmin(axis=1),
        "additive ÷ it": ours["additive"] / theirs.min(axis=1),
        "our best": ours.idxmin(axis=1),
        "our best ÷ it": ours.min(axis=1) / theirs.min(axis=1),
    }
    return [
        _section(
            "The default against each baseline",
            "Ratios of test error, and their geometric mean. Above 1, the baseline wins.",
            pd.DataFrame.from_dict(duels, orient="index"),
        ),
        _section(
            "Best of each side",
            f"Above 1, the baseline wins. Both bests are picked by test error. {MARKS}",
            pd.DataFrame(winners),
            results,
        ),
    ]


def _wilcoxon(errors):
    pairs = compare(np.log(errors)).pairs
    return np.nan if pairs is None else pairs["wilcoxon_p"].item()


def _volumes(results):
    return results.by_set(hypervolumes(results.complete_models), "hypervolume")


def _section(title, caption, numbers, sets_of=None):
    """Its rows are methods, or the sets of some results."""
    numbers = numbers.rename(sets_of.labels) if sets_of else numbers
    numbers = numbers.rename_axis(index="set" if sets_of else "method", columns=None).reset_index()
    table = ResultTable(title, title, caption, numbers, verbatim_header=True)
    return f"## {title}\n\n{table.to_markdown()}"
