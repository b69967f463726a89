import pytest

import evofuzzy as ef
from evofuzzy.fuzzy.premise_text import known_conditions, read_premise
from evofuzzy.fuzzy.rules import Condition
from evofuzzy.fuzzy.sets import Trapezoid, Triangle
from evofuzzy.fuzzy.variables import Nominal
from tests.samples import KINDS, concrete, random_system

INPUTS = concrete().inputs


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", [0, 3])
def test_what_is_printed_is_read_back(kind, seed):
    system = random_system(seed, kind)
    read = [known_conditions(text, system.inputs) for text in system.rule_texts()]
    assert read == [rule.conditions for rule in system.rules]


def test_names_and_levels_match_as_in_a_table():
    inputs = Nominal("Région", ("Süd", "a", "A"), "a"), Nominal("flag", ("False", "True"), "True")
    read = known_conditions("RE\u0301GION is süd AND flag is TRUE AND région is A", inputs)
    assert [(each.variable, each.word) for each in read] == [
        ("Région", "Süd"),
        ("flag", "True"),
        ("Région", "A"),
    ]


@pytest.mark.parametrize(
    ("bracket", "meant"),
    [
        ("begins at -1.5, fully from 2e+20", Triangle("old", -1.5, 2e20, None)),
        ("fully up to 2, ends at 3", Triangle("old", None, 2, 3)),
        ("begins at 1, fully at 2, ends at 3", Triangle("old", 1, 2, 3)),
        ("begins at 1, fully from 2 to 3, ends at 4", Trapezoid("old", 1, 2, 3, 4)),
    ],
)
def test_landmarks_give_a_set_and_may_bring_a_new_word(bracket, meant):
    text = f"if Age is old ({bracket}) and kind is b"
    said = [(Condition("Age", "old"), meant), (Condition("kind", "b"), None)]
    assert read_premise(text, INPUTS) == said
    with pytest.raises(ef.InputError, match="no word 'old'"):
        known_conditions(text, INPUTS)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Age is low (fully at 3)", r"cannot read \(fully at 3\)"),
        ("Age is low (begins at 3, fully from 2)", "needs left < core"),
        ("Age is at least old", "unknown word 'old'"),
        ("kind is at least a", "is nominal"),
    ],
)
def test_faults_are_named(text, why):
    with pytest.raises(ef.InputError, match=why):
        read_premise(text, INPUTS)
