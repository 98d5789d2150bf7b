// Headless Chromium or, if ASTRAY_BROWSER says so, Firefox, as the system has them.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import playwright from "playwright-core";

export const isFirefox = process.env.ASTRAY_BROWSER === "firefox";

function find(variable, ...names) {
  const folders = process.env.PATH.split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const path = process.env[variable] ?? paths.find(existsSync);
  if (!path) throw new Error(`install ${names[0]}, or give its path in ${variable}`);
  return path;
}

export function launch() {
  // A stock Firefox speaks only WebDriver BiDi, which this version of Playwright keeps private.
  if (isFirefox)
    return playwright._bidiFirefox.launch({
      channel: "moz-firefox",
      executablePath: find("FIREFOX", "firefox-esr", "firefox"),
    });
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking"];
  return playwright.chromium.launch({ executablePath: find("CHROMIUM", "chromium"), args });
}

/** Playwright gives Firefox inches, which it takes for centimetres. */
export const A4 = isFirefox ? { width: "21in", height: "29.7in" } : { format: "A4" };

const [DOWN, UP] = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
const moveTo = ({ x, y }) => ({ type: "pointerMove", x: Math.round(x), y: Math.round(y) });

/** In Firefox, Playwright has no touch, and its double-click arrives as none. */
function perform(page, pointerType, actions) {
  const session = page._connection.toImpl(page).delegate._session;
  return session.send("input.performActions", {
    context: session.sessionId,
    actions: [{ type: "pointer", id: pointerType, parameters: { pointerType }, actions }],
  });
}

export const doubleClick = (page, point) =>
  isFirefox
    ? perform(page, "mouse", [moveTo(point), DOWN, UP, DOWN, UP])
    : page.mouse.dblclick(point.x, point.y);

/** Puts a finger on the first point, moves it through the rest, and lifts it. */
export async function touch(page, ...points) {
  const [first, ...rest] = points.map(moveTo);
  if (isFirefox) return perform(page, "touch", [first, DOWN, ...rest, UP]);
  const session = await page.context().newCDPSession(page);
  const send = (type, touchPoints) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints });
  for (const [i, point] of points.entries()) await send(i ? "touchMove" : "touchStart", [point]);
  // A finger that lifts while moving starts a fling, and the next tap only stops that.
  if (points.length > 1) await page.waitForTimeout(200);
  await send("touchEnd", []);
}
