// How good a model is: the answer in words, and its figures beside the baselines'.

import { make, note } from "dom.js";
import { table } from "table.js";

const threeDecimals = (value) => (Number.isFinite(value) ? (Number(value.toFixed(3)) + 0).toFixed(3) : "–");

const FIGURES = {
  rmse: { heading: "Typical error", format: "number" },
  mae: { heading: "Mean error", format: "number" },
  r2: { heading: "R²", format: threeDecimals },
  accuracy: { heading: "Right", format: "percent" },
  log_loss: { heading: "Log loss", format: threeDecimals },
  auc: { heading: "AUC", format: threeDecimals },
};

/** Both arguments are of report/verdict.py. */
export function verdict({ answer, remarks, lines }, { weight }) {
  const part = (place) => lines.map((line) => line[place]);
  const figures = Object.entries(FIGURES)
    .filter(([name]) => name in lines[0][2])
    .map(([name, column]) => ({ ...column, cells: part(2).map((each) => each[name]) }));
  const names = [
    { heading: "Model", cells: part(0) },
    { heading: "Rows", cells: part(1), format: "text" },
  ];
  return [
    make("p", { class: "answer" }, answer),
    table([...names, ...figures], { label: "Errors", classOf: (row) => (row ? "" : "own") }),
    note(remarks.join(" "), weight && ` Rows are weighted by ${weight}.`),
  ];
}
