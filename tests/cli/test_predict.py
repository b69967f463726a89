"""New rows are read as the training rows were.

In train.csv and its relatives, cost = 2 × temp + 0.02 × load, plus 0, 50 or 100 for the site.
"""

import csv
import io
import runpy
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import evofuzzy as ef

FILES = Path(__file__).parents[1] / "data/everyday"
TRAIN = (FILES / "train.csv").read_text(encoding="utf-8")


@pytest.fixture
def write(run):
    def write(text, name="new.csv"):
        Path(name).write_text(text, encoding="utf-8")
        return name

    return write


@pytest.fixture
def fit(run):
    """It leaves nothing but a copy of the model file."""

    def fit(path, *options):
        done = run("fit", path, *options, "--method", "subtractive", "--out", "out", "--no-holdout")
        assert done.status == 0, done.err
        shutil.copy("out/model.json", "copy.json")
        shutil.rmtree("out")
        return ef.load("copy.json").selected

    return fit


@pytest.fixture
def predict(run):
    def predict(path, *options):
        done = run("predict", "copy.json", path, *options)
        assert done.status == 0, done.err
        header, *rows = csv.reader(io.StringIO(done.out))
        done.columns = dict(zip(header, map(list, zip(*rows, strict=True)), strict=True))
        done.values = [float(cell) if cell else None for cell in done.columns["prediction"]]
        return done

    return predict


def test_a_percentage_is_the_same_in_a_workbook_and_in_its_csv(run, fit, predict, write):
    shares = [0.2 + step / 50 for step in range(30)]
    pd.DataFrame({"wet": shares, "mass": [300 * each for each in shares]}).to_excel(
        "all.xlsx", index=False
    )
    signed = write("wet,mass\n" + "".join(f"{each:.0%},{300 * each:.1f}\n" for each in shares))
    bare = write(Path(signed).read_text().replace("%", ""), "bare.csv")
    for trained, new in ("all.xlsx", signed), (signed, "all.xlsx"):
        fit(trained)
        assert predict(new).values[:2] == about(60, 66)
    assert "write 48% or 0.48, and not 48" in run("predict", "copy.json", bare).err
    system = fit(bare)
    assert "1% may be 1 or 0.01" in run("predict", "copy.json", signed).err
    for rows in pd.read_csv(signed), ef.load_dataset(signed).X:
        with pytest.raises(ef.InputError, match="'wet' is in %, and training had plain numbers"):
            system.predict(rows)


def about(*values):
    return [value and pytest.approx(value, abs=1.5) for value in values]


@pytest.mark.parametrize(
    ("trained", "options", "new", "expected"),
    [
        ("de_train.csv", [], "de_new.csv", [20, 80]),
        ("miss_train.csv", ["--missing", "-200"], "miss_new.csv", [64]),
        ("flag.csv", [], "flag_new.csv", [62, 22]),
        ("code_train.csv", ["--nominal", "site"], "code_float.csv", [40, 90, 140]),
        ("train.csv", [], "empty_row.xlsx", [40, None, 240]),
        ("percent_in.csv", [], "percent_new.csv", [165, 168, 163.5, 165]),
    ],
)
def test_a_copy_of_the_model_file_is_enough(fit, predict, trained, options, new, expected):
    system = fit(FILES / trained, *options)
    assert predict(FILES / new).values == about(*expected)
    if new.endswith(".csv"):
        for kind in None, str:
            frame = pd.read_csv(FILES / new, sep=";" if new == "de_new.csv" else ",", dtype=kind)
            if kind or new != "de_new.csv":  # else pandas has read 2.000 as 2
                assert system.predict(frame).tolist() == about(*expected)


def test_a_marker_holds_beside_another_and_in_exports(fit, predict, write, program):
    system = fit(FILES / "miss_train.csv", "--missing", "-200")
    new = write("temp,load,site\n-200.0,1000,north\n-9,1000,north\n10,1000,north\n")
    assert predict(new, "--missing", "-9").values == about(64, 64, 40)
    ef.export(system, "model.py")
    exported = runpy.run_path("model.py")["predict"]
    assert [exported({"Temp ": -200, "load": 1000, "site": " NORTH"})] == about(64)
    ef.export(system, "model.c")
    subprocess.run([program("gcc"), "-DEVOFUZZY_MAIN", "model.c", "-o", "model", "-lm"], check=True)
    row = f"-200 1000 {system.inputs[2].levels.index('north')}"
    assert [float(subprocess.check_output("./model", input=row.encode()))] == about(64)


def test_a_model_fitted_in_python_knows_how_its_file_was_read(tmp_path):
    train, _ = next(ef.load_dataset(FILES / "miss_train.csv", missing=["-200"]).folds())
    ef.save(ef.SubtractiveRegressor().fit(train.X, train.y), tmp_path / "model.json")
    system = ef.load(tmp_path / "model.json").selected
    assert system.predict([-200, 1000, "north"]) == system.predict([None, 1000, "north"])


def test_true_and_false_match_a_column_of_ones_and_zeros(fit, predict, write):
    fit(write((FILES / "flag.csv").read_text().replace("True", "1").replace("False", "0")))
    assert predict(write("heater,x\nTRUE,2\nfalse,2\n")).values == about(62, 22)


def test_names_and_levels_match_across_case_padding_and_unicode(fit, predict, write):
    fit(FILES / "train.csv")
    done = predict(write(" SITE,Load ,Temp\nNorth ,1000,10\nZU\u0308RICH,1000,10\n"))
    assert (done.values, done.columns["doubt"], done.err) == (about(40, 140), ["", ""], "")


def test_what_training_tells_apart_stays_apart(fit, predict, write, run):
    fit(write(TRAIN.replace("south", "North")))
    done = predict(write("temp,load,site\n10,1000,north\n10,1000, North\n10,1000,NORTH\n"))
    assert done.values[:2] == about(40, 90)
    assert done.columns["doubt"] == ["", "", "site: unseen level 'NORTH'"]
    refused = run("predict", "copy.json", write("Temp,TEMP,load,site\n1,2,1000,north\n"))
    assert (refused.status, "'Temp' or 'TEMP'" in refused.err) == (2, True)


def test_the_target_is_not_taken_for_an_input_of_a_like_name(fit, write, run):
    fit(write(TRAIN.replace("cost", "Temp")))
    assert run("predict", "copy.json", write("Temp,load,site\n10,1000,north\n")).status == 2


def test_missing_is_a_level_where_training_has_it(fit, predict, write):
    system = fit(write(TRAIN.replace("south", "NA")))
    done = predict(write("temp,load,site\n10,1000,NA\n10,1000,\n"))
    assert (done.values, done.columns["doubt"]) == (about(90, 90), ["", ""])
    ef.export(system, "model.py")
    for run_row in runpy.run_path("model.py")["predict"], lambda row: system.predict(row)[0]:
        assert [run_row([10, 1000, site]) for site in ("NA", None)] == about(90, 90)


def test_a_level_that_is_spelled_as_missing(predict, write):
    rows = pd.read_csv(FILES / "train.csv").replace("south", "NA")
    ef.save(ef.SubtractiveRegressor().fit(rows.drop(columns="cost"), rows["cost"]), "copy.json")
    done = predict(write("temp,load,site\n10,1000,NA\n10,1000,?\n"))
    assert done.values[:1] == about(90)
    assert done.columns["doubt"] == ["", "site: missing and filled"]


def test_doubts_are_named_and_counted(fit, predict, write):
    fit(FILES / "train.csv")
    done = predict(
        write("temp,load,site\n41,1000,north\n,1000,east\n400,1000,north\n?,900,south\n")
    )
    assert list(done.columns) == ["prediction", "doubt"]
    assert done.columns["doubt"] == [
        "",
        "temp: missing and filled; site: unseen level 'east'",
        "temp: far outside the training range",
        "temp: missing and filled",
    ]
    for count in "3 of 4 rows", "filled in 2 rows", "range in 1 row", "level in 1 row ('east')":
        assert count in done.err


def test_a_needed_column_with_nothing_usable_is_refused(fit, predict, write, run):
    system = fit(FILES / "train.csv")
    for path, name in (FILES / "allmissing.csv", "temp"), (FILES / "code_float.csv", "site"):
        done = run("predict", "copy.json", path)
        assert (done.status, done.out, f"column {name!r}" in done.err) == (2, "", True)
        with pytest.raises(ef.InputError, match=f"{name}.*no usable cell"):
            system.predict(pd.read_csv(path))
    assert all(predict(write("temp,load,site\n1,900,east\n2,900,east\n")).columns["doubt"])


def test_another_unit_is_refused(fit, predict, write, run):
    system = fit(write("mass,y\n" + "".join(f"{n} kg,{2 * n}\n" for n in range(30))))
    assert "is in lb, and was in kg" in run("predict", "copy.json", write("Mass\n9 lb\n")).err
    with pytest.raises(ef.InputError, match="is in lb"):
        system.predict(["9 lb"])
    assert predict(write("mass\n9 KG\n"), "--numeric", "mass").values == about(18)


def test_lines_match_one_for_one_and_kept_cells_stay_as_written(fit, predict, write):
    fit(FILES / "train.csv")
    rows = "007,10.50,1000,north\n,,,\n=1+1,20,1000,south\nNA,20,1000,north\nTotal,50.5,3000,\n"
    done = predict(write(f"id,temp,load,site\n,C,kW,\n{rows}"), "--keep", "ID", "--keep", "temp")
    assert list(done.columns) == ["ID", "temp", "prediction", "doubt"]
    assert done.values == about(None, 41, None, 110, 60, None)
    assert done.columns["ID"] == ["", "007", "", "'=1+1", "NA", "Total"]
    assert done.columns["temp"][1] == "10.50"
    assert "left out line 7: totals" in done.err


@pytest.mark.parametrize(("name", "cause"), [("code", "no column 'code'"), ("doubt", "clash")])
def test_a_column_that_cannot_be_kept(fit, write, run, name, cause):
    fit(FILES / "train.csv")
    new = write("temp,load,site,doubt\n1,900,north,x\n")
    assert cause in run("predict", "copy.json", new, "--keep", name).err


def test_a_header_of_years_is_known_again(fit, predict):
    fit(FILES / "year_header.csv", "--header", 1)
    assert len(predict(FILES / "year_header.csv").values) == 40
