import functools
import http.server
import shutil
import threading

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold

import evofuzzy as ef
from tests.samples import table, write_keel


@pytest.fixture
def folds(tmp_path):
    """A set of 20 rows whose fold k tests on rows k, k + 5, ..."""
    (folder := tmp_path / "toy").mkdir()
    X, y = table(20)
    for fold in range(5):
        tested = X.index % 5 == fold
        write_keel(folder / f"toy-5-{fold + 1}tra.dat", X[~tested], y[~tested])
        write_keel(folder / f"toy-5-{fold + 1}tst.dat", X[tested], y[tested])
    return folder


class Handler(http.server.SimpleHTTPRequestHandler):
    """The server's `answers` give a path a status, or a body with status 200."""

    def do_GET(self):
        self.server.asked.append(self.path)
        if (answer := self.server.answers.get(self.path)) is None:
            super().do_GET()
        elif isinstance(answer, int):
            self.send_error(answer)
        else:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(answer)


@pytest.fixture
def mirror(tmp_path, folds, monkeypatch):
    (site := tmp_path / "site" / "regression").mkdir(parents=True)
    (whole := tmp_path / "whole").mkdir()
    write_keel(whole / "toy.dat", *table(20))
    shutil.make_archive(site / "toy", "zip", whole)
    shutil.make_archive(site / "toy-5-fold", "zip", folds)
    handler = functools.partial(Handler, directory=site.parent)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("EVOFUZZY_KEEL_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        server.site, server.answers, server.asked = site, {}, []
        yield server
        server.shutdown()


def has_published_folds(data):
    y = table(20)[1]
    return [test.y.tolist() for _, test in data.folds()] == [y[k::5].tolist() for k in range(5)]


def test_a_folder_or_zip_of_folds(folds):
    for source in folds, shutil.make_archive(folds, "zip", folds.parent, folds.name):
        data = ef.load_dataset(source)
        assert len(data) == 20
        assert has_published_folds(data)


def test_a_missing_fold_is_named(folds):
    (folds / "toy-5-3tra.dat").unlink()
    with pytest.raises(ef.InputError, match=r"toy-5-3tra\.dat: this file is missing"):
        ef.load_dataset(folds)


def test_a_zip_past_the_limit_is_refused(folds, monkeypatch):
    monkeypatch.setattr("evofuzzy.data.table.MAX_UNPACKED_BYTES", 100)
    with pytest.raises(ef.InputError, match="unpacks to over"):
        ef.load_dataset(shutil.make_archive(folds, "zip", folds))


def test_a_download_is_kept_for_use_offline(mirror):
    assert has_published_folds(ef.load_dataset("keel:toy"))
    shutil.rmtree(mirror.site)
    data = ef.load_dataset("keel:toy")
    assert data.name == "keel:toy"
    assert has_published_folds(data)


@pytest.mark.parametrize("answer", [b"", b"<html>Not here</html>", 403, 404, 500])
def test_a_missing_partition_costs_no_download_and_is_asked_for_again(mirror, answer):
    mirror.answers["/regression/toy-5-fold.zip"] = answer
    data = ef.load_dataset("keel:toy")
    assert (len(data), data.published_folds) == (20, ())
    assert "no published folds" in data.notes[-1]
    (mirror.site / "toy.zip").unlink()
    assert len(ef.load_dataset("keel:toy")) == 20
    mirror.answers.clear()
    assert has_published_folds(ef.load_dataset("keel:toy"))
    mirror.asked.clear()
    assert has_published_folds(ef.load_dataset("keel:toy"))
    assert not mirror.asked


@pytest.mark.parametrize("answer", [b"", b"<html>Not here</html>", 403])
def test_a_bad_answer_to_one_guess_does_not_block_the_next(mirror, tmp_path, answer):
    mirror.answers["/regression/toy.zip"] = answer
    with pytest.raises(ef.InputError, match="the download failed"):
        ef.load_dataset("keel:toy")
    assert not (tmp_path / "evofuzzy-data" / "toy").exists()
    mirror.site.rename(mirror.site.with_name("classification"))
    assert len(ef.load_dataset("keel:toy")) == 20


def test_names_may_differ_in_case(mirror, folds):
    write_keel(folds / "TOY.DAT", *table(20))
    assert has_published_folds(ef.load_dataset(folds))
    assert has_published_folds(ef.load_dataset("keel:TOY"))
    shutil.rmtree(mirror.site)
    assert has_published_folds(ef.load_dataset("keel:toy"))


def test_other_partitions_beside_the_usual_one(folds):
    X, y = table(20)
    for partition in "10dobscv", "5x2":
        for fold in range(10):
            tested = X.index // 2 == fold
            write_keel(folds / f"toy-{partition}-{fold + 1}tra.dat", X[~tested], y[~tested])
            write_keel(folds / f"toy-{partition}-{fold + 1}tst.dat", X[tested], y[tested])
    assert has_published_folds(ef.load_dataset(folds))
    for path in folds.glob("toy-5-*"):
        path.unlink()
    data = ef.load_dataset(folds)
    assert [len(test) for _, test in data.folds()] == [2] * 10
    assert "toy-10dobscv" in data.notes[0]


def test_swapped_fold_files_are_put_right(folds):
    train, test = folds / "toy-5-5tra.dat", folds / "toy-5-5tst.dat"
    rows = train.read_bytes()
    test.replace(train)
    test.write_bytes(rows)
    data = ef.load_dataset(folds)
    assert (len(data), has_published_folds(data)) == (20, True)
    assert "fold 5's two files were swapped" in data.notes[0]


def test_folds_that_do_not_make_up_the_set_once_are_refused(folds):
    write_keel(folds / "toy.dat", *table(21))
    with pytest.raises(ef.InputError, match="test 20 rows, and the set has 21"):
        ef.load_dataset(folds)
    for role in "tra", "tst":
        shutil.copy(folds / f"toy-5-1{role}.dat", folds / f"toy-5-2{role}.dat")
    with pytest.raises(ef.InputError, match="do not make up the set once"):
        ef.load_dataset(folds)


def test_an_unknown_set(mirror):
    with pytest.raises(ef.InputError, match="no KEEL set 'other'"):
        ef.load_dataset("keel:other")
    with pytest.raises(ef.InputError, match="not the name"):
        ef.load_dataset("keel:../toy")


def test_offline_it_says_which_file_to_put_where(mirror):
    mirror.shutdown()
    mirror.server_close()
    with pytest.raises(ef.InputError, match=r"toy\.zip.*evofuzzy-data/toy/toy\.dat"):
        ef.load_dataset("keel:toy")


def test_without_published_folds_they_are_scikit_learns():
    data = ef.load_dataset("example:diabetes", target="bmi")
    expected = KFold(5, shuffle=True, random_state=0).split(data.X)
    assert data.y.name == "bmi"
    assert "progression" in data.X
    for (train, test), (kept, held) in zip(data.folds(), expected, strict=True):
        assert (train.X.index.tolist(), test.y.index.tolist()) == (kept.tolist(), held.tolist())


def test_a_split_by_time_never_trains_on_the_future():
    day = np.random.default_rng(0).integers(30, size=200)
    data = ef.Dataset("days", pd.DataFrame({"day": day, "x": 1.0}), pd.Series(day * 1.0))
    for train, test in data.folds("time:day"):
        assert train.y.max() < test.y.min()
        assert list(train.X) == ["x"]


def test_a_split_by_group_keeps_groups_whole():
    site = np.arange(200) % 9
    data = ef.Dataset("sites", pd.DataFrame({"site": site, "x": 1.0}), pd.Series(site * 1.0))
    assert all(set(train.y).isdisjoint(test.y) for train, test in data.folds("group:site"))
    with pytest.raises(ef.InputError, match="1 groups are too few"):
        data.folds("group:x")


def test_the_weights_may_be_named_as_numeric(tmp_path):
    (tmp_path / "t.csv").write_text("x,count,y\n1,2,3.5\n2,1,4\n3,5,7\n")
    data = ef.load_dataset(tmp_path / "t.csv", weight="count", numeric=["count"])
    assert (list(data.X), data.weight.tolist()) == (["x"], [2, 1, 5])


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".xlsx"])
def test_flags_name_a_column_in_any_case(tmp_path, suffix):
    columns = {"Cost": [1, 2] * 5, "Site": range(10), "Spare": "1,250", "Hours": 2, "Load": 3}
    frame, path = pd.DataFrame(columns), tmp_path / f"rows{suffix}"
    getattr(frame, {".xlsx": "to_excel"}.get(suffix, f"to_{suffix[1:]}"))(path, index=False)
    options = {"nominal": "site", "numeric": "COST", "drop": "spare", "weight": "hours "}
    data = ef.load_dataset(path, target="cost", **options)
    assert (data.y.name, data.weight.name, list(data.X)) == ("Cost", "Hours", ["Site", "Load"])
    assert (data.X["Site"].dtype, data.is_classification) == ("category", False)
    assert list(next(data.folds("group:SITE"))[0].X) == ["Load"]


def test_copies_of_a_row_are_never_on_both_sides_of_a_fold():
    def shared(data, *split):
        folds = list(data.folds(*split))
        assert sum(len(test) for _, test in folds) == len(data)
        return sum(len(train.X.merge(test.X.drop_duplicates())) for train, test in folds)

    rows = pd.DataFrame(np.random.default_rng(0).random((40, 3)), columns=list("aby"))
    copied = pd.concat([rows] * 3, ignore_index=True)
    data = ef.Dataset("copied", copied[["a", "b"]], copied["y"])
    assert shared(data) == 0 < shared(data, "shuffle")
    price_list = ef.Dataset("prices", data.X.round(), data.X.round().sum(axis=1))
    assert shared(price_list) > 0
