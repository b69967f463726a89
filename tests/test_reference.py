"""docs/reference.md names all that is public, and says of each what the code does."""

import inspect
import re
from functools import cache, reduce
from pathlib import Path

import pandas as pd
import pytest
import typer

import evofuzzy as ef
from evofuzzy import genes
from evofuzzy.cli.main import app

DOCS = Path(__file__).parents[1] / "docs"
TEXT = (DOCS / "reference.md").read_text()
ENTRIES = dict(re.findall(r"`(\w+(?:\.\w+)+)(\([^`]*\))?`", TEXT))
del ENTRIES["evofuzzy.genes"]
COMMANDS = typer.main.get_command(app).commands


@cache
def owners():
    data = ef.load_dataset("example:iris")
    X, y = data.X.iloc[:, 1:], data.X.iloc[:, 0]
    classifier = ef.WeightedRuleClassifier(max_epochs=1).fit(data.X, data.y)
    return {
        "ef": ef,
        "data": data,
        "model": ef.WangMendelRegressor().fit(X, y),
        "classifier": classifier,
        "system": classifier.system_,
        "front": classifier.front_,
        "hedge": ef.HedgeRegressor(),
        "online": ef.OnlineFalconRegressor(),
        "forecaster": ef.Forecaster.fit(ef.WangMendelRegressor(), pd.DataFrame({"y": y}), "y"),
    }


def without_types(function):
    signature = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    return str(inspect.Signature(bare))


@pytest.mark.parametrize("name", ENTRIES)
def test_an_entry_exists_and_has_the_parameters_of_the_code(name):
    owner, *path = name.split(".")
    found = reduce(getattr, path, owners()[owner])
    if inspect.isroutine(found) or ENTRIES[name]:
        assert ENTRIES[name] == without_types(found)


def test_every_public_name_is_there():
    assert {name.split(".")[1] for name in ENTRIES if name.startswith("ef.")} == set(ef.__all__)
    assert {f"ef.plot.{name}" for name in ef.plot.__all__} <= ENTRIES.keys()
    assert set(genes.__all__) <= set(re.findall(r"`(\w+)", (DOCS / "extending.md").read_text()))


def test_so_is_every_member_that_the_manual_uses():
    manual = "".join(page.read_text() for page in DOCS.glob("*.md"))
    used = re.findall(r"\b(system|front)_?\.(?!csv|png|py)(\w+)", manual)
    assert set(map(".".join, used)) <= ENTRIES.keys()


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_the_flags_that_are_listed(name):
    arguments, flags = re.search(rf"^\| `{name} ([A-Z ]+)` \| `(.*?)`", TEXT, re.MULTILINE).groups()
    reading = re.search(r"^`(--sheet.*)`", TEXT, re.MULTILINE)[1] if "DATA" in arguments else ""
    actual = [(each.secondary_opts or each.opts)[0] for each in COMMANDS[name].params]
    assert {*arguments.lower().split(), *flags.split(), *reading.split()} == set(actual)
