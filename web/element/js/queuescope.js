// The public module: it defines <queue-scope> where there is a page, and exports simulate().
// Here is only what has to work before the wasm is there, or after it has trapped. The rest is in ../src.

import { download } from "./queuescope-download.js";
import { newInstance, nextTask, sharedInstance } from "./queuescope-load.js";
import { site } from "./queuescope-site.js";

/** @import { QueueScopeElement, Report, Scenario, SimulateOptions } from "../../package/queuescope.js" */
/** @import { Attributes, Call, FigureEvent, Notice, PlayState, ScenarioSource } from "../types/boundary.js" */
/** @import { FigureHandle, Host } from "../types/bundle.js" */

/**
 * Runs a scenario to its end, in an instance of its own, so that its memory is freed when it is over.
 * @param {Scenario} scenario
 * @param {SimulateOptions} [options]
 * @returns {Promise<Report>}
 */
export async function simulate(scenario, { signal, onProgress } = {}) {
  const { bundle } = await newInstance().finally(() => signal?.throwIfAborted());
  const simulation = new bundle.Simulation(textOf(scenario));
  for (let share = simulation.runSlice(); share !== undefined; share = simulation.runSlice()) {
    onProgress?.(share);
    await nextTask();
    signal?.throwIfAborted();
  }
  return simulation.report();
}

/**
 * An object is written out so that errors can give a line and a column, as they do for text.
 * @param {Scenario} scenario
 */
function textOf(scenario) {
  const text = typeof scenario === "string" ? scenario : JSON.stringify(scenario, null, 2);
  if (text === undefined) throw new TypeError("a scenario is TOML text, JSON text or an object");
  return text;
}

/**
 * What must look right even when the wasm, which brings the other styles, does not load. The empty grid gives the
 * figure a width of its own where the page shrinks things to fit.
 */
const BASE_STYLES = `
  :host { display: block; }
  :host([hidden]) { display: none; }
  .frame::before { content: ""; display: grid; grid-template-columns: minmax(0, 1100px); }
  .frame { visibility: inherit; }
  .failure {
    all: initial;
    visibility: inherit;
    display: block;
    direction: ltr;
    padding: 14px 16px;
    border: 1px solid #bb2d23;
    border-radius: 12px;
    background: #fff5f3;
    color: #20242e;
    font: 13px/20px ui-monospace, Menlo, Consolas, monospace;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .failure:empty { display: none; }
`;

/** The method that the `queuescope-snapshot` crate calls. It is for the playground, and is not promised. */
const SNAPSHOT = Symbol.for("queuescope.snapshot");
/** Likewise. It makes the reader's changes again, on the figure that is loading or on show. */
const RESTORE = Symbol.for("queuescope.restore");

/** The promise behind an element's `ready`. A settled one is replaced when another run is asked for. */
class Readiness {
  /** @type {{ resolve(): void, reject(error: Error): void } | undefined} */
  #pending;
  promise = this.#newPromise();

  /** @returns {Promise<void>} */
  #newPromise() {
    /** @type {Promise<void>} */
    const promise = new Promise((resolve, reject) => (this.#pending = { resolve, reject }));
    // The failure is on show in the page, so nobody has to catch it.
    promise.catch(() => {});
    return promise;
  }

  reset() {
    if (!this.#pending) this.promise = this.#newPromise();
  }

  resolve() {
    this.#pending?.resolve();
    this.#pending = undefined;
  }

  /** @param {Error} error */
  reject(error) {
    this.reset();
    this.#pending?.reject(error);
    this.#pending = undefined;
  }
}

/** Resolves when the latest turn to open a figure is over. @type {Promise<void>} */
let latestTurn = Promise.resolve();

/**
 * Figures open one at a time. Otherwise a page of many would run and lay out them all before it painted the first.
 * @param {Promise<void>} over Resolves when the caller's turn is over.
 */
async function waitForTurn(over) {
  const previous = latestTurn;
  latestTurn = previous.then(() => over);
  await previous;
  await nextTask();
}

/** One showing of one scenario in one instance of the wasm. An element has a new one each time that it loads. */
class Showing {
  /** The one whose code ran last, which is the one to blame for a trap. @type {Showing | undefined} */
  static running;

  #life = new AbortController();
  /** Aborts when the showing is over. */
  signal = this.#life.signal;
  container = document.createElement("div");
  /** Lets the next figure open. */
  endTurn = () => {};
  /** @type {Promise<void>} */
  turnOver = new Promise((resolve) => (this.endTurn = resolve));
  /** @type {FigureHandle | undefined} */
  handle;
  /** Whether the first run is over, so that the handle takes calls. */
  isOpen = false;
  /** The reader's changes, which only Rust can read. They are kept here to survive a trap. @type {unknown} */
  edits;
  /** @type {PlayState} */
  playState = { milliseconds: 0, playing: false };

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

/** The class cannot be declared at the top, since Node has no `HTMLElement`. */
function defineElement() {
  const baseStyles = new CSSStyleSheet();
  baseStyles.replaceSync(BASE_STYLES);

  /** @implements {QueueScopeElement} */
  class QueueScope extends HTMLElement {
    static observedAttributes = ["figure", "src", "link", "set", "theme", "autoplay", "controls", "heading", "at"];

    #shadow = this.attachShadow({ mode: "open" });
    #failure = document.createElement("pre");
    #fallback = document.createElement("slot");
    #readiness = new Readiness();
    /** @type {Scenario | undefined} */
    #scenario;
    /** @type {Showing | undefined} */
    #showing;
    /** Calls that were made before there was a figure to take them. @type {Call[]} */
    #waitingCalls = [];

    constructor() {
      super();
      this.#failure.className = "failure";
      this.#failure.setAttribute("role", "alert");
      this.#shadow.adoptedStyleSheets = [baseStyles];
      this.#shadow.append(this.#failure, this.#fallback);
      // A page may set the property before this class is defined, and that hides the accessor.
      if (Object.hasOwn(this, "scenario")) {
        this.#scenario = this.scenario ?? undefined;
        Reflect.deleteProperty(this, "scenario");
      }
    }

    get ready() {
      return this.#readiness.promise;
    }

    /** @returns {Scenario | undefined} */
    get scenario() {
      return this.#scenario;
    }

    set scenario(scenario) {
      this.#scenario = scenario ?? undefined;
      this.#reload();
    }

    play() {
      this.#apply("play");
    }

    pause() {
      this.#apply("pause");
    }

    /** @param {number} ms Simulated time. */
    seek(ms) {
      if (typeof ms !== "number" || !(ms >= 0)) throw new RangeError(`seek() takes milliseconds from 0 up, not ${ms}`);
      this.#apply({ seek: ms });
    }

    /**
     * @param {string} path
     * @param {unknown} value
     */
    set(path, value) {
      if (value === undefined) throw new TypeError(`set() needs a value for ${path}; "" unsets it`);
      this.#apply({ set: { path: String(path), value } });
    }

    report() {
      const report = this.#showing?.handle?.report();
      if (!report) throw new Error("there is no run to report on yet: await the element's `ready` first");
      return report;
    }

    [SNAPSHOT]() {
      return this.#showing?.handle?.snapshot();
    }

    /** @param {unknown} edits */
    [RESTORE](edits) {
      this.#apply({ restoreEdits: edits });
    }

    connectedCallback() {
      if (!this.#showing) this.#reload();
    }

    disconnectedCallback() {
      // A move within the page keeps the figure as it is.
      queueMicrotask(() => {
        if (!this.isConnected) this.#unload();
      });
    }

    /**
     * @param {string} name
     * @param {string | null} oldValue
     * @param {string | null} newValue
     */
    attributeChangedCallback(name, oldValue, newValue) {
      if (oldValue === newValue) return;
      if (["theme", "controls", "heading", "autoplay"].includes(name)) {
        this.#showing?.handle?.setAttributes(this.#attributes());
      } else {
        this.#reload();
      }
    }

    /** @param {Call} call */
    #apply(call) {
      if (this.#showing?.isOpen) this.#showing.handle?.apply(call);
      else this.#waitingCalls.push(call);
    }

    /** @returns {Attributes} */
    #attributes() {
      return {
        set: this.getAttribute("set"),
        at: this.getAttribute("at"),
        autoplay: this.getAttribute("autoplay"),
        controls: this.getAttribute("controls"),
        heading: this.getAttribute("heading"),
        theme: this.getAttribute("theme"),
      };
    }

    /**
     * @param {AbortSignal} signal
     * @returns {Promise<ScenarioSource>}
     */
    async #source(signal) {
      const [link, src, figure] = ["link", "src", "figure"].map((name) => this.getAttribute(name));
      if (this.#scenario !== undefined) return { text: textOf(this.#scenario) };
      if (link !== null) return { link };
      if (src !== null) return { file: { name: src, bytes: await download(src, signal) } };
      if (figure !== null) return { figure };
      throw new Error("<queue-scope> has nothing to show\nGive it `figure`, `src` or `link`, or a `scenario` property.");
    }

    #unload() {
      if (this.#showing?.playState.playing) this.#dispatchSoon("pause");
      this.#showing?.end();
      this.#showing = undefined;
      this.#readiness.reset();
      this.#failure.textContent = "";
      this.#fallback.hidden = false;
    }

    #reload() {
      this.#unload();
      if (!this.isConnected) return;
      const showing = new Showing();
      this.#showing = showing;
      this.#load(showing).catch((error) => this.#fail(showing, error));
    }

    /** @param {Showing} showing */
    async #load(showing) {
      const { signal } = showing;
      const { bundle, broken } = await sharedInstance();
      if (signal.aborted) return;
      const source = await this.#source(signal);
      await waitForTurn(showing.turnOver);
      if (signal.aborted) return;
      if (broken.aborted) return this.#reload();

      broken.addEventListener("abort", () => this.#onTrap(showing, broken.reason), { signal });
      this.#shadow.append(showing.container);
      Showing.running = showing;
      const options = { source, attributes: this.#attributes(), site: site() };
      showing.handle = new bundle.FigureHandle(showing.container, options, this.#hostOf(showing));
      // A large run must not hold the others up, and nor must the slow timers of a hidden tab.
      if (!showing.isOpen || document.hidden) showing.endTurn();
    }

    /**
     * @param {Showing} showing
     * @param {Error} error
     */
    #fail(showing, error) {
      if (showing.signal.aborted) return;
      this.#unload();
      // What was asked of a figure that failed is not meant for the next one.
      this.#waitingCalls = [];
      this.#failure.textContent = error.message;
      this.#readiness.reject(error);
    }

    /**
     * The shared instance has trapped. The figure to blame says so, and the others carry on in a new instance.
     * @param {Showing} showing
     * @param {Error} error
     */
    #onTrap(showing, error) {
      // Every figure must have read this before any of them acts.
      const isToBlame = Showing.running === showing;
      queueMicrotask(() => {
        if (showing.signal.aborted) return;
        if (isToBlame) return this.#fail(showing, error);
        this.#waitingCalls.unshift(...showing.callsToRestore());
        this.#reload();
      });
    }

    /**
     * @param {Showing} showing
     * @returns {Host}
     */
    #hostOf(showing) {
      return {
        signal: showing.signal,
        enter: () => {
          Showing.running = showing;
        },
        opened: () => {
          showing.isOpen = true;
          this.#fallback.hidden = true;
          return this.#waitingCalls.splice(0);
        },
        notify: (notice) => {
          if (!showing.signal.aborted) this.#onNotice(showing, notice);
        },
      };
    }

    /**
     * The wasm is in the middle of a call, so whatever might call it again waits for a microtask.
     * @param {Showing} showing
     * @param {Notice} notice
     */
    #onNotice(showing, notice) {
      switch (notice.type) {
        case "working":
          return this.#readiness.reset();
        case "appeared":
          return showing.endTurn();
        case "drawn":
          return this.#readiness.resolve();
        case "cancelled":
          this.#waitingCalls = [];
          return this.#readiness.reject(new DOMException("the run was cancelled", "AbortError"));
        case "failed":
          return queueMicrotask(() => this.#fail(showing, new Error(notice.message)));
        case "event":
          return this.#dispatchSoon(notice.name);
        case "edited":
          showing.edits = notice.edits;
          return;
        case "moved":
          showing.playState = notice.state;
          return;
        default:
          return /** @satisfies {never} */ (notice);
      }
    }

    /** @param {FigureEvent} name */
    #dispatchSoon(name) {
      queueMicrotask(() => this.dispatchEvent(new Event(name)));
    }
  }

  customElements.define("queue-scope", QueueScope);
}

if (typeof customElements !== "undefined" && !customElements.get("queue-scope")) defineElement();
