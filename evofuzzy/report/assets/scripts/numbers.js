// Numbers as people read them.

const formats = new Map();

function formatted(value, options) {
  const key = JSON.stringify(options);
  if (!formats.has(key))
    formats.set(key, new Intl.NumberFormat("en", { signDisplay: "negative", ...options }));
  return Number.isFinite(value) ? formats.get(key).format(value) : "–";
}

/** To about so many digits, with an exponent only where it would be long without. */
export function number(value, digits = 3) {
  const size = Math.abs(value);
  if (size >= 1e13 || (size > 0 && size < 1e-5)) {
    return formatted(value, { notation: "scientific", maximumSignificantDigits: digits });
  }
  if (size >= 10 ** digits) return formatted(value, { maximumFractionDigits: 0 });
  return formatted(value, { maximumSignificantDigits: digits });
}

/** For a column of a table, where 7.60 stands beneath 9.93. A whole number stays one. */
export const aligned = (value) =>
  Number.isInteger(value) || !(1e-5 <= Math.abs(value) && Math.abs(value) < 1e3)
    ? number(value)
    : formatted(value, { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });

export const threeDecimals = (value) => formatted(value, { minimumFractionDigits: 3 });

/** For the ticks of a horizontal axis, where there is little room. */
export const brief = (value) =>
  Math.abs(value) >= 1e5 && Math.abs(value) < 1e15
    ? formatted(value, { notation: "compact", maximumSignificantDigits: 10 })
    : number(value, 10);

export const percent = (share) =>
  Number.isFinite(share) ? `${formatted(100 * share, { maximumFractionDigits: 1 })}\u00a0%` : "–";

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
