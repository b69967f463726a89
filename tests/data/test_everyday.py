"""Files in the shapes that people really have."""

import io
import json
import re
import zipfile
from dataclasses import asdict
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import evofuzzy as ef
from evofuzzy.data.load import load_table
from evofuzzy.levels import Spelling

FILES = Path(__file__).parent / "everyday"
SOIL = pd.read_csv(FILES / "units_row.csv", skiprows=[1])
ROWS = SOIL.to_csv(index=False, header=False)
NAMES = "air,rh,soil\n"


@pytest.fixture
def write(tmp_path):
    def write(text, name="site.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


def assert_soil(data):
    assert pd.concat([data.X, data.y], axis=1).to_dict("list") == SOIL.to_dict("list")


def said(data):
    return "\n".join(data.describe())


@pytest.mark.parametrize("name", ["units_row.csv", "stacked.csv", "rownames.txt"])
def test_units_stacked_tables_and_row_names(name):
    assert_soil(ef.load_dataset(FILES / name))


@pytest.mark.parametrize(
    "text",
    [
        '"TOA5","CR1000","north","1234","Std.22","CPU:x.CR1"\n'
        + NAMES
        + "C,%,mV\n,Avg,Smp\n"
        + ROWS,
        "Serial,1234\nStarted,2024-01-01\nSite,north,field\n\n" + NAMES + "[C],[%],-\n" + ROWS,
        NAMES + "2 m,2 m,10 cm\nC,1,mV\n" + ROWS,
        "Serial,1234,\n" + NAMES + ROWS,
        "Weather,,Ground\n" + NAMES + ROWS,
        "sep=,\n" + NAMES + "\n" + ROWS,
        "```csv\n" + NAMES + ROWS + "```\n",
        NAMES + ROWS + "\nSource: our logger\nChecked,,\n",
        NAMES + ROWS.replace("\n", "\n# restarted\n", 1),
        "Day 1\n" + NAMES + "C,%,mV\n" + ROWS.replace("\n", f"\n\nDay 2\n{NAMES}C,%,mV\n", 1),
        "# air rh soil\n" + ROWS.replace(",", " "),
        SOIL.to_csv(sep=" ", index_label=False),
        SOIL.rename(index="r{}".format).to_csv(index_label=False),
    ],
    ids=range(13),
)
def test_lines_that_are_not_rows(write, text):
    assert_soil(ef.load_dataset(write(text)))


def test_a_logger_with_times(write):
    top = "TOA5,mast,CR1000,x.CR1\nTIMESTAMP,RECORD,air,soil\nTS,RN,C,mV\n,,Avg,Smp\n"
    rows = "".join(f"2024-01-01 00:{n:02}:00,{n},{n % 7},{n / 2}\n" for n in range(30))
    data = ef.load_dataset(write(top.replace("x.CR1", "1234") + rows))
    assert (list(data.X), data.y.tolist()) == (["air"], [n / 2 for n in range(30)])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("site,x,y\n" + "north,1,2\n" * 9 + "nor", "line 11: 1 values"),
        ("site,x,y\nnorth,ERR,ERR\n" + "north,1,2\n" * 9, "line 2: 'ERR'"),
        ("x,y\n<0.5,<0.1\n" + "1,2\n" * 9, "line 2: '<0.5'"),
        ("lat,lon,alt\n52,4,12\n\n" + NAMES + ROWS, "line 4: 'air'.*--header 4"),
        ("lat,lon\n52,4\n\nx\n" + "1\n" * 9, "--header 4"),
        (NAMES + ROWS + "rh,air,soil\n" + ROWS, "line 62: 'rh'"),
        (NAMES + ROWS + '1,2,"cut\n' + ROWS, "line 62: a quotation mark"),
        ('x,note,y\n1,"two\nlines",2\n3,a,4\n5,b,6\n7,b,8o\n', "line 6: '8o'"),
    ],
    ids=range(8),
)
def test_a_damaged_row_is_not_taken_for_a_remark(write, text, message):
    with pytest.raises(ef.InputError, match=message):
        ef.load_dataset(write(text))


@pytest.mark.parametrize(
    "top", ["site,2021,2022,2023", "site,1990,2000,2005", "Yields\nsite,5,10,25", "0,1,2,3"]
)
def test_a_header_of_numbers_is_asked_about(write, top):
    rows = (FILES / "year_header.csv").read_text().partition("\n")[2]
    path, line = (
        write(f"{top}\n{rows.replace('n', '') if top[0] == '0' else rows}"),
        1 + ("\n" in top),
    )
    with pytest.raises(ef.InputError, match=f"--header {line} or --header 0"):
        ef.load_dataset(path)
    data = ef.load_dataset(path, header=line)
    assert (len(data), data.y.name) == (40, top.split(",")[-1])


def test_a_first_row_is_no_header_for_being_of_an_early_class(write):
    rows = "".join(f"{1 + n / 10},{7 + n % 3},{'ab'[n > 19]}\n" for n in range(80))
    assert ef.load_dataset(write(rows)).y.tolist() == ["a"] * 20 + ["b"] * 60


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_lone_accent_far_down_a_large_file(tmp_path, encoding):
    """In UTF-8 its two bytes lie on either side of a megabyte."""
    text = "site,y\n" + "north,1\n" * (2**17 - 1) + "é,2\n" + "north,3\n" * 2**14
    (tmp_path / "large.csv").write_bytes(text.encode(encoding))
    data = ef.load_dataset(tmp_path / "large.csv")
    assert data.X["site"][data.y == 2].tolist() == ["é"]


def test_percentages(write):
    assert load_table(FILES / "percent_new.csv").frame["humidity"][1:3].tolist() == [0.56, 0.545]
    data = ef.load_dataset(write("x;y\n1234,5 %;1\n\N{MINUS SIGN}2 %;2\n30;3\n"))
    assert data.X["x"].tolist() == [12.345, -0.02, 0.3]
    with pytest.raises(ef.InputError, match="line 3: '30%' in column 'x' is written unlike"):
        ef.load_dataset(write("x,y\n0.48,1\n30%,2\n0.51,3\n"))


@pytest.mark.parametrize(
    "cells",
    [
        ["$1,234.50", "-$2.00", "$30"],
        ["$ 1,234.50", "($2.00)", " $30 "],
        ["1.234,50 €", "-2,00 €", "30 €"],
        ["CHF 1'234.50", "CHF -2", "CHF 30"],
        ["1\xa0234,5 kg", "-2 kg", "30 kg"],
        ["1234.5kg", "-2 kg", "30kg"],
        ["1234.5", "2-", "+3e1"],
        ["1234,5 °C", "\N{MINUS SIGN}2 °C", "30"],
    ],
)
def test_amounts_are_numbers_and_stay_the_target(write, cells):
    data = ef.load_dataset(write("x\tcost\n" + "".join(f"1\t{cell}\n" for cell in cells)))
    assert (data.y.name, data.y.tolist()) == ("cost", [1234.5, -2, 30])


def test_whole_dollars_have_thousands(write):
    data = ef.load_dataset(write('x,y\n1,"$245,000"\n2,$950\n3,"$1,200"\n'))
    assert data.y.tolist() == [245_000, 950, 1200]


@pytest.mark.parametrize(
    "cells", [["$1", "€2", "$3"], ["1 kg", "2 lb", "3 kg"], ["1 k", "2 k", "3"]]
)
def test_different_units_are_never_one_scale(write, cells):
    frame = load_table(write("x,y\n" + "".join(f"{cell},1\n" for cell in cells))).frame
    assert frame["x"].tolist()[:2] == cells[:2]


@pytest.mark.parametrize(
    "levels", [["10 mg", "20 mg", "placebo"], ["3g", "4g", "wifi"], ["(1)", "(2)", "(3)"]]
)
def test_labels_with_digits_in_them_are_levels(write, levels):
    text = "group,y\n" + "".join(f"{level},{n}\n" for n, level in enumerate(levels * 3))
    assert ef.load_dataset(write(text)).X["group"].tolist() == levels * 3


def test_a_few_days_without_a_year_are_levels(write):
    days = ["May 1", "May 15", "1-Jun"] * 3
    data = ef.load_dataset(write("sown,x,cut\n" + "".join(f"{d},1,{d}\n" for d in days)))
    assert data.X["sown"].tolist() == data.y.tolist() == days


def test_a_spreadsheets_accounting_format(write):
    text = 'x,y\n1," $1,200.50 "\n2, $-   \n3, $(12.00)\n4, $ (3.00)\n'
    assert ef.load_dataset(write(text)).y.tolist() == [1200.5, 0, -12, -3]


def test_three_decimals_throughout_between_semicolons(write):
    data = ef.load_dataset(write("x;y\n1.250;20.125\n2.500;31.000\n3.125;7.750\n"))
    assert data.y.tolist() == [20.125, 31, 7.75]
    assert "--decimal" in said(data)
    assert not ef.load_dataset(write("x;y\n1.250;20.125\n0.500;31.000\n")).notes
    with pytest.raises(ef.InputError, match="decimal or thousands"):
        ef.load_dataset(write("x;y\n1.250;20.125\n950;31.000\n"))


def test_a_slip_among_amounts_is_named(write):
    with pytest.raises(ef.InputError, match="line 8: 'ten'"):
        ef.load_dataset(write("dose,y\n" + "10 mg,1\n20 mg,2\n" * 3 + "ten,3\n"))


def test_names_that_are_percentages(write):
    assert list(ef.load_dataset(write(f"5%,10%,yield\n{ROWS}")).X) == ["5%", "10%"]


def test_a_detection_limit_is_named(write):
    with pytest.raises(ef.InputError, match=r"'<0\.5' in column 'lead'"):
        ef.load_dataset(FILES / "limit.csv")
    with pytest.raises(ef.InputError, match="line 2: 'ND' in column 'y'"):
        ef.load_dataset(write("x,y\n" + "1,ND\n" * 20 + "2,0.7\n3,0.9\n"))
    bands = ef.load_dataset(write("age,y\n<18,1\n18-65,2\n>65,3\n<18,4\n"))
    assert bands.X["age"].tolist() == ["<18", "18-65", ">65", "<18"]


def test_the_training_files_decimal_mark_settles_a_new_file(write):
    trained = ef.load_dataset(FILES / "de_train.csv", missing=["-200"])
    assert trained.X["rpm"][0] == 1137
    stored = json.loads(json.dumps(asdict(trained.spelling)))
    assert stored == {"missing": ["-200"], "decimal": ",", "units": [], "weight": None}
    with pytest.raises(ef.InputError, match=r"2\.000 .*--decimal"):
        load_table(FILES / "de_new.csv")

    def rpm(path, **options):
        return (
            load_table(path, fallback=Spelling(**stored), **options).frame["rpm"].fillna(0).tolist()
        )

    assert rpm(FILES / "de_new.csv") == [2000, 8000]
    assert rpm(write("rpm\n2,5\n3,25\n")) == [2.5, 3.25]
    assert rpm(write("rpm,kw\n2.000,1\n2.5,1\n-200,1\n-9,1\n"), missing="-9") == [2, 2.5, 0, 0]


def test_a_decimal_comma_far_down_settles_the_rows_above(write):
    frame = load_table(write("a;b\n" + "1.250;1\n" * 500 + "2;2,5\n")).frame
    assert (frame["a"].iloc[0], frame["b"].iloc[-1]) == (1250, 2.5)


def test_a_totals_row_is_left_out_and_said():
    data = ef.load_dataset(FILES / "total_row.csv")
    assert data.y.tolist() == SOIL["soil"].tolist()
    assert "left out line 62: totals" in said(data)


@pytest.mark.parametrize(
    "below",
    [
        "1111.2,3801,4117.5",
        ",,4117.5",
        "18.52,63.35,4117.5",
        "1111.2,3801,4117.5\n18.52,63.35,68.625",
        "Total,3000,4000",
        "Total,3801,4117.5",
        "\nGrand total:,3801,4118",
        "Sum,3801,4117.5\nMean,63.35,68.6\nMax,{rh},{soil}".format(**SOIL.max()),
    ],
)
def test_totals_with_or_without_a_label(write, below):
    assert_soil(ef.load_dataset(write(f"{NAMES}{ROWS}{below}\n")))


def test_subtotals_without_labels(write):
    table = load_table(write("site,x,y\na,1,2\na,3,5\n,4,7\nb,2,1\nb,6,8\n,8,9\n,12,16\n"))
    assert (table.frame["y"].tolist(), table.skipped) == ([2, 5, 1, 8], (4, 7, 8))


@pytest.mark.parametrize("total", ["north,1111.2,3801,4117.5", ",{air},{rh},4117.5"])
def test_a_total_may_repeat_a_level_or_hold_peaks(write, total):
    rows = "".join(f"north,{row}\n" for row in ROWS.splitlines())
    data = ef.load_dataset(write(f"site,{NAMES}{rows}{total.format(**SOIL.max())}\n"))
    assert data.y.tolist() == SOIL["soil"].tolist()


def test_a_total_above_the_rows_and_subtotals_among_them(write):
    assert_soil(ef.load_dataset(write(f"{NAMES}1111.2,3801,4117.5\n{ROWS}")))
    text = "site,x,y\na,1,2\na,3,5\na Total,4,7\nb,2,1\nb,6,8\nb Total,8,9\nTotal,12,16\n"
    table = load_table(write(text))
    assert (table.frame["y"].tolist(), table.skipped) == ([2, 5, 1, 8], (4, 7, 8))
    assert list(table.frame["site"].cat.categories) == ["a", "b"]


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2\n2,4\n3,6\n",
        "x,y\n" + "".join(f"{2**n},{2**n}\n" for n in [0, *range(12)]),
        NAMES + ROWS + "20,70,4117.5\n",
        "brand,x,y\nShell,1,2\nTotal,3,5\nShell,4,1\nEsso,2,2\nTotal,2,9\n",
        "grade,x,y\naverage,1,2\ngood,3,6\naverage,2,4\n",
        "grade,x,y\n" + "good,3,6\nbad,1,2\n" * 3 + "average,3,2\n",
        "x,y\n" + "0,0\n" * 20,
        "damage,age,km,y\n" + "dent,3,60,2\nglass,8,90,1\n" * 3 + "Total loss,5,70,40\n",
        "site,x,y\na,1,2\na,3,5\n,4,7\nb,2,1\nb,6,8\n,5,5\n",
    ],
    ids=range(9),
)
def test_real_rows_are_not_taken_for_totals(write, text):
    assert len(load_table(write(text)).frame) == text.count("\n") - 1


def test_merged_cells_hold_in_all_their_rows():
    temperatures = ef.load_dataset(FILES / "merged.xlsx").X["cure_temp"]
    sheet = openpyxl.load_workbook(FILES / "merged.xlsx").active
    assert temperatures.tolist() == [sheet.cell(2 + row // 10 * 10, 1).value for row in range(60)]


def test_a_workbook_with_a_merged_title_and_numbers_as_text(tmp_path):
    book = openpyxl.Workbook()
    for row in ["Trial"], ["x", "y"], [1.137, "2,5"], [2, 3.5], [3, "1.250"], [True, 4]:
        book.active.append(row)
    book.active.merge_cells("A1:B1")
    book.save(tmp_path / "trial.xlsx")
    frame = load_table(tmp_path / "trial.xlsx").frame
    assert frame.to_dict("list") == {"x": [1.137, 2, 3, "True"], "y": [2.5, 3.5, 1250, 4]}


def test_a_sheet_of_prose_is_passed_over(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "soil.xlsx") as book:
        pd.DataFrame({"About": ["Readings"]}).to_excel(book, sheet_name="Notes", index=False)
        SOIL.to_excel(book, sheet_name="Data", index=False)
    assert_soil(data := ef.load_dataset(path))
    assert "sheet 'Data'" in said(data)


def test_an_old_workbook():
    assert ef.load_dataset(FILES / "old.xls").y.tolist() == list(range(0, 60, 2))


def test_an_open_document_with_merged_cells(tmp_path):
    def cell(value, more=""):
        kind = f'"float" office:value="{value}"' if isinstance(value, int) else '"string"'
        opening = f"<table:table-cell office:value-type={kind} {more}>"
        return f"{opening}<text:p>{value}</text:p></table:table-cell>"

    rows = [
        cell("x") + cell("y"),
        cell(20, 'table:number-rows-spanned="2"') + cell(1),
        "<table:covered-table-cell/>" + cell(2),
        cell(30) + cell(3),
    ]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "trial.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="One">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    data = ef.load_dataset(tmp_path / "trial.ods")
    assert (data.X["x"].tolist(), data.y.tolist()) == ([20, 20, 30], [1, 2, 3])


@pytest.mark.parametrize("name", ["cut.xlsx", "cut.xls", "cut.ods"])
def test_a_damaged_workbook(tmp_path, name):
    whole = (FILES / ("old.xls" if name == "cut.xls" else "merged.xlsx")).read_bytes()
    (tmp_path / name).write_bytes(whole[: len(whole) // 2])
    with pytest.raises(ef.InputError, match="not a readable workbook"):
        ef.load_dataset(tmp_path / name)


def test_results_can_match_a_file_line_for_line(write):
    table = load_table(FILES / "empty_row.xlsx")
    assert table.frame["temp"].reindex(table.lines).fillna(0).tolist() == [10, 0, 30]
    table = load_table(write('x,y\nm,kg\n1,2\n\n?,?\nx,y\n3,"4\n"\n5,6\n\n\n'))
    assert (table.frame.index.tolist(), table.skipped) == ([3, 5, 7, 9], (2, 4, 6))


def test_wekas_files():
    assert ef.load_dataset(FILES / "comment.arff").y.tolist() == [2, 3]
    assert ef.load_dataset(FILES / "escaped.arff").X["b"].tolist() == [
        "'(-inf-5.5]'",
        "'(5.5-inf)'",
    ]
    data = ef.load_dataset(FILES / "trailing_comma.arff")
    assert (data.X["a"].tolist(), data.y.iloc[-1]) == (SOIL["air"].tolist(), "p")


@pytest.mark.parametrize(
    "rows",
    [
        "1\t'5% off'\t2\n3\t\"it's, so\"\t4",
        "1 '5% off' 2\n3  'it\\'s, so'  4",
        "1,'5% off',2, % it's a note\n%3,p,9\n3,\t'it\\'s, so',4,",
        "1,'5% off',2,{0.5}\n3,'it\\'s, so',4",
        "1,'5% off',2 {0.5} % weighed\n'3','it\\'s, so',4, {1}",
    ],
)
def test_wekas_ways_of_writing_rows(write, rows):
    header = "@relation r\n@attribute\ta\tnumeric % metres\n@attribute b {'5% off','it\\'s, so'}\n"
    data = ef.load_dataset(write(f"{header}@attribute y real\n@data % rows\n{rows}\n", "r.arff"))
    assert data.X.to_dict("list") == {"a": [1, 3], "b": ["5% off", "it's, so"]}
    assert data.y.tolist() == [2, 4]
    if "{" in rows:
        assert data.weight.tolist() == [0.5, 1]
        assert "rows are weighted" in said(data)


@pytest.mark.parametrize(
    ("code", "scale"), [(-9999, 1), (-9999, 1000), (999.9, 1), (-6999, 1), (-32768, 1)]
)
def test_a_code_for_missing_in_the_target_is_named(write, code, scale):
    rows = SOIL.assign(soil=(SOIL["soil"] * scale).mask(SOIL.index == 7, code))
    path = write(rows.to_csv(index=False))
    with pytest.raises(ef.InputError, match=f"line 9: {code} .*--missing {code}"):
        ef.load_dataset(path)
    assert len(ef.load_dataset(path, missing=[code])) == 59
    assert ef.load_dataset(path, numeric="soil").y[7] == code
    assert f"line 9: {code} in column 'soil'" in said(ef.load_dataset(path, target="air"))


@pytest.mark.parametrize("codes", [[-9999, -7777], [9999, 8888], [-1e30], [9.96921e36]])
def test_codes_do_not_hide_each_other_and_may_be_huge(write, codes):
    path = write(NAMES + ROWS + "".join(f"20,70,{code}\n" for code in codes))
    with pytest.raises(ef.InputError, match=f"line 62: {re.escape(str(codes[0]))} .*--missing"):
        ef.load_dataset(path)
    assert_soil(ef.load_dataset(path, missing=codes))


@pytest.mark.parametrize(
    "values", [[5, 20, 40, 99], [9.99, 19.99, 49.99, 29.99, 99.99], [149, 299, 499, 999]]
)
def test_a_real_99_is_only_pointed_out(write, values):
    data = ef.load_dataset(write("x,y\n" + "".join(f"1,{value}\n" for value in values)))
    assert data.y.tolist() == values
    assert f"--missing {values[-1]}" in said(data)


def test_a_less_usual_code_is_pointed_out(write):
    def with_three(value):
        return write(
            SOIL.assign(soil=(SOIL["soil"] + 100).mask(SOIL.index < 3, value)).to_csv(index=False)
        )

    assert "line 2: -200 in column 'soil' looks like a code" in said(
        ef.load_dataset(with_three(-200))
    )
    assert ef.load_dataset(with_three(-25_000)).y.min() == -25_000
    assert not ef.load_dataset(with_three(0)).notes


def test_a_heavy_tail_is_no_code(write):
    for tail in "5,6,1090.84", "500,600,999":
        text = "x,y\n" + "".join(f"1,{y}\n" for y in ["0"] * 20 + tail.split(","))
        assert len(ef.load_dataset(write(text))) == 23


def test_two_numbers_are_classes_unless_declared(write):
    rows = "1,0\n2,1.0\n3,1\n4,\n"
    assert ef.load_dataset(write(f"x,y\n{rows}")).y.tolist() == ["0", "1", "1"]
    assert ef.load_dataset(write(f"x,y\n{rows}"), numeric="y").y.tolist() == [0, 1, 1]
    declared = f"@attribute x real\n@attribute y real\n@data\n{rows[:-1]}?"
    assert ef.load_dataset(write(declared, "r.arff")).y.tolist() == [0, 1, 1]


@pytest.mark.parametrize(
    ("name", "cell", "cause"),
    [
        ("id", "{}", "identifier"),
        ("when", "2024-01-{:02}", "dates"),
        ("y", "", "empty"),
        ("y", "n{}", "free text"),
        ("", "{}", "no name"),
    ],
)
def test_no_neighbour_takes_the_place_of_the_last_column(write, name, cell, cause):
    rows = [f"{n % 3},{n % 5},{cell.format(n)}\n" for n in range(1, 30)]
    path = write(f"a,b,{name}\n" + "".join(rows))
    with pytest.raises(ef.InputError, match=f"last column.*{cause}.*--target"):
        ef.load_dataset(path)
    assert ef.load_dataset(path, drop=name or "unnamed2").y.name == "b"


def test_nitric_oxide_is_a_measurement(write):
    data = ef.load_dataset(write("No,CO,NO\n1,5,31\n2,6,12\n3,5,47\n"))
    assert (list(data.X), data.y.tolist()) == (["CO"], [31, 12, 47])


def test_missing_cells_and_doubtful_levels_are_said(write):
    text = "x,site,y\n,north,1\n?,,2\n3,North,\n4,Zürich,4\n5,Zu\u0308rich,5\n6,north,\n"
    data = ef.load_dataset(write(text))
    assert data.X["site"][2] == data.X["site"][3]
    for fact in (
        "missing cells: x 2, site 1",
        "left out lines 4, 7: no target",
        "'North' and 'north'",
    ):
        assert fact in said(data)


def test_fit_and_predict_with_percentages(run):
    done = run("fit", FILES / "percent_in.csv", "--out", "out", "--no-holdout")
    assert "read column 'humidity' as numbers in %" in done.err
    printed = pd.read_csv(io.StringIO(run("predict", "out", FILES / "percent_new.csv").out))
    np.testing.assert_allclose(printed["prediction"], [165, 168, 163.5, 165], atol=1.5)
