// What is shorter in JavaScript than through web-sys. `src/browser.rs` calls these.

/** @typedef {HTMLElement & { scenario?: string, ready: Promise<void> }} Stage */

/**
 * Where the stage is, and whether it is playing. One that has ended shows how the next run ends.
 * @param {Stage} stage
 */
function place(stage) {
  const run = snapshot(stage);
  if (!run) return undefined;
  const scrubber = /** @type {HTMLInputElement | null | undefined} */ (stage.shadowRoot?.querySelector(".scrubber input"));
  const playing = Boolean(stage.shadowRoot?.querySelector('[aria-label="Pause"]'));
  // At the very start it has yet to play, and may do so when it comes into view.
  if (scrubber?.value === "0") return undefined;
  return { at: !playing && scrubber?.value === scrubber?.max ? "end" : JSON.parse(run).playhead[0], playing };
}

/**
 * Gives the stage another scenario.
 * @param {Stage} stage
 * @param {string} text
 * @param {boolean} afresh Otherwise it carries on from where it is.
 * @param {number} [atMs] Where a fresh one opens, paused.
 */
export async function show(stage, text, afresh, atMs) {
  await customElements.whenDefined("queue-scope");
  const { at, playing } = (afresh ? atMs && { at: `${atMs}ms`, playing: false } : place(stage)) || {};
  // The element is empty for an instant, in which the page must not scroll.
  stage.style.minHeight = `${stage.offsetHeight}px`;
  if (at) stage.setAttribute("at", at);
  else stage.removeAttribute("at");
  stage.toggleAttribute("autoplay", Boolean(playing));
  stage.scenario = text;
  stage.hidden = false;
  // The element shows its own failures.
  await stage.ready.catch(() => {});
  stage.style.minHeight = "";
}

/**
 * Waits for the stage to act on an event, which it does in its own time, and for any large run that follows.
 * @param {Stage} stage
 */
export async function settled(stage) {
  await new Promise((resolve) => setTimeout(resolve));
  await stage.ready?.catch(() => {});
}

/**
 * The stage's run, as the JSON of a link.
 * @param {any} stage
 * @returns {string | undefined}
 */
export const snapshot = (stage) => stage[Symbol.for("queuescope.snapshot")]?.();

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/toml" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // Nothing tells when the browser has read it.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} page */
export const address = (page) => new URL(page, import.meta.url).href;

/**
 * @param {HTMLInputElement} field
 * @returns {Promise<boolean>} Whether its text is on the clipboard.
 */
export async function copy(field) {
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    // Plain http has no clipboard API.
    field.select();
    return document.execCommand("copy");
  }
}

/**
 * Scrolls an element into view. Within the text, only the text scrolls, so that the page stays under the pointer.
 * @param {string} selector
 */
export function reveal(selector) {
  const element = /** @type {HTMLElement | null} */ (document.querySelector(selector));
  const pane = element?.closest(".scroll");
  if (!element || !pane) return element?.scrollIntoView({ block: "nearest" });
  const offset = element.offsetTop - pane.scrollTop;
  if (offset < 0 || offset > pane.clientHeight - 100) pane.scrollTop = element.offsetTop - 60;
}

/** Scrolls just far enough to show the start of an element, once it is drawn. @param {string} selector */
export function peek(selector) {
  requestAnimationFrame(() => {
    const top = document.querySelector(selector)?.getBoundingClientRect().top ?? 0;
    const short = top + Math.min(280, innerHeight / 3) - innerHeight;
    const pane = /** @type {HTMLElement} */ (document.querySelector(".design"));
    if (short > 0) (pane.scrollHeight > pane.clientHeight ? pane : window).scrollBy({ top: short });
  });
}

/** Scrolls a board that is wider than its room sideways, to a part or else to its middle. @param {string} selector */
export function centre(selector) {
  const board = /** @type {HTMLElement} */ (document.querySelector(".board"));
  const [room, part] = [board, board.querySelector(selector)].map((element) => element?.getBoundingClientRect());
  if (room && part) board.scrollLeft += Math.max(0, part.right + 12 - room.right) + Math.min(0, part.left - 12 - room.left);
  else board.scrollLeft = (board.scrollWidth - board.clientWidth) / 2;
}

/** @param {string} selector */
export const focus = (selector) => /** @type {HTMLElement | null} */ (document.querySelector(selector))?.focus();

/**
 * Puts the caret at a line and a column, both counted from 1.
 * @param {number} line
 * @param {number} column In characters.
 */
export function goToLine(line, column) {
  const box = /** @type {HTMLTextAreaElement} */ (document.querySelector(".editor textarea"));
  const lines = box.value.split("\n", line);
  const caret = [...lines.slice(0, -1), [...(lines.at(-1) ?? "")].slice(0, column - 1).join("")].join("\n").length;
  box.setSelectionRange(caret, caret);
  box.focus({ preventScroll: true });
  reveal(".copy .faulty");
}
