"""Slow, obvious twins of the kernels, written from the definitions."""

import math
import re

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


def degree(fuzzy_set, x):
    match fuzzy_set.shape:
        case "triangle":
            return triangle(x, fuzzy_set.left, fuzzy_set.core, fuzzy_set.right)
        case "trapezoid":
            rising = triangle(x, fuzzy_set.left, fuzzy_set.start, None)
            return min(rising, triangle(x, None, fuzzy_set.stop, fuzzy_set.right))
        case "gaussian":
            return math.exp(-((x - fuzzy_set.core) ** 2) / (2 * fuzzy_set.sigma**2))
    return 1 / (1 + abs((x - fuzzy_set.core) / fuzzy_set.width) ** (2 * fuzzy_set.slope))


def membership(variable, condition, cell):
    if cell is None or cell != cell:
        cell = variable.fill
    if isinstance(variable, Nominal):
        return float(cell == condition.word)
    (found,) = (each for each in variable.sets if each.word == condition.word)
    beyond = {"is": False, "at least": cell >= found.core, "at most": cell <= found.core}
    return 1.0 if beyond[condition.relation] else degree(found, cell)


def firing(system, row):
    variables = {variable.name: variable for variable in system.inputs}
    join = math.prod if system.conjunction == "product" else lambda parts: min(parts, default=1)
    return [
        rule.weight
        * join(membership(variables[c.variable], c, row[c.variable]) for c in rule.conditions)
        for rule in system.rules
    ]


def line(system, conclusion, row):
    fills = {variable.name: variable.fill for variable in system.inputs}
    cells = {
        name: fills[name] if row[name] is None or row[name] != row[name] else row[name]
        for name in fills
    }
    return conclusion.intercept + sum(
        s.coefficient
        * (cells[s.variable] - s.origin if s.level is None else cells[s.variable] == s.level)
        for s in conclusion.slopes
    )


def class_degrees(system, row):
    output, join = system.output, max if system.output.aggregation == "max" else sum
    votes = [
        *zip([r.conclusion for r in system.rules], firing(system, row), strict=True),
        (output.else_class, output.else_weight),
    ]
    return [join([0, *(g for said, g in votes if said == str(label))]) for label in output.classes]


def probabilities(system, row):
    output = system.output
    if output.kind == "classes":
        degrees = class_degrees(system, row)
        degrees = degrees if any(degrees) else [c == output.else_class for c in output.classes]
    else:
        totals = dict(zip(map(str, output.classes), output.bases, strict=True))
        for rule, strength in zip(system.rules, firing(system, row), strict=True):
            totals[rule.conclusion.label] += strength * line(system, rule.conclusion, row)
        degrees = [math.exp(total - max(totals.values())) for total in totals.values()]
    even = getattr(output, "smoothing", 0)
    return [(1 - even) * each / sum(degrees) + even / len(degrees) for each in degrees]


def predict_row(system, row):
    output, strengths = system.output, firing(system, row)
    said = [rule.conclusion for rule in system.rules]
    if output.labels:
        return output.classes[np.argmax(probabilities(system, row))]
    if output.kind == "multiplying":
        factors = (math.exp(line(system, conclusion, row)) for conclusion in said)
        return math.exp(output.base) * math.prod(map(pow, factors, strengths))
    if output.kind == "terms":
        values = []
        for place, variable in enumerate(output.variables):
            degrees = [
                min(
                    1,
                    sum(
                        g
                        for g, words in zip(strengths, said, strict=True)
                        if words[place] == term.word
                    ),
                )
                for term in variable.sets
            ]
            masses = [u * term.sigma for u, term in zip(degrees, variable.sets, strict=True)]
            cores = [term.core for term in variable.sets]
            values.append(
                np.average(cores, weights=masses) if any(masses) else output.else_values[place]
            )
        return values if len(values) > 1 else values[0]
    if output.kind == "additive":
        value = output.base
        for strength, conclusion in zip(strengths, said, strict=True):
            value += strength * line(system, conclusion, row)
        value = value if output.floor is None else max(value, output.floor)
        return value if output.ceiling is None else min(value, output.ceiling)
    if output.kind == "linear":
        values = [line(system, conclusion, row) for conclusion in said]
        return np.average(values, weights=strengths) if any(strengths) else output.else_value
    cores = {each.word: each.core for each in output.variable.sets}
    values = [*(cores[word] for word in said), output.else_value]
    return np.average(values, weights=[*strengths, output.else_weight])


def predict(system, frame):
    return np.array([predict_row(system, row) for row in frame.to_dict("records")])


def gradient(function, vector, step=1e-6):
    steps = np.eye(len(vector)) * step
    return np.array(
        [(function(vector + each) - function(vector - each)) / (2 * step) for each in steps]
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


def rule_means(system, frame, quantity):
    """Of `quantity(rule, row's number, row)` over each rule's rows, weighted by firing."""
    rows = frame.to_dict("records")
    strengths = np.array([firing(system, row) for row in rows]).T
    return np.array(
        [
            np.average([quantity(rule, *each) for each in enumerate(rows)], weights=own)
            if own.any()
            else np.nan
            for rule, own in zip(system.rules, strengths, strict=True)
        ]
    )


def predict_from_text(lines, row):
    """What a reader makes of an additive model's printed lines."""
    value = float(lines[0].split(" starts from ")[1])
    for text in lines[1:]:
        if limit := re.search(r" is never (below|above) (\S+)", text):
            value = (max if limit[1] == "below" else min)(value, float(limit[2]))
            continue
        text, _, weight = text.partition(" WITH weight ")
        premise, _, effects = text.removeprefix("IF ").rpartition(" THEN ")
        holds = math.prod(_holds(each, row) for each in premise.split(" AND ") if each)
        for effect in effects.split(", and "):
            way, amount = re.search(r"(rises|falls) by (\S+)", effect).groups()
            times = float(weight or 1) * holds * (1 if way == "rises" else -1)
            if slope := re.search(r"for each unit of (\w+), counted from (\S+)", effect):
                times *= row[slope[1]] - float(slope[2])
            value += times * float(amount) * _holds(effect.partition(" where ")[2], row)
    return value


def multiply_from_text(lines, row):
    """What a reader makes of the printed lines of a model whose effects multiply."""
    value = float(lines[0].split(" from ")[1])
    for text in lines[1:]:
        text, _, weight = text.partition(" WITH weight ")
        premise, _, effects = text.removeprefix("IF ").rpartition(" THEN ")
        holds = math.prod(_holds(each, row) for each in premise.split(" AND ") if each)
        for effect in effects.split(", and "):
            power = float(weight or 1) * holds * _holds(effect.partition(" where ")[2], row)
            if slope := re.search(r"for each (\S+ )?units? of (\w+), counted from (\S+)", effect):
                power *= (row[slope[2]] - float(slope[3])) / float(slope[1] or 1)
            value *= float(re.search(r"(?:×|multiplied by) (\S+)", effect)[1]) ** power
    return value


def _holds(condition, row):
    name, _, said = condition.partition(" is ")
    if not said or said.endswith("(always)"):
        return 1
    if "(" not in said:
        return row[name] == said
    marks = {key: float(n) for key, n in re.findall(r"(begins|fully|ends)[a-z ]+([^,)]+)", said)}
    return triangle(row[name], marks.get("begins"), marks["fully"], marks.get("ends"))


def effects(system, frame):
    """`[row, rule]`: each additive rule's part in the prediction."""
    return np.array(
        [
            np.multiply(
                firing(system, row), [line(system, r.conclusion, row) for r in system.rules]
            )
            for row in frame.to_dict("records")
        ]
    )
