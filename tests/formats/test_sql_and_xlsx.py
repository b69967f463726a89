"""SQL in two databases, and workbooks in LibreOffice, against `predict`."""

import re
import sqlite3
import subprocess
import unicodedata
from contextlib import closing
from dataclasses import replace

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import pytest

import evofuzzy as ef
from evofuzzy.formats.spreadsheet import result_columns
from evofuzzy.fuzzy.outputs import AdditiveOutput, EvidenceOutput, LinearOutput
from evofuzzy.fuzzy.rules import Condition, Line, Rule, Slope
from evofuzzy.fuzzy.variables import Nominal, Numeric
from evofuzzy.levels import Spelling
from tests.samples import KINDS, concrete, random_system, same, table

TARGET = Numeric("y", 0, 1, 0)


def random_case(kind, seed, n_rules):
    X = table(20, seed=5)[0]
    X = X.assign(speed=(X["speed"] * 2 - 50).round().astype(int), idle=X["idle"] * 2 - 0.5)
    X.loc[::7, "load"], X.loc[::9, "month"], X.loc[::11, "month"] = np.nan, "unseen", None
    return random_system(seed, kind, n_rules), X


def levels_case(name, levels, cells, missing=()):
    """The prediction tells which level a cell was taken for."""
    rules = tuple(Rule((Condition(name, v),), Line(code + 1.0)) for code, v in enumerate(levels))
    inputs = Nominal(name, levels, levels[1]), Numeric("id", 0, 1, 0)
    system = ef.RuleSystem(inputs, rules, AdditiveOutput(TARGET, 0.0), spelling=Spelling(missing))
    return system, pd.DataFrame({name: cells, "id": range(len(cells))})


def spellings(levels):
    forms = str, str.upper, str.lower, str.swapcase, " {}\xa0".format, "{}x".format
    forms += (lambda t: unicodedata.normalize("NFD", t), lambda t: t.replace(" ", " \xa0"))
    return [*(form(level) for level in levels for form in forms), None, "", "NA", "?", "Leer", "\t"]


def wide_case(n_inputs=300):
    inputs = tuple(Numeric(f"ef_x{i}", 0, 1, 0.5) for i in range(n_inputs))
    line = Line(1.0, tuple(Slope(v.name, i / 7, origin=1 / 3) for i, v in enumerate(inputs)))
    X = pd.DataFrame(
        np.random.default_rng(0).random((3, n_inputs)), columns=[v.name for v in inputs]
    )
    return ef.RuleSystem(inputs, (Rule((), line),) * 3, LinearOutput(TARGET, 0.0)), X


def classes_case(classes):
    slopes = (Line(0.0, (Slope("x", n - 1.0),), str(label)) for n, label in enumerate(classes))
    output = EvidenceOutput("=1+2\n", classes, (0.0, 0.5, 0.0)[: len(classes)])
    system = ef.RuleSystem((Numeric("x", -2, 2, 0),), tuple(Rule((), s) for s in slopes), output)
    return system, pd.DataFrame({"x": [-2000, -1, 0, 1, 2000]})


ODD = "=1+1", "it's", 'say "hi"', "a*", "two\nlines", "x'); --", "back\\", "_x0041_", "L" * 300
SCRIPTS = "Москва", "Straße", "ΟΔΌΣ", "Évry sud", "東京", "İzmir", "съешь ещё этих мягких булок"
ALIKE = "a", "A", "b ", "B", "NA", "(missing)"
CODES = "0", "007", "2.5", "-1", "10", "1-2"
MARKED = replace(concrete(), spelling=Spelling(("-200", "leer")))
CASES = {
    **{
        f"{kind}-{n_rules}": random_case(kind, seed, n_rules)
        for kind in KINDS
        for seed, n_rules in [(3, 8), (1, 0)]
    },
    **{f"{kind}-45": random_case(kind, 4, 45) for kind in ("evidence", "classes", "terms")},
    "odd": levels_case('=A1 "x"\n-- é\'', ODD, spellings(ODD)),
    "scripts": levels_case("город", SCRIPTS, spellings(SCRIPTS), missing=("leer",)),
    "alike": levels_case("select", ALIKE, spellings(ALIKE)),
    "codes": levels_case(
        "c", CODES, [*CODES, "7", "07.0", "2,50", "7.000", ".", "1", "false", "-1.0"]
    ),
    "floats": levels_case("c", CODES, [0.0, 7.0, 2.5, -1.0, 10.0, 100.0, np.nan, -9.0], ("-9",)),
    "truths": levels_case("c", ("False", "True"), [True, False]),
    "bits": levels_case("c", ("False", "True"), [0, 1, 2]),
    "markers": (MARKED, pd.DataFrame({"Cement": [-200, 300], "Age": [True, False], "kind": "b"})),
    "text": (
        MARKED,
        pd.DataFrame({"Cement": ["leer", "", "NA", " 3.5e2"], "Age": 21, "kind": "b"}),
    ),
    "text classes": classes_case(("=1+1", "it's", "007")),
    "number classes": classes_case((1, 2, 5)),
    "truth classes": classes_case((False, True)),
    "wide": wide_case(),
}
UNREADABLE = concrete(), pd.DataFrame({"Cement": ["abc", "1,5", "373"], "Age": 21, "kind": "b"})


def in_sqlite(sql, X):
    with closing(sqlite3.connect(":memory:")) as database:
        X.to_sql("inputs", database, index=False)
        return pd.read_sql(sql, database)


def in_duckdb(sql, X):
    with duckdb.connect() as database:
        return database.register("inputs", X).sql(sql).df()


def sql_of(system, folder):
    ef.export(system, folder / "model.sql")
    return (folder / "model.sql").read_text("utf-8")


def assert_agrees(found, system, X):
    columns, n_targets = result_columns(system), len(system.output.names)
    expected = system.predict(X)
    assert same(
        found[columns[:n_targets]].squeeze(axis=1),
        expected * 1 if expected.dtype == bool else expected,
    )
    if system.output.labels:
        assert same(found[columns[1:]], system.predict_proba(X))


@pytest.mark.parametrize("database", [in_sqlite, in_duckdb])
@pytest.mark.parametrize("case", CASES)
def test_sql_predicts_as_the_model_does(tmp_path, database, case):
    system, X = CASES[case]
    assert_agrees(database(sql_of(system, tmp_path), X), system, X)


@pytest.mark.parametrize("database", [in_sqlite, in_duckdb])
def test_sql_keeps_other_columns_and_guesses_at_nothing(tmp_path, database):
    system, X = UNREADABLE
    sql = sql_of(system, tmp_path)
    found = database(f"SELECT * FROM ({sql})", X.assign(id=[7, 8, 9], total=0))
    assert found["id"].tolist() == [7, 8, 9]
    assert same(found["prediction"].fillna(-1), [-1, -1, *system.predict(X[2:])])
    with pytest.raises((pd.errors.DatabaseError, duckdb.BinderException), match="Age"):
        database(sql, X.drop(columns="Age"))


@pytest.mark.parametrize("database", [in_sqlite, in_duckdb])
@pytest.mark.parametrize("case", ["additive-8", "evidence-8"])
def test_no_column_of_the_table_passes_for_the_working(tmp_path, database, case):
    system, X = CASES[case]
    sql = sql_of(system, tmp_path)
    names = database(sql, X).columns.difference(X.columns)
    decoys = pd.DataFrame(1, X.index, [*names.str.upper(), *(names + "_1")])
    wanted = ", ".join(result_columns(system))
    assert_agrees(database(f"SELECT {wanted} FROM ({sql})", decoys.join(X)), system, X)


def test_what_sql_cannot_hold_is_refused(tmp_path):
    twins = replace(concrete(), inputs=(*concrete().inputs, Numeric("age", 0, 1, 0)))
    for system, why in (twins, "'Age'.* by case"), (wide_case(1000)[0], "SQLite allows 2,000"):
        with pytest.raises(ef.InputError, match=why):
            ef.export(system, tmp_path / "model.sql")
    assert not list(tmp_path.iterdir())


def paste(path, X):
    """With its names, over those that are there."""
    book = openpyxl.load_workbook(path)
    for row, values in enumerate([X.columns, *X.astype(object).to_numpy()], 1):
        for column, value in enumerate(values, 1):
            cell = book["Rows"].cell(row, column)
            cell.value = None if pd.isna(value) else value
            cell.data_type = "s" if isinstance(value, str) else cell.data_type
    book.save(path)


def exported_with_rows(folder, name, system, X):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("evofuzzy.formats.exports.xlsx.N_ROWS", len(X) + 1)
        ef.export(system, path := folder / f"{name}.xlsx")
    paste(path, X)
    return path


def recalculate(program, folder, cases):
    """Into the folder `done`, in one run of LibreOffice."""
    paths = [exported_with_rows(folder, name, *case) for name, case in cases.items()]
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = program("soffice"), profile, "--headless", "--convert-to", "xlsx", "--outdir", "done"
    subprocess.run([*command, *paths], cwd=folder, check=True, capture_output=True, timeout=600)


@pytest.fixture(scope="module")
def workbooks(program, tmp_path_factory):
    folder, (system, X) = tmp_path_factory.mktemp("workbooks"), CASES["additive-8"]
    cases = {
        "unreadable": UNREADABLE,
        "reordered": (system, X[X.columns[::-1]].rename(columns=str.upper)),
        "misnamed": (system, X.rename(columns={"load": "weight"})),
        "untouched": (concrete(), pd.DataFrame()),
    }
    recalculate(program, folder, cases | {n: CASES[n] for n in ("multiplying-8", "words-8")})
    return folder


def recalculated(workbooks, name):
    header, *rows = openpyxl.load_workbook(workbooks / f"done/{name}.xlsx", data_only=True)[
        "Rows"
    ].values
    found = pd.DataFrame(rows, columns=header, dtype=object)
    return found[found["is in use"].astype(bool)], found


def test_a_workbook_predicts_and_doubts_as_the_model_does(program, tmp_path):
    recalculate(program, tmp_path, CASES)
    for case, (system, X) in CASES.items():
        found, everything = recalculated(tmp_path, case)
        assert_agrees(found, system, X)
        for said, doubt in zip(found["doubt"].fillna(""), system.doubts(X), strict=True):
            assert said == re.sub(r""" level ('[^']*'|"[^"]*")""", " level", doubt), case
        assert not everything[result_columns(system)[0]].iloc[-1]


def test_a_new_workbook_works_out_its_example_rule_by_rule(workbooks):
    (row,) = recalculated(workbooks, "untouched")[0].to_dict("records")
    parts = [row[f"Rule {n}: adds\n{text}"] for n, text in enumerate(concrete().rule_texts())]
    assert parts == pytest.approx([-0.339, 0, -20, 0.3])
    assert row["prediction"] == pytest.approx(35.8 + sum(parts))


def test_a_workbook_gives_factors_and_shares(workbooks):
    factors = recalculated(workbooks, "multiplying-8")[0].filter(like=": multiplies by")
    system, X = CASES["multiplying-8"]
    assert same(np.e * factors.prod(axis=1), system.predict(X))
    shares = recalculated(workbooks, "words-8")[0].filter(like=": share of the firing")
    system, X = CASES["words-8"]
    assert same(shares, system.firing(X) / (system.firing(X).sum(axis=1, keepdims=True) + 1e-3))


def test_a_workbook_finds_columns_by_name_and_guesses_at_nothing(workbooks):
    assert_agrees(recalculated(workbooks, "reordered")[0], *CASES["additive-8"])
    misnamed = recalculated(workbooks, "misnamed")[0]
    assert misnamed["prediction"].str.startswith("#").all()
    assert misnamed["doubt"].str.contains("load: no column has this name").all()
    unreadable = recalculated(workbooks, "unreadable")[0]
    assert unreadable["prediction"][:2].tolist() == ["#VALUE!"] * 2
    assert unreadable["doubt"][0] == "Cement: cannot be read"


def test_formulas_keep_within_excel(tmp_path):
    """The functions are those of Excel 2007, and one of 2013."""
    known = """ABS AND CHAR COLUMN COUNTA EXACT EXP IF IFERROR INDEX ISLOGICAL ISNA ISNUMBER LEFT
        LEN LN LOWER MATCH MAX MID MIN OR RIGHT SUBSTITUTE SUMPRODUCT TRIM _xlfn.NUMBERVALUE"""
    for name in "odd", "scripts", "codes", "text classes", "terms-45", "wide":
        book = openpyxl.load_workbook(exported_with_rows(tmp_path, name, *CASES[name]))
        for formula in (cell.value for cell in book["Rows"][2] if cell.data_type == "f"):
            bare = re.sub(r'"[^"]*"', "", formula)
            assert set(re.findall(r"([\w.]+)\(", bare)) <= set(known.split())
            assert len(formula) <= 8192
            assert np.cumsum([(c == "(") - (c == ")") for c in bare]).max() <= 64


def test_the_command_writes_a_workbook_once_and_spares_an_edited_one(run, tmp_path, monkeypatch):
    monkeypatch.setattr("evofuzzy.formats.exports.xlsx.N_ROWS", 5)
    ef.save(concrete(), "model.json")
    assert [run("export", "model.json", "model.xlsx").status for _ in range(2)] == [0, 0]
    paste(tmp_path / "model.xlsx", UNREADABLE[1])
    assert "--overwrite" in run("export", "model.json", "model.xlsx").err
