// The bar that shows work in progress, and lets it be cancelled.
import { button, h } from "../dom.js";

/** Briefer work shows nothing, so that zooming does not flicker. */
const DELAY_MS = 200;

export class Status {
  #stage = h("span", { role: "status" });
  #bar = h("progress", { "aria-label": "Progress" });
  #running = 0;
  #timer = 0;

  /** @param {() => void} cancel */
  constructor(cancel) {
    this.element = h("div", "status", this.#stage, this.#bar, button("Cancel", cancel));
    this.element.hidden = true;
  }

  /** @param {string} stage @param {number} done */
  tell = (stage, done) => {
    if (this.#stage.textContent !== stage) this.#stage.textContent = stage;
    this.#bar.value = done;
  };

  /** @template T @param {Promise<T>} work */
  async during(work) {
    if (this.#running++ === 0) {
      this.tell("Starting", 0);
      this.#timer = window.setTimeout(() => (this.element.hidden = false), DELAY_MS);
    }
    try {
      return await work;
    } finally {
      if (--this.#running === 0) {
        clearTimeout(this.#timer);
        this.element.hidden = true;
      }
    }
  }
}
