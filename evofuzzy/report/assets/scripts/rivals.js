// The charts that compare all methods on one set. The picked method stands out.

import { COLOURS, PALETTE, chart } from "chart.js";
import { make, note } from "dom.js";
import { axisOf } from "front.js";

/** `seriesOf` takes a method's curves, as in report/curves.py, and whether it is the picked one. */
const CHARTS = [
  meanFront("Test", 2),
  meanFront("Training", 1),
  {
    heading: "Attainment",
    caption: "The test front that half of the runs attain, in a band from 25 % to 75 % of them.",
    rows: "Test",
    x: axisOf("complexity"),
    seriesOf: ({ attained }, isPicked) => {
      const [x, best, y, worst] = attained ?? [];
      return attained && { x, y, isStepped: true, band: isPicked && [best, worst] };
    },
  },
  progressBy("Evaluations"),
  progressBy("Seconds"),
];

export function rivals({ curves, tradeOffs, measure, winner }, picked) {
  const prominence = ({ name }) => (name === picked ? 2 : Number(name === winner));
  const ordered = curves.toSorted((a, b) => prominence(a) - prominence(b));

  /** Of many methods, only the picked one and the winner can be told apart. */
  function lookOf(method, isFirst) {
    const [rank, name] = [prominence(method), method.label];
    const look = { name, hint: name, width: rank === 2 ? 3 : 1.3 };
    if (curves.length <= PALETTE.length)
      return { ...look, colour: PALETTE[curves.indexOf(method)] };
    const colour = [COLOURS.faint, COLOURS.second, COLOURS.main][rank];
    return { ...look, colour, name: rank ? name : isFirst && "other methods" };
  }

  function card({ heading, caption, rows, x, seriesOf }) {
    const series = ordered
      .filter((method) => seriesOf(method))
      .map((method, place) => ({
        ...lookOf(method, place === 0),
        ...seriesOf(method, method.name === picked),
      }));
    if (series.length === 0) return null;
    const y = { title: `${rows} ${measure}`, mayBeLog: true };
    const drawing = chart({ summary: heading, x, y, series, size: "small" });
    return make("div", { class: "card" }, make("h3", {}, heading), drawing, note(caption));
  }

  return make("div", { class: "cards broad" }, [...CHARTS, ...tradeOffs.map(tradeOff)].map(card));
}

function meanFront(rows, part) {
  return {
    heading: `Mean ${rows.toLowerCase()} front`,
    caption: "Within each complexity, each run's model of lowest training error, averaged.",
    rows,
    x: axisOf("complexity"),
    seriesOf: ({ mean_front: front, is_level: isLevel }) => {
      const [x, y] = [front[0], front[part]];
      if (isLevel) return { x: [-Infinity, Infinity], y: [y[0], y[0]], dashes: "5 5" };
      return lineOrDot(x, y);
    },
  };
}

/** `fronts` has the mean fronts along another objective, of the methods that have it. */
function tradeOff({ objective, fronts }) {
  const x = axisOf(objective);
  return {
    heading: `Mean test front by ${x.title.toLowerCase()}`,
    caption: "Up to each value, each run's model of lowest training error, averaged.",
    rows: "Test",
    x,
    seriesOf: ({ name }) => name in fronts && lineOrDot(fronts[name][0], fronts[name][2]),
  };
}

const lineOrDot = (x, y) => (x.length === 1 ? { x, y, width: false, dots: 9 } : { x, y });

function progressBy(cost) {
  return {
    heading: `Progress by ${cost.toLowerCase()}`,
    caption: "The lowest training error so far: the median over runs.",
    rows: "Training",
    x: { title: cost, mayBeLog: true },
    seriesOf: ({ progress }) => progress[cost] && { x: progress[cost][0], y: progress[cost][1] },
  };
}
