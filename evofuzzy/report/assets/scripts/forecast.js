// The page of a forecast. All of it follows the picked series.

import { COLOURS, chart } from "chart.js";
import { commands, pathOf } from "commands.js";
import { byId, fill, make, note, pageData } from "dom.js";
import { form } from "form.js";
import { number } from "numbers.js";
import { picker } from "picker.js";
import { rules } from "rules.js";
import { table } from "table.js";
import { words } from "words.js";

const data = pageData();

function show({ series: place }) {
  const series = data.series[place];
  const lead = data.by && `${data.by} ${series.name}. `;
  const [answer, beside] = series.answer;
  const sections = {
    verdict: [make("p", { class: "answer" }, lead, answer), make("p", {}, beside), path(series)],
    comparison: [comparison(series.comparison), sweep(series.sweep)],
    rules: rules(series.model),
    form: form(series.model, series.schema),
    words: words(series.model),
    commands: commands([["Forecast from new readings", command(series)]]),
  };
  for (const [id, content] of Object.entries(sections)) fill(byId(id), content);
}

const command = ({ horizon }) =>
  `evofuzzy forecast readings.csv --model ${pathOf(".")}${horizon ? ` --horizon ${horizon}` : ""}`;

function path({ path: { times, actual, forecast }, periods, horizon, lasting }) {
  const [x, dots] = [[...times.keys()], times.length <= 60 && 4];
  return [
    chart({
      summary: `Actual and forecast ${data.target} in the test period`,
      x: { labels: times },
      y: { title: data.target },
      series: [
        { name: "actual", x, y: actual, colour: COLOURS.ink, width: 1.2, dots },
        { name: "forecast", x, y: forecast, colour: COLOURS.second, width: 2, dots, opacity: 0.85 },
      ],
    }),
    note(
      "The typical error is the root mean square (RMSE). ",
      horizon > 1 && `In the chart, each forecast runs for ${lasting}, and then a new one starts. `,
      times.length < periods &&
        `It shows the last ${number(times.length)} of ${number(periods)} periods in test.csv.`,
    ),
  ];
}

function comparison({ models, rules: sizes, chosen, checking, oneStep, freeRun }) {
  const names = models.map((name, row) => (row === chosen ? `${name} (chosen)` : name));
  const columns = [
    { heading: "Model", cells: names },
    { heading: "Rules", cells: sizes, format: "number" },
    { heading: "Checking, free run", cells: checking, format: "number" },
    { heading: "Test, free run", cells: freeRun, format: "number" },
    { heading: "Test, one step", cells: oneStep, format: "number" },
  ];
  return table(columns, { label: "Models", classOf: (row) => (row === chosen ? "own" : "") });
}

function sweep({ radii, errors, tuned }) {
  const series = [
    { name: "before tuning", x: radii, y: errors, colour: COLOURS.main, width: 1.5, dots: 5 },
    {
      name: "then tuned with ANFIS",
      x: radii,
      y: errors.map((error, place) => (tuned[place] ? error : null)),
      colour: COLOURS.second,
      dots: 11,
    },
  ];
  const axes = {
    x: { title: "Cluster radius (a wider one gives fewer rules)" },
    y: { title: "Typical error of free runs on checking rows", mayBeLog: true },
  };
  const drawing = chart({ summary: "The error at each radius", ...axes, series, size: "small" });
  return make("div", { class: "narrow" }, make("h3", {}, "The radii that were tried"), drawing);
}

function overview() {
  const errors = (heading, key) => ({
    heading,
    cells: data.series.map((each) => each.errors[key]),
    format: "number",
  });
  const link = (place) => make("a", { href: `#series=${place}` }, data.series[place].name);
  const columns = [
    { heading: data.by, cells: [...data.series.keys()], format: link },
    errors("These rules", "own"),
    errors("Last reading", "persistence"),
    errors("Linear model", "linear"),
  ];
  return table(columns, { label: "Every series", most: 20 });
}

const options = () => data.series.map(({ name }, place) => [place, name]);
picker([{ name: "series", label: data.by, options }], show);
if (data.by) fill(byId("overview"), overview());
