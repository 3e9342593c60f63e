// A page whose time passes only when a test says so, so that a slow machine changes nothing.
// The components' tests and the Playwright journeys both use it.

/**
 * @typedef {object} FakeClock
 * @property {(ms: number) => Promise<boolean>} advance Lets time pass, and says whether the page still wants more.
 * @property {() => { frames: number, timers: number }} waiting What the page has asked for and not yet had.
 * @property {(ms: number) => void} setDrift Makes each reading of `performance.now()` this much later than the last.
 */

/** Replaces the page's clocks and timers, once. It uses nothing outside itself, so Playwright can send it to a page. */
export function installFakeClock() {
  if (Reflect.has(window, "fakeClock")) return /** @type {FakeClock} */ (Reflect.get(window, "fakeClock"));

  /** The longest frame that a figure takes at face value. */
  const FRAME_MS = 250;
  /** Frames have no `due`. @type {Map<number, { due?: number, wake: (time: number) => void }>} */
  const callbacks = new Map();
  const epoch = Date.now();
  let now = 0;
  let lastId = 0;
  let drift = 0;
  let drifted = 0;

  /**
   * @param {(time: number) => void} wake
   * @param {number} [due]
   */
  function schedule(wake, due) {
    callbacks.set(++lastId, { wake, due });
    return lastId;
  }

  /** @param {number} ms */
  async function frame(ms) {
    now += ms;
    for (const [id, { due = now, wake }] of [...callbacks]) {
      if (due <= now && callbacks.delete(id)) wake(now);
    }
    // By the next task, the view has been drawn.
    const { port1, port2 } = new MessageChannel();
    port2.postMessage(null);
    await new Promise((resolve) => (port1.onmessage = resolve));
  }

  /** @type {FakeClock} */
  const fakeClock = {
    async advance(ms) {
      let left = ms;
      for (; left > FRAME_MS && callbacks.size > 0; left -= FRAME_MS) await frame(FRAME_MS);
      await frame(left);
      return callbacks.size > 0;
    },
    waiting() {
      const frames = [...callbacks.values()].filter(({ due }) => due === undefined).length;
      return { frames, timers: callbacks.size - frames };
    },
    setDrift(ms) {
      drift = ms;
    },
  };

  Date.now = () => epoch + now;
  performance.now = () => now + (drifted += drift);
  Object.assign(window, {
    fakeClock,
    requestAnimationFrame: (/** @type {() => void} */ wake) => schedule(wake),
    setTimeout: (/** @type {() => void} */ wake, ms = 0) => schedule(wake, now + ms),
    setInterval: () => reportError(new Error("setInterval keeps a page busy when it should be idle")),
    cancelAnimationFrame: (/** @type {number} */ id) => callbacks.delete(id),
    clearTimeout: (/** @type {number} */ id) => callbacks.delete(id),
  });
  return fakeClock;
}
