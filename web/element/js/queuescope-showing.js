// One showing of one scenario in one instance of the wasm. An element has a new one each time that it loads.

import { nextTask } from "./queuescope-load.js";

/** @import { Call, PlayState } from "../types/boundary.js" */
/** @import { FigureHandle } from "../types/bundle.js" */

/** @typedef {EventListener & { _wbg_cb_unref?(): void }} RustClosure */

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
 * An element for Yew to draw in, whose listeners are removed and freed when `signal` aborts.
 *
 * Yew leaks the listeners that it adds to its root, with `Closure::forget`, and each of them holds the root. This does
 * what dropping them would have done, through the method that wasm-bindgen itself uses for that.
 * @param {AbortSignal} signal
 */
function newContainer(signal) {
  const container = document.createElement("div");
  container.className = "container";
  /**
   * @param {string} type
   * @param {RustClosure} listener
   * @param {AddEventListenerOptions} options
   */
  const addEventListener = (type, listener, options) => {
    // A figure that is taken down at once may still be drawn once.
    if (signal.aborted) return listener._wbg_cb_unref?.();
    EventTarget.prototype.addEventListener.call(container, type, listener, { ...options, signal });
    signal.addEventListener("abort", () => listener._wbg_cb_unref?.(), { once: true });
  };
  return Object.assign(container, { addEventListener });
}
