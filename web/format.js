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

/** Loses its middle, since tags tend to differ at the end. @param {string} text @param {number} most */
export function shortened(text, most) {
  const letters = [...text];
  if (letters.length <= most) return text;
  const head = Math.floor((most - 1) / 2);
  return [...letters.slice(0, head), "…", ...letters.slice(head + 1 - most)].join("");
}

/** Each name that is too long keeps the place where it parts from the one most like it.
 * @param {string[]} names @param {number} most */
export function shortenedApart(names, most) {
  const spelled = names.map((name) => [...name]);
  return spelled.map((own) => {
    if (own.length <= most) return own.join("");
    const partings = spelled.map((other) => own.findIndex((letter, i) => letter !== other[i]));
    const parting = Math.max(...partings);
    if (parting < most - 1) return `${own.slice(0, most - 1).join("")}…`;
    if (parting > own.length - most) return `…${own.slice(1 - most).join("")}`;
    const start = parting - Math.floor((most - 3) / 2);
    return `…${own.slice(start, start + most - 2).join("")}…`;
  });
}

/** "10.1 to 14.2 bar". Ends with too many digits are rounded outwards, so the values stay inside.
 * @param {{ min: number, max: number }} range @param {string} unit */
export function sayRange({ min, max }, unit) {
  if (min === max) return withUnit(number(min, 15), unit);
  const size = Math.max(Math.abs(min), Math.abs(max));
  const digits = Math.min(Math.max(Math.ceil(Math.log10(size / (max - min))) + 2, 7), 15);
  /** @param {number} end @param {number} outwards */
  const spell = (end, outwards) => {
    const rounded = Number(end.toPrecision(digits));
    const last = 10 ** (Math.floor(Math.log10(Math.abs(end))) + 1 - digits);
    return number((rounded - end) * outwards < 0 ? rounded + outwards * last : rounded, digits);
  };
  return withUnit(`${spell(min, -1)} to ${spell(max, 1)}`, unit);
}

/** With the digits that keep it in its gap. @param {number} cut @param {Group} below */
export const sayCut = (cut, below) => numberNear(cut, cut - below.max);

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
