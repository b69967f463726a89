"""Slow, obvious twins of the kernels, written from the definitions."""

import math

import numpy as np

from evofuzzy.fuzzy.variables import Nominal


def word_values(theta, alpha, k):
    """All words of length at most k, in order of value."""
    beta = 1 - alpha
    level = [(beta * theta, theta, -1), (theta + alpha * (1 - theta), 1 - theta, 1)]
    values = [0.0, theta, 1.0]
    for _ in range(k):
        values += [value for value, _, _ in level]
        very = [(v + sign * alpha * beta * fm, beta * fm, sign) for v, fm, sign in level]
        little = [(v - sign * alpha * alpha * fm, alpha * fm, -sign) for v, fm, sign in level]
        level = very + little
    return sorted(values)


def triangle(x, left, core, right):
    if x < core:
        return 1.0 if left is None else max(0.0, (x - left) / (core - left))
    return 1.0 if right is None else max(0.0, (right - x) / (right - core))


def membership(variable, word, cell):
    if cell is None or cell != cell:
        cell = variable.fill
    if isinstance(variable, Nominal):
        return float(cell == word)
    (found,) = (each for each in variable.sets if each.word == word)
    return triangle(cell, found.left, found.core, found.right)


def firing(system, row):
    variables = {variable.name: variable for variable in system.inputs}
    return [
        rule.weight
        * math.prod(
            membership(variables[c.variable], c.word, row[c.variable]) for c in rule.conditions
        )
        for rule in system.rules
    ]


def predict(system, frame):
    output = system.output
    cores = {each.word: each.core for each in output.variable.sets}
    values = [*(cores[rule.conclusion] for rule in system.rules), output.else_value]
    return np.array(
        [
            np.average(values, weights=[*firing(system, row), output.else_weight])
            for row in frame.to_dict("records")
        ]
    )


def non_dominated(points):
    return sorted(
        p for p in set(points) if not any(q != p and q[0] <= p[0] and q[1] <= p[1] for q in points)
    )


def hypervolume(points):
    """The area dominated within the unit square."""
    front = non_dominated([(min(x, 1), min(y, 1)) for x, y in points])
    edges = [x for x, _ in front[1:]] + [1]
    return sum((edge - x) * (1 - y) for (x, y), edge in zip(front, edges, strict=True))
