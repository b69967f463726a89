// The page of a fit. All of it follows the picked model.

import { commands, pathOf } from "commands.js";
import { byId, fill, note, pageData } from "dom.js";
import { form } from "form.js";
import { front, modelOptions } from "front.js";
import { influence } from "influence.js";
import { misses } from "misses.js";
import { picker } from "picker.js";
import { rules } from "rules.js";
import { verdict } from "verdict.js";
import { words } from "words.js";

const RULE_COLUMNS = {
  mean_target: { heading: "mean of its rows" },
  confidence: { heading: "share in class", format: "percent" },
  share_in_class: { format: "percent" },
  mean_probability: { format: "percent" },
};

const data = pageData();
const { models, schema } = data;

function show({ model: index }, pick) {
  const model = models[index];
  const sections = {
    verdict: verdict(model.verdict, data.verdicts),
    front: [
      front({ ...data.front, picked: index, onPick: (each) => pick("model", each) }),
      selection(),
    ],
    rules: [rules(model, ruleColumns(model)), model.rules.length > 0 && ruleKey(model)],
    influence: influence(model.influence, data.influence, schema),
    form: form(model, schema),
    misses: misses(model.verdict.pictured, data.verdicts, schema),
    words: words(model),
    commands: commands(commandsFor(index, model)),
  };
  for (const [id, content] of Object.entries(sections)) fill(byId(id), content);
}

const selection = () =>
  models.length > 1 &&
  "held-out folds" in data.front.curves &&
  note(
    `Model ${data.selected} was selected, as the smallest that does about as well as any on `,
    "held-out folds. Those errors are estimates, by cross-validation within the training rows. ",
    data.verdicts.rows === "unseen" && "The test at the top is a separate one, so it can differ.",
  );

const ruleColumns = (model) =>
  Object.entries(model.ruleColumns).map(([name, cells]) => ({
    heading: name.replaceAll("_", " "),
    cells,
    format: cells.every((cell) => cell === null || typeof cell === "number") ? "number" : "text",
    ...RULE_COLUMNS[name],
  }));

const ruleKey = ({ slopes }) =>
  note(
    `A rule's rows are those that it holds for, of ${data.ruleRows} training rows. `,
    slopes > 0 && "What a slope concludes is its mean over those rows. ",
    "In a mean, a row counts as far as the rule holds for it. ",
    data.verdicts.weight && `It also counts by ${data.verdicts.weight}, here and below.`,
  );

function commandsFor(index, { calculator }) {
  const line = (command, file) => `evofuzzy ${command} ${pathOf(".")} ${file} --index ${index}`;
  const interval = calculator.interval.length > 0 ? ` --interval ${schema.coverage}` : "";
  return [
    ["Predict new rows", line("predict", "new.csv") + interval],
    ["Score it on rows whose answer is known", line("score", "known.csv")],
    ["Export it. The file's ending says the format", line("export", "model.py")],
  ];
}

const options = () => modelOptions(data.front.models);
picker([{ name: "model", label: "Model", options, initial: () => data.selected }], show);
