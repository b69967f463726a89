import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from evofuzzy.genes import WORDS, Genes, nearest_word, normal, word_value
from tests import naive

shares = st.floats(0.1, 0.9)


def one_variable(theta, alpha, k, n_levels=0):
    theta, alpha, k, n_levels = (np.array([each]) for each in (theta, alpha, k, n_levels))
    rules = np.zeros((1, 1), int)
    return Genes(0, theta, alpha, k, rules, rules, n_levels, np.zeros((1, 1)), np.ones(1), 4, 1)


@given(shares, shares)
def test_a_words_value_follows_the_recursive_definition(theta, alpha):
    values = [word_value(one_variable(theta, alpha, 4), 0, word) for word in range(len(WORDS))]
    assert values == pytest.approx(naive.word_values(theta, alpha, 4))


@given(shares, shares, st.integers(1, 4), st.floats(0, 1))
def test_the_nearest_word_is_of_those_that_k_allows(theta, alpha, k, x):
    genes = one_variable(theta, alpha, k)
    least = min(abs(value - x) for value in naive.word_values(theta, alpha, k))
    assert abs(word_value(genes, 0, nearest_word(genes, 0, x)) - x) == pytest.approx(least)


def test_a_level_is_its_own_word():
    assert nearest_word(one_variable(0.5, 0.5, 1, n_levels=50), 0, 41.0) == 41


@pytest.mark.parametrize(("variable", "word"), [(1, 0), (-2, 0), (0, 33), (0, -1)])
def test_a_wrong_index_raises(variable, word):
    with pytest.raises(IndexError):
        word_value(one_variable(0.5, 0.5, 1), variable, word)


def test_normal_numbers_are_normal():
    state = np.zeros(1, np.uint64)
    assert stats.kstest([normal(state) for _ in range(5000)], "norm").pvalue > 0.01
