// Works out a model's formulas, as report/calculator.py wrote them. It knows no kind of model.

const fold = (join) => (values) => values.reduce((a, b) => join(a, b));

const OPERATIONS = {
  add: fold((a, b) => a + b),
  multiply: fold((a, b) => a * b),
  min: fold(Math.min),
  max: fold(Math.max),
  subtract: ([a, b]) => a - b,
  divide: ([a, b]) => a / b,
  equals: ([a, b]) => Number(a === b),
  exp: ([x]) => Math.exp(x),
  log: ([x]) => Math.log(x),
  trapezoid: ([x, left, start, stop, right]) =>
    Math.max(Math.min(1 + (x - start) / (start - left), 1 - (x - stop) / (right - stop), 1), 0),
  log_gaussian: ([x, core, sigma]) => -0.5 * ((x - core) / sigma) ** 2,
  log_bell: ([x, core, width, slope]) => {
    const power = 2 * slope * Math.log(Math.abs(x - core) / width + 1e-300);
    return -Math.max(power, 0) - Math.log1p(Math.exp(-Math.abs(power)));
  },
};

/** Returns a function from a formula to its value for these cells, which are encoded and filled. */
export function evaluator(steps, cells) {
  const sources = { cell: cells, step: [] };
  function valueOf(formula) {
    if (!Array.isArray(formula)) return Number(formula); // JSON has infinity only as text
    const [operation, ...rest] = formula;
    return operation in sources
      ? sources[operation][rest[0]]
      : OPERATIONS[operation](rest.map(valueOf));
  }
  for (const step of steps) sources.step.push(valueOf(step));
  return valueOf;
}
