// How good a model is: the answer in words, and its figures beside the baselines'.

import { make, note } from "dom.js";
import { threeDecimals } from "numbers.js";
import { table } from "table.js";

const FIGURES = {
  rmse: { heading: "Typical error (RMSE)", format: "number" },
  mae: { heading: "Mean absolute error", format: "number" },
  r2: { heading: "R²", format: threeDecimals },
  accuracy: { heading: "Right", format: "percent" },
  log_loss: { heading: "Log loss", format: threeDecimals },
  auc: { heading: "AUC", format: threeDecimals },
};

/** Both arguments are of report/verdict.py. */
export function verdict({ answer, remarks, method, lines }, { weight }) {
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
    remarks.map((remark) => make("p", {}, remark)),
    table([...names, ...figures], {
      label: "Errors",
      kind: "stacked",
      classOf: (row) => (row ? "" : "own"),
    }),
    note(method, weight && ` Rows are weighted by ${weight}.`),
    "auc" in lines[0][2] &&
      note(
        "Log loss judges the probabilities, and lower is better. ",
        "AUC is 1 if they rank the rows perfectly, and 0.5 by chance.",
      ),
  ];
}
