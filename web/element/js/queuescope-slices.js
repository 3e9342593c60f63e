// Does long work a few milliseconds at a time, so that the page goes on drawing and listening.
// A worker would not do: one cannot be started from another origin, or under a strict policy.

const SLICE_MS = 8;

/**
 * Does a little of the work.
 * @typedef {() => number | undefined} Advance Gives the progress from 0 to 1, or nothing once the work is done.
 */

/** Timers would slow to one a second in a hidden tab. */
function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(0);
  return new Promise((resolve) => (port1.onmessage = () => resolve(port1.close())));
}

/**
 * @param {Advance} advance
 * @param {{ signal?: AbortSignal, onProgress?: (share: number) => void }} options
 */
export async function inSlices(advance, { signal, onProgress }) {
  for (; ; await nextTask()) {
    signal?.throwIfAborted();
    const deadline = performance.now() + SLICE_MS;
    let share;
    do if ((share = advance()) === undefined) return;
    while (performance.now() < deadline);
    onProgress?.(share);
  }
}

/**
 * Puts a line of words and a button at the top of a figure's frame.
 * @param {HTMLElement} frame
 * @param {string} words
 * @param {string} label
 * @param {() => void} onclick
 */
export function banner(frame, words, label, onclick) {
  const line = Object.assign(document.createElement("div"), { className: "work" });
  const text = Object.assign(document.createElement("span"), { textContent: words });
  const button = Object.assign(document.createElement("button"), { className: "chip", textContent: label, onclick });
  line.append(text, button);
  frame.prepend(line);
  return { line, text, button };
}

/**
 * Does the work under a progress bar, unless its first step is also its last.
 * @param {HTMLElement} frame
 * @param {Advance} advance
 * @param {AbortSignal} gone Rejects when this aborts.
 * @returns {Promise<boolean>} False if the reader cancelled.
 */
export async function withProgress(frame, advance, gone) {
  if (advance() === undefined) return true;
  const cancel = new AbortController();
  const { line, text, button } = banner(frame, "Running", "Cancel", () => cancel.abort());
  const bar = Object.assign(document.createElement("progress"), { ariaLabel: "Running the simulation" });
  text.after(bar);
  const onProgress = (/** @type {number} */ share) => {
    const words = `Running ${Math.floor(100 * share)}%`;
    if (text.textContent !== words) [text.textContent, bar.value] = [words, share];
  };
  try {
    await inSlices(advance, { signal: AbortSignal.any([gone, cancel.signal]), onProgress });
    return true;
  } catch (thrown) {
    if (gone.aborted || !cancel.signal.aborted) throw thrown;
    return false;
  } finally {
    if (button.matches(":focus")) /** @type {HTMLElement | null} */ (frame.querySelector(".play"))?.focus({ preventScroll: true });
    line.remove();
  }
}
