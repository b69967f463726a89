"""Effects that multiply, and evidence for classes."""

from dataclasses import replace
from math import log

import numpy as np
import pandas as pd
import pytest

import evofuzzy as ef
from evofuzzy.fuzzy.outputs import EvidenceOutput, MultiplyingOutput
from evofuzzy.fuzzy.rules import Line, Rule, Slope
from evofuzzy.fuzzy.variables import Nominal, Numeric
from tests import naive
from tests.samples import random_system, rule, table

INPUTS = Numeric("age", 18, 90, 40), Nominal("area", ("town", "farm"), "town")
ROW = {"age": 42, "area": "town"}


def model(output, label=None):
    ageing = Line(0.0, (Slope("age", log(1.02), origin=40.0),), label)
    return ef.RuleSystem(
        INPUTS, (rule(Line(log(1.4), (), label), area="town"), rule(ageing)), output
    )


CLAIMS = model(MultiplyingOutput(Numeric("claims", 0, 20, 3), log(3.2)))
LAPSE = model(EvidenceOutput("lapse", ("no", "yes"), (0.0, log(0.25))), "yes")


def test_factors_by_hand():
    assert CLAIMS.lines() == [
        "claims starts from 3.2",
        "IF area is town THEN claims × 1.4",
        "claims × 1.02 for each unit of age, counted from 40",
    ]
    assert CLAIMS.predict(ROW) == pytest.approx(3.2 * 1.4 * 1.02**2)
    explanation = CLAIMS.explain(ROW)
    assert [vote.contribution for vote in explanation.votes] == pytest.approx([3.2, 1.4, 1.02**2])
    assert "multiplies" in str(explanation)


def test_two_classes_read_as_odds():
    assert LAPSE.lines()[:2] == [
        "the odds that lapse is yes start from 0.25",
        "IF area is town THEN the odds that lapse is yes are multiplied by 1.4",
    ]
    odds = 0.25 * 1.4 * 1.02**2
    assert LAPSE.predict_proba(ROW)[0] == pytest.approx([1 / (1 + odds), odds / (1 + odds)])
    assert "73.3% for no, 26.7% for yes" in str(LAPSE.explain(ROW))


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_reader_can_work_out_a_prediction_from_the_lines(seed):
    X, _ = table(30, seed)
    rows = X.to_dict("records")
    counts, odds, evidence = (random_system(seed, k) for k in ("multiplying", "odds", "evidence"))
    by_hand = [naive.multiply_from_text(counts.lines(), row) for row in rows]
    assert by_hand == pytest.approx(counts.predict(X), rel=0.02)
    by_hand = np.array([naive.multiply_from_text(odds.lines(), row) for row in rows])
    assert by_hand / (1 + by_hand) == pytest.approx(
        odds.predict_proba(X)[:, 1 - seed % 2], abs=0.005
    )
    texts = [[t for t in evidence.lines() if f"state is {c}" in t] for c in evidence.output.labels]
    shares = np.exp([[naive.predict_from_text(own, row) for own in texts] for row in rows])
    shares /= shares.sum(axis=1, keepdims=True)
    assert shares == pytest.approx(evidence.predict_proba(X), abs=0.01)


@pytest.mark.parametrize(("high", "said"), [(1e7, "each 10000 units"), (1e-4, "each 0.0001 units")])
def test_a_factor_is_given_for_a_number_of_units_that_suits_it(high, said):
    growth = Rule((), Line(0.0, (Slope("x", 2.345 / high),)))
    system = ef.RuleSystem((Numeric("x", 0, high, 0),), (growth,), CLAIMS.output)
    assert said in system.lines()[1]
    by_hand = naive.multiply_from_text(system.lines(), {"x": high})
    assert by_hand == pytest.approx(system.predict([high])[0], rel=1e-3)


@pytest.mark.filterwarnings("ignore::evofuzzy.DoubtWarning")
@pytest.mark.parametrize("age", [-1e300, 1e300])
def test_a_far_out_row_does_not_overflow(age):
    row = ROW | {"age": age}
    assert 0 < CLAIMS.predict(row)[0] ** 2 < np.inf
    assert LAPSE.predict_proba(row).tolist() == [[age < 0, age > 0]]
    assert "inf" not in str(CLAIMS.explain(row)) + str(LAPSE.explain(row))


def test_rule_tables_set_a_rule_beside_its_rows():
    X = pd.DataFrame({"age": 40, "area": ["town"] * 4 + ["farm"] * 4})
    found = ef.rule_table(CLAIMS, X, [6.4] * 4 + [3.2] * 4)
    assert found.loc[0, ["concludes", "rows_call_for"]].tolist() == pytest.approx([1.4, 2])
    found = ef.rule_table(LAPSE, X, ["yes"] * 3 + ["no"] * 5).iloc[0]
    assert found["class"] == "yes"
    shown = found[["concludes", "share_in_class", "mean_probability"]].tolist()
    assert shown == pytest.approx([1.4, 0.75, 0.35 / 1.35])


def test_evidence_must_be_for_a_class_of_the_model():
    with pytest.raises(ef.InputError, match="no class 'maybe'; it has: no, yes"):
        model(LAPSE.output, "maybe")
    with pytest.raises(ef.InputError, match="one base for each class"):
        replace(LAPSE.output, bases=(0.0,))
