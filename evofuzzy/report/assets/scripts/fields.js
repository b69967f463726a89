// The fields of a row that the reader types, and their values as the model takes them.

import { make } from "dom.js";
import { number } from "numbers.js";

/** By an input's name, so that a row outlasts a change of model. */
const typed = new Map();

/** Returns an `element`, and `read`, which gives the `cell` and any `remark` on it. */
export function field(input, markers) {
  const { name, levels, low, high, typical } = input;
  const control = levels
    ? make(
        "select",
        { name },
        levels.map((level) => new Option(level, level)),
      )
    : make("input", { name, type: "number", step: "any", placeholder: typical });
  control.value = typed.get(name) ?? typical;
  control.addEventListener("input", () => typed.set(name, control.value));
  const range = !levels && make("small", {}, `${number(low, 4)} to ${number(high, 4)}`);
  return {
    element: make("label", {}, make("span", {}, name), control, range),
    read: () => (levels ? { cell: control.selectedIndex } : readNumber(control, input, markers)),
  };
}

function readNumber(control, { name, low, high, fill, typical }, markers) {
  const cell = control.valueAsNumber;
  if (control.validity.badInput) return { cell: NaN, remark: `${name} is not a number.` };
  if (Number.isNaN(cell) || markers.includes(cell)) {
    return { cell: fill, remark: `${name} is missing, and was filled in with ${typical}.` };
  }
  const isOutside = cell < low || cell > high;
  return { cell, remark: isOutside && `${name} is outside the range that training saw.` };
}
