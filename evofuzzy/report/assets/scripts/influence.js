// Which inputs matter, and how the answer moves with each.

import { COLOURS, chart, colourOf, legend } from "chart.js";
import { make, note } from "dom.js";
import { number, percent } from "numbers.js";
import { bar, table } from "table.js";

const DASHES = [false, "6 4", "1 4"];

/** The first two arguments are of report/influence.py. */
export function influence(used, { spreads, rows, swaps }, { inputs, targets, labels, positive }) {
  const isUsed = new Set(used.map((each) => each.input));
  const idle = inputs.filter((_, position) => !isUsed.has(position)).map(({ name }) => name);
  const unused = idle.length > 0 && note(`Not used by this model: ${idle.join(", ")}.`);
  if (used.length === 0) return unused;

  // Of two classes, one's probability says it all.
  const shown = (all) => (labels.length === 2 ? [all[positive]] : all);
  const isShare = labels.length > 0;
  const names = isShare ? shown(labels).map((each) => `probability of ${each}`) : targets;
  const looks = names.map((name, place) => ({
    name,
    colour: colourOf(place, names.length),
    width: 2,
    dashes: DASHES[place % DASHES.length],
  }));
  const y = { include: extent(used.flatMap(({ curves }) => shown(curves).flat())), isShare };

  function card({ input, share, curves }) {
    const { name, levels } = inputs[input];
    const series = looks.map((look, place) => ({ ...look, y: shown(curves)[place] }));
    return make(
      "div",
      { class: "card" },
      make("h3", {}, name),
      make("p", { class: "importance" }, bar(share), percent(share)),
      levels
        ? byLevel(name, levels, spreads[input], series, isShare ? "percent" : "number")
        : byValue(name, spreads[input], series, y),
    );
  }

  return [
    note(
      "A bar is an input's share of how far answers move when one input is taken from another ",
      `row, in ${number(swaps)} tries. A curve is the mean answer for ${number(rows)} training `,
      "rows, with that input set to each value. The dots beneath it split the rows into tenths.",
    ),
    legend(looks),
    make("div", { class: "cards" }, used.map(card)),
    unused,
  ];
}

const extent = (values) => [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));

function byValue(name, { points, deciles }, series, y) {
  const curves = series.map((each) => ({ ...each, x: points, name: false, hint: each.name }));
  const tenths = { x: deciles, y: deciles.map(() => -Infinity), colour: COLOURS.ink, dots: 5 };
  const summary = `How the answer moves with ${name}`;
  return chart({ summary, x: {}, y, series: [...curves, tenths], size: "small" });
}

function byLevel(name, levels, { shares }, series, format) {
  const columns = [
    { heading: "Level", cells: levels },
    { heading: "Rows", cells: shares, format: "percent" },
    ...series.map((each) => ({ heading: each.name, cells: each.y, format })),
  ];
  return table(columns, { label: `The answer by ${name}`, kind: "dense", most: 12 });
}
