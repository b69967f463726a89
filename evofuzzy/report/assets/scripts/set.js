// The page of one set in an experiment.

import { commands, pathOf } from "commands.js";
import { byId, fill, make, note, pageData } from "dom.js";
import { front, modelOptions } from "front.js";
import { number } from "numbers.js";
import { picker } from "picker.js";
import { rivals } from "rivals.js";
import { rules } from "rules.js";
import { words } from "words.js";

const data = pageData();
const runsOf = (wanted) =>
  data.runs.filter((run) => Object.entries(wanted).every(([key, value]) => run[key] === value));
const runOf = ({ method, fold, seed }) => runsOf({ method, fold, seed })[0];
const optionsOf = (values) => [...new Set(values)].map((value) => [value, value]);
const listOf = (name, label) => ({
  name,
  label,
  options: (chosen) => optionsOf(runsOf(chosen).map((run) => run[name])),
});
let latest;

async function show(chosen, pick) {
  const run = runOf(chosen);
  latest = chosen;
  byId("run").setAttribute("aria-busy", "true");
  run.unpacked ??= run.readable && unpacked(run.readable);
  const model = (await run.unpacked)?.[chosen.model];
  if (latest !== chosen) return;
  fill(byId("rivals"), rivals(data, chosen.method));
  fill(byId("run-title"), `${run.method}, fold ${run.fold}, seed ${run.seed}`);
  fill(
    byId("front"),
    run.failure ? note(`This run failed: ${run.failure}`) : errors(run, chosen.model, pick),
  );
  byId("model").hidden = !model;
  if (model) {
    fill(byId("rules"), rules(model));
    fill(byId("words"), words(model));
    fill(
      byId("commands"),
      commands([
        ["Unpack this run", `python -m zipfile -e ${pathOf(`../${run.file}`)} unpacked`],
        ["Predict with this model", `evofuzzy predict unpacked new.csv --index ${chosen.model}`],
      ]),
    );
  }
  byId("run").removeAttribute("aria-busy");
}

function errors({ models, readable }, picked, pick) {
  const each = (key) => models.map((model) => model[key]);
  const { test_error: test, train_error: training } = models[picked];
  const answer = `Test ${data.measure} ${number(test)}, and ${number(training)} in training.`;
  return [
    make("p", { class: "figures" }, answer),
    front({
      models,
      curves: { "training rows": each("train_error"), "test rows": each("test_error") },
      measure: data.measure,
      picked,
      onPick: (model) => pick("model", model),
    }),
    !readable && note("This method stores no rules to read."),
  ];
}

function unpacked(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).json();
}

picker(
  [
    {
      name: "method",
      label: "Method",
      options: () => optionsOf(data.methods),
      initial: () => data.firstToRead,
    },
    listOf("fold", "Fold"),
    listOf("seed", "Seed"),
    {
      name: "model",
      label: "Model",
      isDependent: true,
      options: (chosen) => modelOptions(runOf(chosen).models),
      initial: (chosen) => runOf(chosen).models.findIndex((model) => model.selected),
    },
  ],
  show,
);
