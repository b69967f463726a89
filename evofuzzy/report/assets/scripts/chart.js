// A chart. Its lines stretch with the page while its labels are plain text, so that they stay
// legible and whole at any width, in any script and in print.

import { draw, make } from "dom.js";
import { brief, number } from "numbers.js";
import { scaleFor } from "scales.js";

export const COLOURS = {
  main: "#0b5fa5",
  second: "#b8500a",
  third: "#00775a",
  ink: "#1d232a",
  faint: "#868f99",
};

/** So many can be told apart at a glance. */
export const PALETTE = [
  COLOURS.main,
  COLOURS.second,
  COLOURS.third,
  "#8a3fa0",
  "#8f7400",
  "#c2185b",
  COLOURS.ink,
];

/** For things of which there can be any number, such as classes. */
export const colourOf = (place, count) =>
  count <= PALETTE.length ? PALETTE[place] : `oklch(52% 0.14 ${255 + (320 * place) / count})`;

/**
 * `x` and `y` are axes: a `title`, `isShare` for percentages, and the options of `scaleFor`.
 * A series has `x`, `y` and `colour`, and any of: `width` of its line, `dashes`, `isStepped`,
 * `dots` (their size), `opacity`, `band` (lows and highs), a `name` for the legend and a `hint`.
 * A null is a gap, and an infinite value is at the edge.
 * `onClick` gets a function that gives the click's distance from a point.
 */
export function chart({ summary, x, y, series, size = "large", onClick }) {
  const mostTicks = size === "large" ? 6 : 4;
  const xs = series.flatMap((each) => each.x);
  const ys = series.flatMap((each) => [each.y, ...(each.band || [])].flat());
  const [across, up] = [scaleFor(x, xs, mostTicks), scaleFor(y, ys, mostTicks)];
  const at = (valueX, valueY) =>
    `${across.place(valueX).toFixed(2)},${(100 - up.place(valueY)).toFixed(2)}`;
  const drawing = draw(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": summary },
    draw("path", {
      class: "grid",
      d: up.ticks.map((tick) => `M${at(-Infinity, tick)}H100`).join(""),
    }),
    series.map((each) => drawn(each, at)),
  );
  if (onClick) listen(drawing, across, up, onClick);
  return make(
    "figure",
    { class: `chart ${size}` },
    title(y, up, "y-title"),
    yTicks(y, up),
    drawing,
    xTicks(x, across),
    title(x, across, "x-title"),
    legend(series.filter((each) => each.name)),
  );
}

export function legend(series) {
  const sample = ({ band, opacity, ...each }) =>
    draw(
      "svg",
      { viewBox: "0 0 24 10", "aria-hidden": "true" },
      drawn({ ...each, x: each.width ? [2, 22] : [12], y: [5, 5] }, (x, y) => `${x},${y}`),
    );
  const items = series.map((each) => make("li", {}, sample(each), make("span", {}, each.name)));
  return items.length > 0 && make("ul", { class: "legend" }, items);
}

function drawn(series, at) {
  const { colour, width, dashes, dots, opacity, band, hint } = series;
  const [xs, ys, ...edges] = [series.x, series.y, ...(band || [])].map((values, place) =>
    series.isStepped ? stepped(values, place === 0) : values,
  );
  const points = (values) => xs.map((x, place) => values[place] !== null && at(x, values[place]));
  const line = points(ys).map((point, place, all) =>
    point ? `${all[place - 1] ? "L" : "M"}${point}h0` : "",
  );
  const [lows, highs] = edges.map(points);
  const hasBoth = (_, place) => lows[place] && highs[place];
  const outline = band && [...lows.filter(hasBoth), ...highs.filter(hasBoth).reverse()];
  const marks = points(ys)
    .filter(Boolean)
    .map((point) => `M${point}h.001`);
  return draw(
    "g",
    { stroke: colour, opacity },
    hint && draw("title", {}, hint),
    band && draw("polygon", { points: outline.join(" "), fill: colour }),
    width && draw("path", { d: line.join(""), "stroke-width": width, "stroke-dasharray": dashes }),
    dots && marks.map((d) => draw("path", { class: "dot", d, "stroke-width": dots })),
  );
}

/** Each y holds until the next x. */
const stepped = (values, isX) =>
  values.flatMap((value, place) => [value, isX ? (values[place + 1] ?? value) : value]);

function listen(drawing, across, up, onClick) {
  drawing.classList.add("clickable");
  drawing.addEventListener("click", ({ clientX, clientY }) => {
    const { left, bottom, width, height } = drawing.getBoundingClientRect();
    const right = (x) => left + (width * across.place(x)) / 100 - clientX;
    const down = (y) => bottom - (height * up.place(y)) / 100 - clientY;
    onClick((x, y) => Math.hypot(right(x), down(y)));
  });
}

const title = (axis, scale, kind) =>
  axis.title &&
  make("div", { class: kind }, axis.title, scale.isLog === true && " (logarithmic scale)");

const tickText = (tick, axis, format) =>
  axis.labels?.[tick] ?? (axis.isShare ? `${number(100 * tick, 10)}\u00a0%` : format(tick, 10));

function yTicks(axis, { ticks, place }) {
  const label = (tick) =>
    make("span", { style: `top:${100 - place(tick)}%` }, tickText(tick, axis, number));
  return make("div", { class: "y-ticks" }, ticks.map(label));
}

/** Labels are long, so those at the ends keep within the chart. */
function xTicks(axis, { ticks, place }) {
  const style = (tick) => `left:${place(tick)}%;translate:-${axis.labels ? place(tick) : 50}%`;
  const label = (tick) => make("span", { style: style(tick) }, tickText(tick, axis, brief));
  return make("div", { class: axis.labels ? "x-ticks labelled" : "x-ticks" }, ticks.map(label));
}
