// Where a model goes wrong: predicted against actual numbers, or what becomes of each class.

import { COLOURS, chart } from "chart.js";
import { make, note } from "dom.js";
import { number } from "numbers.js";
import { table } from "table.js";

const sum = (values) => values.reduce((a, b) => a + b, 0);
const diagonal = (ends, name) => ({
  x: ends,
  y: ends,
  colour: COLOURS.ink,
  width: 1,
  dashes: "4 4",
  name,
});

/** The first two arguments are of report/verdict.py. */
export function misses(pictured, shared, { targets: [target], labels, positive }) {
  const { rows, count, classes, actual, weight } = shared;
  const whose = rows === "unseen" ? "the second fit's model" : "this model";
  const some = actual?.length < count && `, of which ${number(actual.length)} are drawn`;
  return [
    note(
      `Of ${whose}, on ${number(count)} ${rows} rows`,
      some,
      ".",
      weight && classes.length > 0 && ` Rows count by ${weight}.`,
    ),
    classes.length > 0
      ? byClass(pictured, classes, labels[positive])
      : scatter(actual, pictured, target),
  ];
}

function scatter(actual, predicted, target) {
  const ends = [Math.min(...actual, ...predicted), Math.max(...actual, ...predicted)];
  const dots = { x: actual, y: predicted, colour: COLOURS.main, dots: 6, opacity: 0.5 };
  return make(
    "div",
    { class: "narrow" },
    chart({
      summary: `Predicted against actual ${target}`,
      x: { title: `Actual ${target}` },
      y: { title: `Predicted ${target}` },
      series: [dots, diagonal(ends, "exactly right")],
    }),
  );
}

function byClass({ confusion, calibration }, classes, spokenOf) {
  const column = (place) => confusion.map((row) => row[place]);
  const right = classes.map((_, place) => confusion[place][place]);
  const matrix = [
    { heading: "Actual class", cells: classes },
    ...classes.map((name, place) => ({
      heading: `as ${name}`,
      cells: column(place),
      format: "number",
    })),
  ];
  const figures = [
    { heading: "Class", cells: classes },
    { heading: "Rows", cells: confusion.map(sum), format: "number" },
    {
      heading: "Recall",
      cells: right.map((n, place) => n / sum(confusion[place])),
      format: "percent",
    },
    {
      heading: "Precision",
      cells: right.map((n, place) => n / sum(column(place))),
      format: "percent",
    },
  ];
  const classOf = (row, place) => (place === row + 1 ? "best" : "");
  return [
    make("h3", {}, "What each class is predicted as"),
    table(matrix, {
      label: "Confusion matrix",
      kind: classes.length > 6 ? "dense across" : "",
      classOf,
    }),
    make("h3", {}, "Each class"),
    note(
      "Recall is the share of its rows that are found. ",
      "Precision is how often that answer is right.",
    ),
    table(figures, { label: "Each class" }),
    make("h3", {}, "Can the probabilities be trusted?"),
    calibrated(calibration, classes.length === 2 ? spokenOf : "every class"),
  ];
}

function calibrated({ said, was, count }, whose) {
  const axis = (title) => ({ title, include: [0, 1], isShare: true });
  const points = { x: said, y: was, colour: COLOURS.main, width: 1.5, dots: 8 };
  const columns = [
    { heading: "Probability given", cells: said, format: "percent" },
    { heading: "Came true", cells: was, format: "percent" },
    { heading: "Cases", cells: count, format: "number" },
  ];
  return [
    note(`The probabilities of ${whose}, in groups. A group of few cases can be far off by chance.`),
    make(
      "div",
      { class: "cards broad" },
      chart({
        summary: "Calibration",
        x: axis("Probability given"),
        y: axis("Came true"),
        series: [diagonal([0, 1], "well calibrated"), points],
        size: "small",
      }),
      make("div", { class: "card" }, table(columns, { label: "Calibration" })),
    ),
  ];
}
