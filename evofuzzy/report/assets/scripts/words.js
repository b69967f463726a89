// What a model's words mean: the sets of every variable, and how rules are combined.

import { chart, colourOf, legend } from "chart.js";
import { make, note } from "dom.js";
import { counted } from "numbers.js";

const MOST_UNFOLDED = 12;

/** `model` is a `readable`. */
export function words({ variables, conjunction, arithmetic }) {
  return [
    note(
      variables.length > 0
        ? "A word holds to a degree from 0 to 1. "
        : "These rules use no words for numbers. ",
      `AND takes the ${conjunction === "min" ? "least" : "product"} of its conditions' degrees.`,
    ),
    make("div", { class: "cards" }, variables.map(card)),
    arithmetic.length > 0 && make("pre", { class: "arithmetic" }, arithmetic.join("\n")),
  ];
}

function card({ name, span: [low, high], sets }) {
  const series = sets.map(({ word, outline: [across, up] }, place) => {
    const y = up.map((each) => each / 1000);
    const x = across.map((each) => low + ((high - low) * each) / 1000);
    return { x, y, band: [y.map(() => 0), y], colour: colourOf(place, sets.length), width: 2, hint: word };
  });
  const meanings = legend(
    sets.map(({ word, meaning }, place) => (
      { ...series[place], name: [word, " ", make("small", {}, meaning)] }
    )),
  );
  return make(
    "div",
    { class: "card words" },
    make("h3", {}, name),
    chart({ summary: `The words of ${name}`, x: {}, y: { include: [0, 1] }, series, size: "tiny" }),
    sets.length > MOST_UNFOLDED
      ? make("details", {}, make("summary", {}, counted(sets.length, "word")), meanings)
      : meanings,
  );
}
