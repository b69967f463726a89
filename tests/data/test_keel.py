import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evofuzzy as ef
from evofuzzy.data.grid import Text
from evofuzzy.data.keel.parser import parse_keel
from evofuzzy.data.load import load_table
from evofuzzy.data.table import Reading

CLEAN = """@relation plant
@attribute heat real [0.0, 9.0]
@attribute mode {on, off}
@attribute cost real [0.0, 900.0]
@inputs heat, mode
@outputs cost
@data
1.5,on,100
?,off,250
3,?,-4
"""


def load(tmp_path, text, **options):
    (tmp_path / "plant.dat").write_bytes(text.encode())
    return ef.load_dataset(tmp_path / "plant.dat", **options)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("@outputs", "@output"),
        ("@outputs cost\n", ""),
        ("@inputs heat, mode\n@outputs cost\n", ""),
        ("real [0.0, 9.0]", "real[0,9]"),
        ("real [0.0, 9.0]", "REAL"),
        ("mode {on, off}", "mode{on,off}"),
        ("?", "<null>"),
        (",o", ", o"),
        (",", " , "),
        ("100", "1.0E2"),
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("-4\n", "-4"),
        ("@data\n", "@DATA\n\n% a comment\n"),
        ("@relation", "\ufeff@relation"),
    ],
)
def test_ways_of_writing_the_same_file(tmp_path, old, new):
    data = load(tmp_path, CLEAN.replace(old, new))
    np.testing.assert_array_equal(data.X["heat"], [1.5, np.nan, 3])
    assert data.X["mode"].cat.codes.tolist() == [0, 1, -1]
    assert (data.y.name, data.y.tolist()) == ("cost", [100, 250, -4])


def test_the_output_need_not_be_last(tmp_path):
    text = CLEAN.replace("heat, mode", "mode, cost").replace("outputs cost", "outputs heat")
    data = load(tmp_path, text)
    assert (list(data.X), data.y.tolist()) == (["mode", "cost"], [1.5, 3])
    assert "line 9" in data.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (CLEAN[:79], "line 4"),
        (CLEAN[: CLEAN.index("@data")], "ends before its @data"),
        (CLEAN[: CLEAN.index("1.5,on")], "no rows"),
        (CLEAN[:-4], "line 10: 2 values"),
        (CLEAN.replace("250", "250,7"), "line 9: 4 values"),
        (CLEAN.replace("250", "25o"), "line 9: '25o' in column 'cost'"),
        (CLEAN.replace("250", "inf"), "line 9: 'inf' in column 'cost'"),
        (CLEAN.replace("250", ""), "line 9: '' in column 'cost'"),
        (CLEAN.replace(",off", ",of"), "line 9: 'of' in column 'mode'"),
        (CLEAN.replace("outputs cost", "outputs price"), "line 6: .*'price'"),
        (CLEAN.replace("attribute cost", "attribute heat"), "line 4: .*twice"),
    ],
)
def test_a_broken_file_gets_its_name_line_and_cause(tmp_path, text, message):
    with pytest.raises(ef.InputError, match=f"plant.dat.*{message}"):
        load(tmp_path, text)


@given(
    st.integers(0, len(CLEAN)), st.integers(0, 12), st.text(" \n\r,@{}[]'\"?a1.e-\0", max_size=4)
)
def test_a_mangled_file_gives_rows_or_a_clear_error(at, cut, insert):
    try:
        outcome = parse_keel(
            Text((CLEAN[:at] + insert + CLEAN[at + cut :]).encode()), Reading(), "plant.dat"
        ).source
    except ef.InputError as error:
        outcome = str(error)
    assert outcome.startswith("plant.dat")
    assert "\n" not in outcome


def test_every_public_file_matches_a_plain_reading(shared_data):
    paths = sorted((shared_data / "keel").glob("*/*.dat"))
    assert len(paths) > 300
    for path in paths:
        rows = [line for line in path.read_text().splitlines() if line.strip() and line[0] != "@"]
        frame = load_table(path).frame
        assert len(frame) == len(rows), path
        for cell, text in zip(frame.iloc[-1], map(str.strip, rows[-1].split(",")), strict=True):
            if text in ("?", "<null>"):
                assert cell != cell, path
            else:
                assert cell == (text if isinstance(cell, str) else float(text)), path
