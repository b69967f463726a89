"""The weighted classifier beside ex-fuzzy's, on the same folds: python -m benchmarks.classifier"""

from benchmarks.timing import best_time, first_fold, timed  # isort: skip

import time

import numpy as np
import pandas as pd
from ex_fuzzy.evolutionary_fit import BaseFuzzyRulesClassifier
from ex_fuzzy.ferl import FERL

import evofuzzy as ef

SEVEN = ("iris", "wine", "pima", "newthyroid", "glass", "ecoli", "bupa")
MODELS = {
    "ours": ef.WeightedRuleClassifier,
    "ex-fuzzy genetic": lambda: BaseFuzzyRulesClassifier(nRules=15, nAnts=3),
    "ex-fuzzy FERL": lambda: FERL(max_rules=15),
}


def trial(make, train, test):
    classes, codes = np.unique(np.asarray(train.y), return_inverse=True)
    model = make()
    seconds, _ = timed(lambda: model.fit(train.X.to_numpy(), codes), time.process_time)
    guessed = np.asarray(model.predict(test.X.to_numpy()), int)
    return np.mean((guessed >= 0) & (classes[guessed] == np.asarray(test.y))), seconds


if __name__ == "__main__":
    train = first_fold("pima")[0]
    rules = ef.WeightedRuleClassifier(tune="none").fit(train.X, train.y).system_
    for optimizer in "quasi-newton", "genetic":
        weights, sets = (
            best_time(
                lambda tune=tune, o=optimizer: ef.WeightedRuleClassifier(
                    rules=rules, tune=tune, optimizer=o
                ).fit(train.X, train.y)
            )
            for tune in ("weights", "sets")
        )
        print(
            f"{optimizer}: weights {weights * 1e3:.0f} ms, sets {sets * 1e3:.0f} ms, {sets / weights:.1f}×"
        )
    rows = [
        (label, name, *trial(make, *fold))
        for name in SEVEN
        for fold in ef.load_dataset(f"keel:{name}").folds()
        for label, make in MODELS.items()
    ]
    table = pd.DataFrame(rows, columns=["model", "set", "accuracy", "seconds"])
    print(table.groupby("model")[["accuracy", "seconds"]].mean().round(3))
