// One showing of one scenario in one instance of the wasm. An element has a new one each time that it loads.

import { nextTask } from "./queuescope-load.js";

/** @import { Call, PlayState } from "../types/boundary.js" */
/** @import { FigureHandle } from "../types/bundle.js" */

/** Resolves when the latest turn to open a figure is over. @type {Promise<void>} */
let latestTurn = Promise.resolve();

export class Showing {
  /** The one whose code ran last, which is the one to blame for a trap. @type {Showing | undefined} */
  static running;

  #life = new AbortController();
  /** Aborts when the showing is over. */
  signal = this.#life.signal;
  container = newContainer(this.signal);
  /** Lets the next figure open. */
  endTurn = () => {};
  /** @type {Promise<void>} */
  #turnOver = new Promise((resolve) => (this.endTurn = resolve));
  /** @type {FigureHandle | undefined} */
  handle;
  /** Whether the first run is over, so that the handle takes calls. */
  isOpen = false;
  /** The reader's changes, which only Rust can read. They are kept here to survive a trap. @type {unknown} */
  edits;
  /** @type {PlayState} */
  playState = { milliseconds: 0, playing: false };

  /** Figures open one at a time. Otherwise a page of many would run and lay out them all before it painted the first. */
  async waitForTurn() {
    const previous = latestTurn;
    latestTurn = previous.then(() => this.#turnOver);
    await previous;
    await nextTask();
  }

  /** The calls that bring another showing to where this one is. @returns {Call[]} */
  callsToRestore() {
    if (!this.isOpen) return [];
    const edits = this.edits === undefined ? [] : [{ restoreEdits: this.edits }];
    return [...edits, { restorePlayState: this.playState }];
  }

  end() {
    Showing.running = this;
    this.#life.abort();
    this.endTurn();
    this.handle?.free();
    this.container.remove();
    // Or it would keep a broken instance's memory.
    Showing.running = undefined;
  }
}

/**
 * An element for Yew to draw in, whose listeners are removed when `signal` aborts.
 *
 * Yew never removes those that it adds to its root. Each holds the root from inside the wasm, where the garbage
 * collector cannot see that it is a cycle, so the root and its listeners would stay for as long as the page is open.
 * @param {AbortSignal} signal
 */
function newContainer(signal) {
  const container = document.createElement("div");
  container.className = "container";
  /** @type {EventTarget["addEventListener"]} */
  container.addEventListener = (type, listener, options) => {
    const given = typeof options === "boolean" ? { capture: options } : options;
    EventTarget.prototype.addEventListener.call(container, type, listener, { signal, ...given });
  };
  return container;
}
