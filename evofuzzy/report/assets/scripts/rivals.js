// The charts that compare all methods on one set. The picked method and the winner stand out.

import { COLOURS, chart } from "chart.js";
import { make, note } from "dom.js";
import { COMPLEXITY } from "front.js";

/** `curves` are those of report/curves.py. */
export function rivals({ curves, measure, winner }, picked) {
  const prominence = ({ name }) => (name === picked ? 2 : Number(name === winner));
  const ordered = curves.toSorted((a, b) => prominence(a) - prominence(b));

  function card(heading, caption, x, title, seriesOf) {
    const methods = ordered.filter(seriesOf);
    const series = methods.map((method, place) => {
      const rank = prominence(method);
      const look = {
        colour: [COLOURS.faint, COLOURS.second, COLOURS.main][rank],
        width: rank ? 2.5 : 1,
        name: rank ? method.label : place === 0 && "other methods",
      };
      return { ...look, hint: method.label, ...seriesOf(method) };
    });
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
