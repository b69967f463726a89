"""A third objective: how many different words a reader must learn."""

import evofuzzy as ef
from evofuzzy.genes import ANY


def words_used(genes):
    inputs = genes.words[: genes.n_rules, :-1].T.tolist()
    return sum(len(set(words) - {ANY}) for words in inputs)


model = ef.HedgeRegressor(search="paes", objectives=["complexity", words_used])
