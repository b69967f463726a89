// Axes. A scale has ticks, and places a value from 0 at one end to 100 at the other.

const MARGIN = 0.03;
const STEPS = [
  [1, 2, 5],
  [1, 3],
];

/**
 * An axis may have `labels` for its places, values to `include`, `isWhole` for whole ticks, and
 * `mayBeLog` for a logarithmic scale where the values span a wide range.
 */
export function scaleFor(axis, values, mostTicks) {
  if (axis.labels) return labelled(axis.labels.length);
  const known = [...values, ...(axis.include ?? [])].filter(Number.isFinite);
  const low = known.length ? known.reduce((a, b) => Math.min(a, b)) : 0;
  const high = known.reduce((a, b) => Math.max(a, b), low);
  if (axis.mayBeLog && low > 0 && high > 5 * low) return logarithmic(low, high, mostTicks);
  const isFlat = high - low <= 1e-9 * Math.abs(high); // but for rounding
  const room = isFlat ? Math.abs(low) / 10 || 1 : 0;
  return linear(low - room, high + room, mostTicks, axis.isWhole ? 1 : 0);
}

function linear(low, high, mostTicks, leastStep) {
  const rough = Math.max((high - low) / mostTicks, leastStep);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((each) => each * power).find((each) => each >= rough);
  const [first, last] = [Math.ceil(low / step - 1e-9), Math.floor(high / step + 1e-9)];
  if (last <= first && step > leastStep && mostTicks < 20) {
    return linear(low, high, mostTicks + 1, leastStep);
  }
  const ticks = Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
  return { ticks, place: between(low, high, MARGIN) };
}

function logarithmic(low, high, mostTicks) {
  const [from, to] = [Math.log10(low), Math.log10(high)];
  const steps = STEPS.find((each) => each.length * (to - from) <= mostTicks + 1) ?? [1];
  const stride = Math.ceil((to - from) / mostTicks);
  const ticks = [];
  for (let power = Math.floor(from); power <= to; power += stride) {
    ticks.push(...steps.map((each) => each * 10 ** power));
  }
  const place = between(from, to, MARGIN);
  return {
    isLog: true,
    ticks: ticks.filter((tick) => low <= tick && tick <= high),
    place: (value) => place(Math.log10(Math.max(value, 0))),
  };
}

/** Values are places in a list of labels. */
function labelled(count) {
  const ticks = [...new Set([0, Math.floor((count - 1) / 2), count - 1])];
  return { ticks, place: between(0, count - 1 || 1, 0) };
}

function between(low, high, margin) {
  return (value) => {
    const share = margin + ((1 - 2 * margin) * (value - low)) / (high - low);
    return 100 * Math.min(Math.max(share, 0), 1);
  };
}
