// A front: each model's errors against its complexity.

import { COLOURS, chart } from "chart.js";
import { note } from "dom.js";
import { counted, number } from "numbers.js";

export const COMPLEXITY = {
  title: "Complexity (conditions and slopes)",
  include: [0],
  isWhole: true,
};

const LOOKS = [{ colour: COLOURS.main }, { colour: COLOURS.second, dashes: "5 5" }];

/** The picker's options for models that have `rules`, `complexity` and `selected`. */
export const modelOptions = (models) =>
  models.map(({ rules, complexity, selected }, index) => [
    index,
    `${index}: ${counted(rules, "rule")}, complexity ${number(complexity)}` +
      (selected ? " (selected)" : ""),
  ]);

/** `curves` has the models' errors by the name of their rows. */
export function front({ complexities, curves, objectives = {}, measure, picked, onPick }) {
  if (complexities.length === 1) {
    return note("This fit gave a single model, so there is no front to choose from.");
  }
  // A search with more objectives keeps several models of one size, which no line should join.
  const width = new Set(complexities).size === complexities.length && 1.5;
  const series = Object.entries(curves).map(([name, y], place) => ({
    name,
    x: complexities,
    y,
    width,
    dots: 5,
    ...LOOKS[place],
  }));
  const here = complexities[picked];
  const marks = series.map(({ y, colour }) => ({ x: [here], y: [y[picked]], colour, dots: 12 }));
  const upright = { x: [here, here], y: [-Infinity, Infinity], colour: COLOURS.ink, width: 1 };
  const errors = series.map(({ name, y }) => `${number(y[picked])} on ${name}`).join(" and ");
  const costs = Object.entries(objectives).map(
    ([name, each]) => `Its ${name} is ${number(each[picked])}. `,
  );
  const pickNearest = (distanceTo) => {
    const distances = complexities.map((x, model) =>
      Math.min(...series.map(({ y }) => distanceTo(x, y[model]))),
    );
    onPick(distances.indexOf(Math.min(...distances)));
  };
  return [
    chart({
      summary: `The ${measure} of ${complexities.length} models, against their complexity`,
      x: COMPLEXITY,
      y: { title: measure, mayBeLog: true },
      series: [upright, ...series, ...marks],
      onClick: pickNearest,
    }),
    note(
      `The upright line is at model ${picked}, whose ${measure} is ${errors}. `,
      costs,
      "To read another, click on it or use the list at the top.",
    ),
  ];
}
