// A front: each model's errors against its complexity, and against any other objective.

import { COLOURS, chart } from "chart.js";
import { make, note } from "dom.js";
import { counted, number } from "numbers.js";

const LOOKS = [{ colour: COLOURS.main }, { colour: COLOURS.second, dashes: "5 5" }];

const spaced = (name) => name.replaceAll("_", " ").trim();

export const axisOf = (objective) =>
  objective === "complexity"
    ? { title: "Complexity (conditions and slopes)", include: [0], isWhole: true }
    : { title: spaced(objective).replace(/^./, (first) => first.toUpperCase()) };

/**
 * The picker's options. A model has `rules`, `complexity`, `selected`, and the `objectives` of its
 * search by name. A constant's are null.
 */
export const modelOptions = (models) =>
  models.map(({ rules, complexity, objectives, selected }, index) => {
    const others = Object.entries(objectives)
      .filter(([name, value]) => value !== null && name !== "rules" && name !== "complexity")
      .map(([name, value]) => `${spaced(name)} ${number(value)}`);
    const costs = [counted(rules, "rule"), `complexity ${number(complexity)}`, ...others];
    return [index, `${index}${selected ? " (selected)" : ""}: ${costs.join(", ")}`];
  });

/** `curves` has the models' errors by the name of their rows. */
export function front({ models, curves, measure, picked, onPick }) {
  if (models.length === 1) {
    return note("This fit gave a single model, so there is no front to choose from.");
  }
  const costs = models.map(({ complexity, objectives }) => ({ ...objectives, complexity }));
  const names = [...new Set(["complexity", ...Object.keys(costs[0])])];
  const isPlain = names.length === 1;

  function against(name) {
    const x = costs.map((each) => each[name]);
    const series = Object.entries(curves).map(([rows, errors], place) => ({
      name: rows,
      x,
      y: errors.map((error, model) => (x[model] === null ? null : error)),
      width: isPlain && 1.5, // with more objectives, neighbours in one are far apart in another
      dots: 5,
      ...LOOKS[place],
    }));
    const here = x[picked];
    const marks = series.map(({ y, colour }) => ({ x: [here], y: [y[picked]], colour, dots: 12 }));
    const upright = { x: [here, here], y: [-Infinity, Infinity], colour: COLOURS.ink, width: 1 };
    const pickNearest = (distanceTo) => {
      const distances = x.map((cost, model) =>
        cost === null ? Infinity : Math.min(...series.map(({ y }) => distanceTo(cost, y[model]))),
      );
      onPick(distances.indexOf(Math.min(...distances)));
    };
    return chart({
      summary: `The ${measure} of ${models.length} models, against their ${spaced(name)}`,
      x: { isWhole: x.every((cost) => Number.isInteger(cost ?? 0)), ...axisOf(name) },
      y: { title: measure, mayBeLog: true },
      series: here === null ? series : [upright, ...series, ...marks],
      size: isPlain ? "large" : "small",
      onClick: pickNearest,
    });
  }

  const errors = Object.entries(curves).map(([rows, y]) => `${number(y[picked])} on ${rows}`);
  const traded = Object.keys(models[0].objectives).map(spaced);
  return [
    !isPlain &&
      note(
        `The search traded error against ${new Intl.ListFormat("en-GB").format(traded)}. `,
        "A model that looks poor in one chart can lead in another.",
      ),
    make("div", { class: !isPlain && "cards broad" }, names.map(against)),
    note(
      `The upright line is at model ${picked}, whose ${measure} is ${errors.join(" and ")}. `,
      "To read another, click on it or use the list at the top.",
    ),
  ];
}
