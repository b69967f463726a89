// The charts that compare all methods on one set. The picked method stands out.

import { COLOURS, chart, colourOf } from "chart.js";
import { make, note } from "dom.js";
import { COMPLEXITY } from "front.js";

const MOST_COLOURED = 7;

/** `curves` are those of report/curves.py. */
export function rivals({ curves, measure, winner }, picked) {
  const prominence = ({ name }) => (name === picked ? 2 : Number(name === winner));
  const ordered = curves.toSorted((a, b) => prominence(a) - prominence(b));

  /** Of many methods, only the picked one and the winner can be told apart. */
  function lookOf(method, isFirst) {
    const [rank, name] = [prominence(method), method.label];
    const width = rank === 2 ? 3 : 1.3;
    if (curves.length <= MOST_COLOURED) {
      return { name, width, colour: colourOf(curves.indexOf(method), curves.length) };
    }
    const colour = [COLOURS.faint, COLOURS.second, COLOURS.main][rank];
    return { name: rank ? name : isFirst && "other methods", width, colour };
  }

  function card(heading, caption, x, title, seriesOf) {
    const series = ordered.filter(seriesOf).map((method, place) => (
      { ...lookOf(method, place === 0), hint: method.label, ...seriesOf(method) }
    ));
    const y = { title: `${title} ${measure}`, mayBeLog: true };
    const drawing = () => chart({ summary: heading, x, y, series, size: "small" });
    return series.length > 0 && make("div", { class: "card" }, make("h3", {}, heading), drawing(), note(caption));
  }

  const attained = ({ name, attained: rows }) =>
    rows && { x: rows[0], y: rows[2], isStepped: true, band: name === picked && [rows[1], rows[3]] };
  const progress = (cost) => (method) =>
    method.progress[cost] && { x: method.progress[cost][0], y: method.progress[cost][1] };
  const means = "Within each complexity, each run's model of lowest training error, averaged.";
  const band = "The test front that half of the runs attain. The band is from a quarter to three quarters.";
  const median = "The lowest training error so far: the median over runs.";
  return make(
    "div",
    { class: "cards broad" },
    card("Mean test front", means, COMPLEXITY, "Test", (method) => meanFront(method, 2)),
    card("Mean training front", means, COMPLEXITY, "Training", (method) => meanFront(method, 1)),
    card("Attainment", band, COMPLEXITY, "Test", attained),
    ["Evaluations", "Seconds"].map((cost) =>
      card(`Progress by ${cost.toLowerCase()}`, median, { title: cost, mayBeLog: true }, "Training", progress(cost)),
    ),
  );
}

function meanFront({ mean_front: rows, is_level: isLevel }, part) {
  const [x, y] = [rows[0], rows[part]];
  if (isLevel) return { x: [-Infinity, Infinity], y: [y[0], y[0]], dashes: "5 5" };
  return x.length === 1 ? { x, y, width: false, dots: 9 } : { x, y };
}
