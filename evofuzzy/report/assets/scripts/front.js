// A front: each model's errors against its complexity.

import { COLOURS, chart } from "chart.js";
import { note } from "dom.js";
import { counted, number } from "numbers.js";

export const COMPLEXITY = { title: "Complexity (conditions and slopes)", include: [0], isWhole: true };

const LOOKS = [
  { colour: COLOURS.main },
  { colour: COLOURS.second, dashes: "5 5" },
  { colour: COLOURS.third, dashes: "1 4" },
];

/** The picker's options for models that have `rules`, `complexity` and `selected`. */
export const modelOptions = (models) =>
  models.map(({ rules, complexity, selected }, index) => [
    index,
    `${index}: ${counted(rules, "rule")}, complexity ${number(complexity)}` +
      (selected ? " (selected)" : ""),
  ]);

/** `curves` has the models' errors by the name of their rows. */
export function front({ complexities, curves, measure, picked, onPick }) {
  if (complexities.length === 1) {
    return note("This fit gave a single model, so there is no front to choose from.");
  }
  const series = Object.entries(curves).map(([name, y], place) => (
    { name, x: complexities, y, width: 1.5, dots: 5, ...LOOKS[place] }
  ));
  const here = complexities[picked];
  const marks = series.map(({ y, colour }) => ({ x: [here], y: [y[picked]], colour, dots: 12 }));
  const upright = { x: [here, here], y: [-Infinity, Infinity], colour: COLOURS.ink, width: 1 };
  const errors = series.map(({ name, y }) => `${number(y[picked])} on ${name}`).join(", ");
  const pickNearest = (distanceTo) => {
    const distances = complexities.map(distanceTo);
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
      "To read another, click on it or use the list at the top.",
    ),
  ];
}
