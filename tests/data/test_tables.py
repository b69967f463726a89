import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evofuzzy as ef
from evofuzzy.data.grid import Text
from evofuzzy.data.sheets.delimited import parse_delimited
from evofuzzy.data.table import Reading

CLEAN = "température,mode,cost\n1.5,on,100\n,off,250.25\n-3,on,4\n20.125,off,8\n7,,1\n"
SEMICOLONS = CLEAN.replace(",", ";")


@pytest.fixture
def load(tmp_path):
    def load(content, name="plant.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return ef.load_dataset(tmp_path / name, **options)

    return load


def parse(text, **options):
    return parse_delimited(Text(text.encode()), Reading(**options), "plant.csv")


def assert_clean(data, names=("température", "mode")):
    assert tuple(data.X) == names
    np.testing.assert_array_equal(data.X.iloc[:, 0], [1.5, np.nan, -3, 20.125, 7])
    assert data.X.iloc[:, 1].cat.codes.tolist() == [1, 0, 1, 0, -1]
    assert data.y.tolist() == [100, 250.25, 4, 8, 1]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        SEMICOLONS,
        SEMICOLONS.replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",,", ",?,").replace("\n,", "\nNA,").replace(",", "   "),
        CLEAN.replace("1.5", '"1,5"').replace("250.25", '"250,25"').replace("20.125", '"20,125"'),
        CLEAN.replace(",on,", ',  "on" ,'),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", ",,\n") + ",,,,\n",
        CLEAN.rstrip(),
        "Plant readings, 2024\n\n" + CLEAN,
        CLEAN.replace("\n", "\n°C,-,€\n", 1),
        "Plant readings;;\n" + SEMICOLONS,
    ],
)
def test_a_file_as_people_save_it(load, content):
    assert_clean(load(content))


def test_no_header(load):
    data = load(CLEAN.partition("\n")[2])
    assert_clean(data, ("x0", "x1"))
    assert "no header" in data.notes[0]


def test_workbooks_and_parquet(load, tmp_path):
    load(CLEAN)
    frame = pd.read_csv(tmp_path / "plant.csv")
    frame.to_parquet(tmp_path / "plant.parquet")
    assert_clean(ef.load_dataset(tmp_path / "plant.parquet"))
    with pd.ExcelWriter(path := tmp_path / "plant.xlsx") as book:
        pd.DataFrame({"About": ["nothing"]}).to_excel(book, sheet_name="Notes")
        frame.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
    assert_clean(ef.load_dataset(path, sheet="Data"))
    with pytest.raises(ef.InputError, match="--sheet: Notes, Data"):
        ef.load_dataset(path)


def test_arff_with_quoted_commas_and_text(load):
    header = "% about\n@RELATION r\n@attribute 'a b' numeric\n"
    header += "@attribute kind {'x, y',z}\n@attribute s string\n@attribute c real\n"
    data = load(header + "@data\n1,'x, y',hi,2\n?,z,'ho, hum',3\n", "plant.arff")
    assert data.X.fillna({"a b": 0}).to_dict("list") == {
        "a b": [1, 0],
        "kind": ["x, y", "z"],
        "s": ["hi", "ho, hum"],
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("a,b\n", "no rows"),
        (CLEAN.replace("-3", "-3o"), "line 4: '-3o' in column 'température'.*--missing"),
        (CLEAN.replace("-3", "inf"), "line 4: 'inf'"),
        (CLEAN[:-3], "line 6: 2 values"),
        (CLEAN.replace(",8", ",8,9"), "line 5: 4 values"),
        (CLEAN.replace("mode", "cost"), "line 1: two columns are named 'cost'"),
        (CLEAN.replace("-3", '"-3'), "line 4: a quotation mark"),
        ("site,2023,2024\n1,5,6\n2,7,8\n3,9,9\n", "--header 1 or --header 0"),
        ("a;b\n1,250;1\n2,500;2\n", "1,250 .*--decimal"),
        (",".join(["1"] * 10_002), "limit is 10,001"),
        (b"\x00\x01\x02\xff" * 50, "not a text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_doubt_or_damage_names_its_cause(load, content, message):
    with pytest.raises(ef.InputError, match=f"plant.csv.*{message}"):
        load(content)


def test_options_settle_doubt(load):
    assert load("a;b\n1,250;1\n2,500;2\n", decimal=".").X["a"].tolist() == [1250, 2500]
    assert load("a;b\n1,250;1\n2,500;2\n", decimal=",").X["a"].tolist() == [1.25, 2.5]
    assert list(load("site,2023,2024\n1,5,6\n2,7,8\n", header=1).X) == ["site", "2023"]
    assert_clean(
        load(CLEAN.replace("\n,", "\n-200,").replace(",,", ",none,"), missing=["-200", "none"])
    )
    assert load(CLEAN.replace("-3", "-3o"), drop="température").X.shape == (5, 1)


def test_a_bad_cell_far_down_does_not_retype_its_column(load):
    with pytest.raises(ef.InputError, match="line 5002: '12x'"):
        load("a,b\n" + "1.5,2\n" * 5000 + "12x,3\n")


def test_what_is_left_out_is_said(load):
    rows = [f"{n},2024-01-{n + 1:02},remark {n},{n % 3},{n if n else ''}," for n in range(30)]
    data = load("\n".join(["order_id,day,remark,size,cost,spare", *rows]), target="cost")
    assert (list(data.X), data.y.name, len(data)) == (["size"], "cost", 29)
    for note, cause in zip(
        data.notes,
        ["identifier", "dates", "free text", "empty", "line 2: no target"],
        strict=True,
    ):
        assert cause in note


@given(st.integers(0, len(CLEAN)), st.integers(0, 30), st.text(' \t\n\r,;"?a1.e-é', max_size=5))
def test_a_mangled_table_gives_rows_or_a_clear_error(at, cut, insert):
    try:
        table = parse(CLEAN[:at] + insert + CLEAN[at + cut :])
        outcome = ef.Dataset.from_table("plant.csv", table, None, Reading()).name
    except ef.InputError as error:
        outcome = str(error)
    assert outcome.startswith("plant.csv")


def test_rows_with_gaps_and_an_unnamed_index_do_not_confuse_the_header(load):
    assert load("1,,\n1,2,3\n4,5,6\n7,8,9\n", target="x0").y.tolist() == [1, 1, 4, 7]
    assert list(load(",a,b\nr,x,y\ns,x,z\nr,w,z\n").X) == ["unnamed0", "a"]
    assert load(",a,y\nr,NA,?\ns,1,2\nr,3,4\n").y.tolist() == [2, 4]


def test_dates_with_spaces_do_not_become_columns(load):
    data = load(
        "t,u,y\n" + "".join(f"0{day} Jan 2024 00:00,{day},{2 * day}\n" for day in range(1, 9))
    )
    assert (list(data.X), data.y.name) == (["u"], "y")


def test_more_values_than_names_are_refused(load):
    with pytest.raises(ef.InputError, match="line 2: 4 values under 3 names"):
        load("a,b,y\n1,2,3,5\n2,4,6,5\n")


def test_true_is_one_level_however_it_is_read(load):
    assert load("on,y\nTRUE,1\nFALSE,2\nTRUE,3\n").X["on"].tolist() == ["True", "False", "True"]


def test_a_table_tells_where_its_empty_lines_were():
    table = parse("a,b\n,\n1,2\n,\n\n3,4\n,\n")
    assert (table.frame.index.tolist(), table.gaps) == ([3, 6], (4,))
    assert table.lines.tolist() == [2, 3, 4, 5, 6]


@given(
    st.lists(
        st.sampled_from(["", " ", ",", ",,", "5,6", "4,,1", "1,2,3,,", "1,2,3,4", '1,"x\nz",3'])
    ),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_rows_and_faults_are_on_the_lines_that_pythons_own_reader_finds(lines, delimiter, end):
    text = "\n".join(["a,b,c", *["7,8,9"] * 40, *lines, ""]).replace(",", delimiter)
    reader, rows, start = csv.reader(io.StringIO(text), delimiter=delimiter), {}, 1
    for cells in reader:
        rows |= {start: cells} if start > 1 and "".join(cells).strip() else {}
        start = reader.line_num + 1
    if ragged := [line for line, cells in rows.items() if len(cells) < 3 or any(cells[3:])]:
        with pytest.raises(ef.InputError, match=f"line {ragged[0]}: . values"):
            parse(text.replace("\n", end), delimiter=delimiter)
    else:
        frame = parse(text.replace("\n", end), delimiter=delimiter).frame
        assert frame["c"].to_dict() == {line: float(cells[2]) for line, cells in rows.items()}


def test_many_empty_rows():
    table = parse("a;b\n" + "1,5;2\n;\n\n" * 50_000)
    assert (len(table.frame), table.frame["a"].sum(), len(table.gaps)) == (50_000, 75_000, 49_999)


def test_a_level_that_looks_like_a_number_is_one_level_all_through_a_large_file():
    text = "code,y\n" + "01,1\n" * 270_000 + "x,2\n" * 300_000
    counts = parse(text).frame["code"].value_counts()
    assert counts.to_dict() == {"01": 270_000, "x": 300_000}


@pytest.mark.parametrize("top", ['"a\n(kg)","b\n(mm)",y\n', "Title\n\na,b,y\n"])
@pytest.mark.parametrize("end", ["\n", "\r"])
def test_lines_above_the_rows_never_cost_a_row(load, top, end):
    text = top + "".join(f"{n},2,{n}\n" for n in range(30))
    assert load(text.replace("\n", end)).y.tolist() == list(range(30))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("a name y", '1.5 "Smith, J" {}'),
        ("a b y", "1,5 2 {}"),
        ("a\tname\ty", "1.5\tSmith, J.  0\t{}"),
        ("a\tname\ty", "1.5\tRoute 6  2nd\t{}"),
    ],
)
def test_commas_and_spaces_inside_cells_are_not_delimiters(load, header, row):
    data = load("\n".join([header, *map(row.format, range(30))]))
    assert (data.X["a"].tolist(), data.y.tolist()) == ([1.5] * 30, list(range(30)))
