// What a model's words mean: the sets of every variable, and how rules are combined.

import { draw, make, note } from "dom.js";
import { number } from "numbers.js";
import { table } from "table.js";

/** `model` is a `readable`. */
export function words({ variables, conjunction, arithmetic }) {
  return [
    note(
      variables.length > 0
        ? "Each shape is the degree to which a word holds, from 0 to 1, over the range. "
        : "These rules use no words for numbers. ",
      `AND takes the ${conjunction === "min" ? "least" : "product"} of its conditions' degrees.`,
    ),
    make("div", { class: "cards broad" }, variables.map(card)),
    arithmetic.length > 0 && [
      make("h3", {}, "What a prediction is worked out from"),
      make("pre", { class: "arithmetic" }, arithmetic.join("\n")),
    ],
  ];
}

function card({ name, span, sets }) {
  const ends = make(
    "span",
    { class: "ends" },
    span.map((end) => make("span", {}, number(end, 4))),
  );
  const columns = [
    { heading: name, cells: sets, format: (set) => [set.word, make("small", {}, set.meaning)] },
    { heading: ends, cells: sets, format: shape },
  ];
  const label = `The words of ${name}`;
  return make("div", { class: "card" }, table(columns, { label, kind: "words", most: 17 }));
}

/** An outline is in thousandths of each axis. */
function shape({ outline: [across, up] }) {
  const points = across.map((x, place) => `${x},${1000 - up[place]}`).join(" ");
  return draw(
    "svg",
    { viewBox: "0 0 1000 1000", preserveAspectRatio: "none", "aria-hidden": "true" },
    draw("polygon", { points: `0,1000 ${points} 1000,1000` }),
    draw("path", { d: `M${points}` }),
  );
}
