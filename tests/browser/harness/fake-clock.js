// A page whose time passes only when a test turns the fakeClock, so that a slow machine changes nothing.
// Playwright's own clock cannot say what is waiting on it, which is what the tests of calm ask.

/** @import { Page } from "@playwright/test" */

/**
 * @typedef {object} Gears
 * @property {(ms: number) => Promise<void>} turn Lets this much time pass, as one frame.
 * @property {() => { frames: number, timers: number }} waiting
 */

/** The longest frame that a figure takes at face value. */
const FRAME_MS = 250;

/** Runs in the page, before its scripts. */
function fitGears() {
  /** @type {Map<number, { due?: number, wake: Function }>} */
  const waiting = new Map();
  const epoch = Date.now();
  let [now, ids] = [0, 0];
  /** @param {Function} wake @param {number} [due] */
  const wait = (wake, due) => (waiting.set(++ids, { wake, due }), ids);
  /** @param {number} id */
  const cancel = (id) => void waiting.delete(id);
  const { port1, port2 } = new MessageChannel();

  /** @type {Gears} */
  const gears = {
    async turn(ms) {
      now += ms;
      for (const [id, { due = now, wake }] of [...waiting]) if (due <= now && waiting.delete(id)) wake(now);
      // By the next task, the view has been drawn.
      await new Promise((resolve) => ((port1.onmessage = resolve), port2.postMessage(null)));
    },
    waiting() {
      const frames = [...waiting.values()].filter(({ due }) => due === undefined).length;
      return { frames, timers: waiting.size - frames };
    },
  };
  Date.now = () => epoch + now;
  performance.now = () => now;
  Object.assign(window, {
    gears,
    requestAnimationFrame: (/** @type {Function} */ wake) => wait(wake),
    setTimeout: (/** @type {Function} */ wake, ms = 0) => wait(wake, now + ms),
    setInterval: () => reportError(new Error("setInterval keeps a page busy when it should be calm")),
    cancelAnimationFrame: cancel,
    clearTimeout: cancel,
  });
}

export class FakeClock {
  #page;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
  }

  /** Call it before the page is opened. @param {Page} page */
  static async fit(page) {
    await page.addInitScript(fitGears);
    return new FakeClock(page);
  }

  /** The frames and timers that the page has asked for and not yet had. */
  waiting() {
    return this.#page.evaluate(() => /** @type {Gears} */ (Reflect.get(window, "gears")).waiting());
  }

  /** Lets time pass, and says whether the page still wants more. @param {number} ms */
  turn(ms) {
    return this.#page.evaluate(
      async ([ms, frame]) => {
        const gears = /** @type {Gears} */ (Reflect.get(window, "gears"));
        const busy = () => Object.values(gears.waiting()).some(Boolean);
        let left = ms;
        for (; left > frame && busy(); left -= frame) await gears.turn(frame);
        await gears.turn(left);
        return busy();
      },
      [ms, FRAME_MS],
    );
  }

  async turnUntilCalm() {
    if (await this.turn(600_000)) throw new Error("after ten minutes of its time the page still asks for frames");
  }
}
