// A table. A long one begins with its first rows and a button for the rest.

import { fill, make } from "dom.js";
import { aligned, number, percent } from "numbers.js";

const FORMATS = { number: aligned, percent, text: (cell) => cell };

/**
 * A column has a `heading`, `cells`, and a `format`: "number", "percent", "text" or a function.
 * The first column names the rows. `classOf` takes the places of a row and a column.
 */
export function table(columns, { label, kind = "", most = 100, classOf = () => "" }) {
  const count = columns[0].cells.length;
  const alignment = (column) => (column.format === "text" || column === columns[0] ? "" : "number");
  const cell = (column, place, row) =>
    make(
      place ? "td" : "th",
      {
        scope: !place && "row",
        class: `${alignment(column)} ${classOf(row, place)}`,
        "data-heading": typeof column.heading === "string" && column.heading,
      },
      (FORMATS[column.format ?? "text"] ?? column.format)(column.cells[row]),
    );
  const rows = (length) =>
    Array.from({ length }, (_, row) =>
      make(
        "tr",
        {},
        columns.map((c, at) => cell(c, at, row)),
      ),
    );
  const head = columns.map((c) => make("th", { scope: "col", class: alignment(c) }, c.heading));
  const body = make("tbody", {}, rows(Math.min(count, most)));
  const region = make(
    "div",
    { class: "scrolls", role: "region", "aria-label": label, tabindex: 0 },
    make("table", { class: kind }, make("thead", {}, make("tr", {}, head)), body),
  );
  const showAll = (event) => {
    fill(body, rows(count));
    region.focus({ preventScroll: true });
    event.target.parentElement.remove();
  };
  const button = make("button", { click: showAll }, "Show all");
  const rest = `These are the first ${number(most)} of ${number(count)}. `;
  return [region, count > most && make("p", { class: "note more" }, rest, button)];
}

export const bar = (share) =>
  make("span", { class: "bar" }, make("span", { style: `width:${100 * share}%` }));
