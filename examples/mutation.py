"""HA-(2+2)M-PAES with one more mutation: a condition moves to a neighbouring word."""

import evofuzzy as ef
from evofuzzy.genes import ANY, MAXIMAL, MINIMAL, below, chance, word_step


@ef.compiled
def neighbour(genes, random):
    rule, variable = below(random, genes.n_rules), below(random, len(genes.k))
    word = genes.words[rule, variable]
    if word != ANY and genes.n_levels[variable] == 0:
        step = word_step(genes.k[variable])
        word += step if chance(random, 0.5) else -step
        genes.words[rule, variable] = min(max(word, MINIMAL), MAXIMAL)


model = ef.HedgeRegressor(search=ef.PAES(mutation=["paper", neighbour]))
