// The style sheet's colours and font, for drawing on a canvas.
const theme = getComputedStyle(document.documentElement);
/** @param {string} name */
const themed = (name) => theme.getPropertyValue(`--${name}`).trim();

export const COLOURS = {
  ink: themed("ink"),
  muted: themed("muted"),
  rule: themed("rule"),
  wash: themed("wash"),
  ordinary: themed("ordinary"),
  trend: themed("trend"),
  blue: themed("blue"),
  outlier: themed("outlier"),
  outlierWash: themed("outlier-wash"),
};
export const FONT = `11px ${themed("sans")}`;
