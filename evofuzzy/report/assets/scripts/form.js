// A row to type in, with its prediction and each rule's part in that.

import { fill, make, note } from "dom.js";
import { field } from "fields.js";
import { evaluator } from "formulas.js";
import { number, percent } from "numbers.js";
import { otherLines, ruleColumn } from "rules.js";
import { bar, table } from "table.js";

/** Of the largest part. A Gaussian never quite stops firing. */
const FAINT = 1e-4;
const MEANINGS = {
  adds: { size: Math.abs, text: (amount) => `${amount > 0 ? "+" : ""}${number(amount)}` },
  "multiplies by": { size: (factor) => Math.abs(Math.log(factor)), text: number },
  "share of the firing": { size: Math.abs, text: percent },
};

/** `model` is a `readable` with a `calculator`. That and `schema` are of report/calculator.py. */
export function form(model, schema) {
  const { used, steps } = model.calculator;
  const fields = used.map((each) =>
    field({ ...schema.inputs[each.position], ...each }, schema.markers),
  );
  const [result, parts] = [make("div", { class: "result", role: "status" }), make("div", {})];

  function update() {
    const read = fields.map((each) => each.read());
    const cells = read.map(({ cell }) => cell);
    const remarks = read.map(({ remark }) => remark && make("p", { class: "remark" }, remark));
    const valueOf = !cells.some(Number.isNaN) && evaluator(steps, cells);
    const answer = schema.labels.length > 0 ? likeliestClass : predictedNumbers;
    fill(result, valueOf && answer(model.calculator, schema, valueOf), remarks);
    fill(parts, valueOf && model.rules.length > 0 && partsOf(model, valueOf));
  }

  update();
  const events = { input: update, submit: (event) => event.preventDefault() };
  const row = make(
    "form",
    { autocomplete: "off", ...events },
    fields.map((each) => each.element),
  );
  return [row, result, parts];
}

/** It is shown rounded, and keeps its exact value. */
const exact = (kind, value, text = number(value, 4)) => make("data", { class: kind, value }, text);
const headline = (target, value) => make("p", { class: "answer" }, `${target}: `, value);

function predictedNumbers({ answers, interval }, { targets, coverage }, valueOf) {
  const [lower, upper] = interval.map(valueOf);
  const ends = [exact("lower", lower), " to ", exact("upper", upper)];
  return [
    answers.map((each, place) => headline(targets[place], exact("prediction", valueOf(each)))),
    interval.length > 0 && make("p", {}, `The ${percent(coverage)} interval is from `, ends, "."),
  ];
}

function likeliestClass({ answers }, { targets, labels }, valueOf) {
  const chances = answers.map(valueOf);
  const winner = labels[chances.indexOf(Math.max(...chances))];
  const format = (chance) => [bar(chance), exact("probability", chance, percent(chance))];
  const columns = [
    { heading: "Class", cells: labels },
    { heading: "Probability", cells: chances, format },
  ];
  return [
    headline(targets[0], exact("prediction", winner, winner)),
    table(columns, { label: "Probabilities" }),
  ];
}

/** The largest part comes first. */
function partsOf({ calculator: { holds, parts }, rules, before, after }, valueOf) {
  const { size, text } = MEANINGS[parts.meaning];
  const values = parts.formulas.map(valueOf);
  const faint = FAINT * values.reduce((largest, each) => Math.max(largest, size(each)), 0);
  const order = [...values.keys()].filter((rule) => size(values[rule]) > faint);
  order.sort((a, b) => size(values[b]) - size(values[a]));
  const part = (rule) => exact("part", values[rule], text(values[rule]));
  const columns = [
    ruleColumn(rules, order),
    { heading: "holds", cells: order.map((rule) => valueOf(holds[rule])), format: "percent" },
    { heading: parts.meaning, cells: order, format: part },
  ];
  return [
    make("h3", {}, "Each rule's part"),
    note(`Rules with a noticeable part: ${number(order.length)} of ${number(rules.length)}.`),
    otherLines(before),
    order.length > 0 && table(columns, { label: "Parts", kind: "rules", most: 12 }),
    otherLines(after),
  ];
}
