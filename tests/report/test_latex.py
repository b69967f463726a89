import re
import subprocess

import numpy as np
import pandas as pd
import pytest

from evofuzzy.experiment.plan import Cell
from evofuzzy.experiment.results import PICKS, Results
from evofuzzy.experiment.scores import Score, Trial
from evofuzzy.experiment.store import Result, Store, pack
from evofuzzy.report.experiment.comparisons import summary_table
from evofuzzy.report.tables import ResultTable

NAMES = ["α-decay", "Größe ą é", "数据 Ж", '[a] $\\x$ 5% a_b "q" `#&~^{', "W" * 40, "*long " * 9]


def stored(folder, datasets, methods, error):
    store = Store(folder)
    cells = [
        Cell(dataset, method, fold, 0, f"{row}-{column}-{fold}")
        for row, dataset in enumerate(datasets)
        for column, method in enumerate(methods)
        for fold in (1, 2)
    ]
    store.begin(cells)
    (folder / "cells").mkdir()
    for cell in cells:
        trial = Trial((Score(cell.fold + 20, 7, 1.0, error(cell)),), 1.0, 1.0)
        (folder / f"cells/{cell.key}.zip").write_bytes(pack(Result(cell, trial)))
    return Results(folder)


def test_sets_go_down_and_methods_across_with_the_best_in_bold(tmp_path):
    errors = {("α-decay", "a"): 1, ("α-decay", "b_sd"): 3, ("z", "a"): 6, ("z", "b_sd"): 5}
    results = stored(
        tmp_path, ["α-decay", "z"], ["a", "b_sd"], lambda c: errors[c.dataset, c.method] + c.fold
    )
    assert [x for x in summary_table(results, "chosen").to_latex().splitlines() if "&" in x][
        :3
    ] == [
        r"dataset & a & b\_sd \\",
        r"$\alpha$-decay & \textbf{2.50 $\pm$ 0.71} & 4.50 $\pm$ 0.71 \\",
        r"z & 7.50 $\pm$ 0.71 & \textbf{6.50 $\pm$ 0.71} \\",
    ]
    highest = ResultTable(
        "t", "T", "", pd.DataFrame({"set": "s", "a": [1], "b": 2}), best="highest"
    )
    assert r"s & 1 & \textbf{2} \\" in highest.to_latex()


@pytest.fixture(scope="module")
def large_tables(tmp_path_factory):
    random = np.random.default_rng(0)
    datasets = [*NAMES, *(f"keel:set{n}" for n in range(34))]
    methods = [*NAMES[:5], "memetic", "ha-paes", "wang-mendel", "boosting"]
    scales = dict(zip(datasets, np.geomspace(1e-9, 1e9, len(datasets)), strict=True))
    results = stored(
        tmp_path_factory.mktemp("run"),
        datasets,
        methods,
        lambda c: scales[c.dataset] * random.random(),
    )
    failures = {"dataset": NAMES, "method": NAMES, "fold": 1, "seed": 0, "failure": "Why. " * 60}
    tables = [summary_table(results, pick) for pick in PICKS]
    tables.append(ResultTable("failures", "", "Failures.", pd.DataFrame(failures)))
    return "".join(table.to_latex() for table in tables)


@pytest.mark.parametrize("options", ["10pt", "11pt,twocolumn", "12pt"])
def test_large_tables_with_any_names_fit_the_page(large_tables, options, program, tmp_path):
    preamble = rf"\documentclass[{options}]{{article}}\usepackage{{booktabs}}\begin{{document}}"
    (tmp_path / "paper.tex").write_text(f"{preamble}\n{large_tables}\\end{{document}}\n", "utf-8")
    command = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
    log = (tmp_path / "paper.log").read_text("latin-1")
    assert done.returncode == 0, log[-2000:]
    assert not re.findall("Overfull.*|Float too large.*|Missing character.*", log)
    assert large_tables.count("keel:set33") >= 16
