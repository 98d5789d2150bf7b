// Figures as text, alike in every locale.

const grouped = new Intl.NumberFormat("en-US", { maximumFractionDigits: 20 });

/** @param {number} value */
export const count = (value) => grouped.format(value);

/** "1 row", "2,807 rows". @param {number} value @param {string} noun */
export const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

/** No exponent at everyday sizes. @param {number} value @param {number} [digits] significant */
export function number(value, digits = 6) {
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  if (size !== 0 && (size < 1e-4 || size >= 1e10)) return rounded.toExponential().replace("+", "");
  return size >= 1e4 ? grouped.format(rounded) : String(rounded);
}

/** With the digits that show a change of `step`. @param {number} value @param {number} step */
export function numberNear(value, step) {
  if (Math.abs(value) < step / 1e6) return "0";
  const digits = Math.ceil(Math.log10(Math.abs(value) / step)) + 2;
  return number(value, Math.min(Math.max(digits, 3), 15) || 3);
}

/** Only none is 0%, and only all is 100%. @param {number} share */
export function percent(share) {
  if (share > 0 && share < 1e-4) return "<0.01%";
  return share > 0.99 && share < 1 ? ">99%" : `${number(100 * share, 2)}%`;
}

/** @param {string} text @param {string} unit */
export const withUnit = (text, unit) => (unit ? `${text} ${unit}` : text);

/** An axis's title. @param {string} name @param {string} unit */
export const titled = (name, unit) => (unit ? `${name} (${unit})` : name);

/** @param {string} text @param {number} most */
export const shortened = (text, most) =>
  text.length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
