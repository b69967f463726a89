"""Names, fits and a stored experiment for the pages' tests, made without a search."""

from dataclasses import replace
from itertools import product

import numpy as np

from evofuzzy.data.dataset import Dataset
from evofuzzy.experiment.plan import Cell
from evofuzzy.experiment.scores import Score, Trial
from evofuzzy.experiment.store import Result, Store, pack
from evofuzzy.fuzzy.front import Front, Training
from evofuzzy.report.fit_page import write_fit_page
from tests.samples import random_system

MARKUP = "</script><b id=leak>"
COLUMNS = {"speed": f"{MARKUP}速度", "load": "الحمل الكلي", "month": "महीना", "idle": "x" * 70}
TARGET = "שחיקה $\\bad$ {{1}}"
CLASSES = ["καλό", "изношен", "<img src=x id=leak>"]
SETS = [f"=1+1 {MARKUP} 50% a#b?", "数据", "Plant", "plant", "tied", "broken", "last"]
METHODS = ["rules", "قواعد & more", "large", "box"]


def page_of(folder, systems, X, y):
    """Of a fit with no held-out rows."""
    errors = Front(tuple(systems)).errors(X, y)
    front = Front(tuple(systems), 0, Training(tuple(errors), 1.0))
    write_fit_page(folder, front, Dataset("made up", X, y), None)
    return folder / "report.html"


def stored_study(folder):
    """Two methods tie on one set, a run of `box` fails on another, and `large` is always so."""
    store, random, cells = Store(folder), np.random.default_rng(0), []
    for place, (dataset, method, fold, seed) in enumerate(product(SETS, METHODS, (1, 2), (0, 1))):
        cells.append(cell := Cell(dataset, method, fold, seed, str(place)))
        sizes = {"rules": range(1, 25 if dataset == SETS[0] else 4), "large": [120], "box": []}
        systems = [random_system(place, "additive", n) for n in sizes.get(method, [2, 5])]
        errors = random.uniform(1, 2, (len(systems) or 1, 2)) + METHODS.index(method) / 5
        if dataset == "tied" and method in METHODS[:2]:
            errors[:] = 0.5
        scores = [Score(s.complexity, s.n_rules, *errors[i], i == 0) for i, s in enumerate(systems)]
        if method == METHODS[1]:
            scores = [
                replace(s, objectives={"complexity": s.complexity, "word_gap": 1 / s.rules})
                for s in scores
            ]
        history = ((10, 0.1, 3.0), (1000, 1.0 + fold, 1.0)) if len(systems) > 1 else ()
        trial = Trial(tuple(scores or [Score(None, None, *errors[0])]), 10.0, 1.0, history)
        result = Result(cell, trial)
        if (dataset, method, fold, seed) == ("broken", "box", 2, 1):
            result = replace(result, trial=None, failure=f"ValueError: {MARKUP}")
        store.write(cell, pack(result, Front(tuple(systems)) if systems else None))
    store.begin(cells)
    return folder
