// A model's rules, in full.

import { make, note } from "dom.js";
import { counted } from "numbers.js";
import { table } from "table.js";

const KEYWORDS = /(^IF |^ELSE | AND | THEN | WITH )/;
const LANDMARKS = /(\((?:begins at|fully up to|≈) [^()]*\))/;

/** `model` is a `readable`. `columns` have a cell for each rule. */
export function rules(model, columns = []) {
  const { before, after, conditions, slopes } = model;
  const size = [counted(conditions, "condition"), slopes && counted(slopes, "slope")];
  const texts = ruleColumn(model.rules, [...model.rules.keys()]);
  return [
    note(
      model.rules.length
        ? `${counted(model.rules.length, "rule")}, with ${size.filter(Boolean).join(" and ")}.`
        : "This model has no rules: it gives every row the same answer.",
    ),
    otherLines(before),
    model.rules.length > 0 && table([texts, ...columns], { label: "Rules", kind: "rules" }),
    otherLines(after),
  ];
}

/** For a table of the rules at these places. They are numbered from 0, as in exports. */
export const ruleColumn = (texts, places) => ({
  heading: "Rule",
  cells: places,
  format: (place) => [
    make("small", { class: "place" }, place),
    make("span", {}, ruleText(texts[place])),
  ],
});

/** Such as a base value, a limit or ELSE. */
export const otherLines = (lines) =>
  lines.map((line) => make("p", { class: "rule" }, ruleText(line)));

const ruleText = (text) =>
  text
    .split(KEYWORDS)
    .map((part, place) => (place % 2 ? make("b", { class: part.trim() }, part) : muted(part)));

const muted = (text) =>
  text.split(LANDMARKS).map((part, place) => (place % 2 ? make("small", {}, part) : part));
