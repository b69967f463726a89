import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evofuzzy.fuzzy.hedge import WORDS, place_words, shorten, word_step, words_for
from evofuzzy.fuzzy.sets import partition
from tests import naive

genes, lengths = st.floats(0.2, 0.8), st.integers(1, 4)


def values(theta, alpha, k):
    all_words = np.empty(33)
    place_words(theta, alpha, all_words)
    return all_words[:: word_step(k)]


def test_the_word_values_for_the_papers_first_figure():
    expected = [0, 0.241998, 0.404723, 0.514143, 0.676869, 0.754552, 0.806789, 0.884472, 1]
    assert values(0.6768686, 0.4020657, 2) == pytest.approx(expected, abs=1e-6)


@given(genes, genes, lengths)
def test_word_values_follow_the_recursive_definition(theta, alpha, k):
    assert values(theta, alpha, k) == pytest.approx(naive.word_values(theta, alpha, k))


@given(genes, genes, lengths, st.floats(-2, 3))
def test_memberships_sum_to_one(theta, alpha, k, x):
    sets = partition(WORDS[:: word_step(k)], values(theta, alpha, k))
    assert sum(each.membership(x) for each in sets) == pytest.approx(1)


@pytest.mark.parametrize(
    ("word", "k", "shorter"),
    [
        ("just under extremely low", 3, "extremely low"),
        ("just over barely high", 2, "slightly high"),
        ("extremely low", 2, "very low"),
        ("quite low", 2, "very low"),
        ("barely low", 2, "slightly low"),
        ("barely low", 1, "low"),
        ("fairly high", 2, "slightly high"),
        ("extremely high", 1, "high"),
        ("maximal", 1, "maximal"),
        ("medium", 1, "medium"),
    ],
)
def test_a_word_loses_its_outer_hedges(word, k, shorter):
    assert WORDS[shorten(WORDS.index(word), k)] == shorter


def test_sets_are_named_by_position():
    assert words_for(1) == ["medium"]
    assert words_for(3) == ["low", "medium", "high"]
    assert all(len(set(words_for(count))) == count for count in range(1, 40))
