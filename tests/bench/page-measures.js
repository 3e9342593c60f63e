// How tests/bench/page.js times a page: frames from Chromium's trace, and responses to sliders from within the page.

/** @import { Page } from "playwright-core" */

/** @typedef {{ name: string, ph: string, pid: number, tid: number, ts: number, tts?: number, dur?: number, tdur?: number }} TraceEvent */
/** @typedef {{ wall: number, cpu: number }} Timing In milliseconds. `cpu` leaves out waiting, and other programs' turns. */

const SCRIPT_AND_LAYOUT = ["FireAnimationFrame", "TimerFire", "FunctionCall", "RunMicrotasks", "UpdateLayoutTree", "Layout"];

/**
 * The events of the page's main thread while `action` runs, in order.
 * @param {Page} page
 * @param {() => Promise<unknown>} action
 * @param {string[]} categories
 * @returns {Promise<TraceEvent[]>}
 */
async function trace(page, action, categories) {
  const browser = /** @type {import("playwright-core").Browser} */ (page.context().browser());
  await browser.startTracing(page, { categories: ["blink.user_timing", ...categories] });
  await page.evaluate(() => void performance.mark("main thread"));
  await action();
  /** @type {TraceEvent[]} */
  const events = JSON.parse((await browser.stopTracing()).toString()).traceEvents;
  const main = events.find(({ name }) => name === "main thread");
  if (!main) throw new Error("the trace does not show the page");
  return events.filter(({ pid, tid }) => pid === main.pid && tid === main.tid).sort((a, b) => a.ts - b.ts);
}

/**
 * The script, style and layout from each animation frame to the next.
 * @param {Page} page
 * @param {() => Promise<unknown>} action
 */
export async function frames(page, action) {
  /** @type {Timing[]} */
  const all = [];
  let countedTo = 0;
  for (const { name, ts, dur = 0, tdur = 0 } of await trace(page, action, ["devtools.timeline", "v8.execute"])) {
    if (name === "FireAnimationFrame") all.push({ wall: 0, cpu: 0 });
    const frame = all.at(-1);
    // One event may lie inside another.
    if (!frame || !SCRIPT_AND_LAYOUT.includes(name) || ts < countedTo) continue;
    countedTo = ts + dur;
    frame.wall += dur / 1000;
    frame.cpu += tdur / 1000;
  }
  return all;
}

/**
 * Counts the frames that are drawn and the callbacks that run.
 * @param {Page} page
 * @param {() => Promise<unknown>} action
 */
export async function activity(page, action) {
  const events = await trace(page, action, ["devtools.timeline"]);
  return events.filter(({ name }) => ["FireAnimationFrame", "TimerFire", "Layout", "Paint"].includes(name)).length;
}

/**
 * Runs in the page. Moves a slider, and marks the move and the end of each frame in which the figure changed.
 * @param {HTMLInputElement} slider
 * @param {number} share Of its range.
 */
async function slide(slider, share) {
  const painted = () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      requestAnimationFrame(() => port2.postMessage(0));
    });
  const figure = /** @type {ShadowRoot} */ (slider.getRootNode());
  let changed = false;
  const observer = new MutationObserver(() => (changed = true));
  observer.observe(figure, { subtree: true, attributes: true, childList: true, characterData: true });
  const value = Math.round(share * Number(slider.max));
  slider.valueAsNumber = value === slider.valueAsNumber ? Math.abs(value - 1) : value;
  performance.mark("moved");
  slider.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  for (let quiet = 0; quiet < 2 || figure.querySelector("[aria-busy]"); changed = false) {
    await painted();
    if (changed) performance.mark("shown");
    quiet = changed ? 0 : quiet + 1;
  }
  observer.disconnect();
}

/**
 * The time from each move of a slider until the last frame that it changes has been painted.
 * @param {Page} page
 * @param {{ slider: import("playwright-core").Locator, share: number }[]} moves
 */
export async function answers(page, moves) {
  async function moveAll() {
    for (const [index, { slider, share }] of moves.entries()) {
      if (slider !== moves[index - 1]?.slider) await slider.scrollIntoViewIfNeeded();
      await slider.evaluate(slide, share);
    }
  }
  /** @type {Timing[]} */
  const all = [];
  /** @type {TraceEvent | undefined} */
  let moved;
  for (const event of await trace(page, moveAll, [])) {
    if (event.name === "moved") {
      moved = event;
      all.push({ wall: NaN, cpu: NaN });
    }
    if (event.name !== "shown" || !moved) continue;
    all[all.length - 1] = { wall: (event.ts - moved.ts) / 1000, cpu: (Number(event.tts) - Number(moved.tts)) / 1000 };
  }
  if (all.length !== moves.length || all.some(({ wall }) => Number.isNaN(wall))) throw new Error("a move showed nothing");
  return all;
}

/**
 * @param {number[]} values
 * @param {number} share
 */
export function percentile(values, share) {
  if (values.length === 0) throw new Error("nothing was measured");
  return [...values].sort((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}
