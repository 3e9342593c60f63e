// <queue-scope>: its methods, and the life of each figure that it shows.

import { attributesOf, readText, reflect, ReflectingElement } from "./queuescope-attributes.js";
import { sharedInstance } from "./queuescope-load.js";
import { Readiness } from "./queuescope-readiness.js";
import { Shell } from "./queuescope-shell.js";
import { Showing } from "./queuescope-showing.js";
import { site } from "./queuescope-site.js";
import { readSource, sourceOf } from "./queuescope-source.js";

/** @import { QueueScopeElement, Scenario } from "../../package/queuescope.js" */
/** @import { Call, FigureEvent, Notice } from "../types/boundary.js" */
/** @import { Host } from "../types/bundle.js" */
/** @import { Source } from "./queuescope-source.js" */

/** These name the figure. A framework writes `scenario` as an attribute if the element is not defined yet. */
const SOURCES = ["scenario", "link", "src", "figure"];
/** These are read as a figure opens. */
const OPENING = ["set", "at"];
/** These change a figure that is on show. */
const LIVE = ["theme", "autoplay", "controls", "heading"];

/** The method that the `queuescope-snapshot` crate calls. It is for the playground, and is not promised. */
const SNAPSHOT = Symbol.for("queuescope.snapshot");
/** Likewise. It makes the reader's changes again, on the figure that is loading or on show. */
const RESTORE = Symbol.for("queuescope.restore");
/** Likewise. It saves the figure as one HTML file, and resolves or rejects with words for the reader. */
const SAVE_HTML = Symbol.for("queuescope.saveHtml");

/** @implements {QueueScopeElement} */
export class QueueScope extends ReflectingElement {
  static observedAttributes = [...SOURCES, ...OPENING, ...LIVE];

  #shell = new Shell(this);
  #readiness = new Readiness();
  /** @type {Scenario | undefined} */
  #scenario;
  /** Unlike `isConnected`, it stays true through a move within the page, which keeps the figure as it is. */
  #isMounted = false;
  /** Whether it has begun to load what it names now. Until then, calls wait for whichever figure comes first. */
  #hasBegun = false;
  /** @type {Showing | undefined} */
  #showing;
  /** Calls that wait for a figure. `undefined` once that figure has failed or been removed. @type {Call[] | undefined} */
  #waitingCalls = [];

  constructor() {
    super();
    // A page may set a property before this class is defined, and that hides the accessor.
    for (const name of QueueScope.observedAttributes.filter((name) => Object.hasOwn(this, name))) {
      /** @type {unknown} */
      const value = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
  }

  get ready() {
    return this.#readiness.promise;
  }

  /** @returns {Scenario | undefined} */
  get scenario() {
    return this.#scenario ?? (this.getAttribute("scenario") || undefined);
  }

  /** @param {Scenario | null | undefined} scenario */
  set scenario(scenario) {
    this.#scenario = scenario || undefined;
    this.removeAttribute("scenario");
    this.#changeSource();
  }

  /**
   * Read, it is the method. Assigned to, it is the attribute, since frameworks assign to any property that exists.
   * @returns {QueueScopeElement["set"]}
   */
  get set() {
    return this.#setValue;
  }

  /** @param {string | null | undefined} settings */
  set set(settings) {
    reflect(this, "set", settings);
  }

  /**
   * @param {string} path
   * @param {unknown} value
   */
  #setValue(path, value) {
    if (value === undefined) throw new TypeError(`set() needs a value for ${path}; "" unsets it`);
    this.#apply({ set: { path: String(path), value } });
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

  [SAVE_HTML]() {
    return this.#showing?.handle?.saveHtml() ?? Promise.reject("Nothing runs yet.");
  }

  connectedCallback() {
    if (this.#showing) return;
    this.#isMounted = true;
    this.#reload();
  }

  disconnectedCallback() {
    queueMicrotask(() => {
      if (this.#isMounted && !this.isConnected) this.#unmount();
    });
  }

  /**
   * @param {string} name
   * @param {string | null} oldValue
   * @param {string | null} newValue
   */
  attributeChangedCallback(name, oldValue, newValue) {
    if (LIVE.includes(name)) {
      const attributes = this.#attributes();
      this.#shell.setAttributes(attributes);
      return this.#showing?.handle?.setAttributes(attributes);
    }
    if (readText(oldValue) === readText(newValue)) return;
    if (SOURCES.includes(name)) this.#changeSource();
    else this.#reload();
  }

  #attributes() {
    return attributesOf(this, sourceOf(this));
  }

  /** @param {Call} call */
  #apply(call) {
    if (this.#showing?.isOpen) this.#showing.handle?.apply(call);
    else this.#waitingCalls?.push(call);
  }

  /** What was asked of one figure is not meant for the next. */
  #changeSource() {
    if (this.#hasBegun) this.#waitingCalls = [];
    this.#hasBegun = false;
    this.#reload();
  }

  #reload() {
    if (!this.#isMounted) return;
    if (!this.isConnected) return this.#unmount();
    const source = sourceOf(this);
    this.#shell.showLoading(source && "figure" in source ? source.figure : undefined, this.#attributes());
    this.#endShowing();
    this.#hasBegun = source !== undefined;
    this.#waitingCalls ??= [];
    const showing = new Showing();
    this.#showing = showing;
    this.#load(showing, source).catch((error) => this.#fail(showing, error));
  }

  /**
   * @param {Showing} showing
   * @param {Source | undefined} unread
   */
  async #load(showing, unread) {
    const { signal } = showing;
    const { bundle, broken } = await sharedInstance();
    if (signal.aborted) return;
    const source = await readSource(unread, signal);
    await showing.waitForTurn();
    if (signal.aborted) return;
    if (broken.aborted) return this.#reload();

    broken.addEventListener("abort", () => this.#onTrap(showing, broken.reason), { signal });
    this.#shell.append(showing.container);
    Showing.running = showing;
    const options = { source, attributes: this.#attributes(), site: site() };
    showing.handle = new bundle.FigureHandle(showing.container, options, this.#hostOf(showing));
    // A large run must not hold the others up, and nor must the slow timers of a hidden tab.
    if (!showing.isOpen || document.hidden) showing.endTurn();
  }

  #endShowing() {
    if (this.#showing?.playState.playing) this.#dispatchSoon("pause");
    this.#showing?.end();
    this.#showing = undefined;
    this.#readiness.reset();
  }

  /**
   * Leaves the element with no figure, and none on its way.
   * @param {Error} [failure]
   */
  #close(failure) {
    this.#endShowing();
    this.#shell.showChildren(failure);
    if (this.#hasBegun) this.#waitingCalls = undefined;
  }

  #unmount() {
    this.#isMounted = false;
    this.#close();
  }

  /**
   * @param {Showing} showing
   * @param {Error} error
   */
  #fail(showing, error) {
    if (showing.signal.aborted) return;
    this.#close(error);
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
      this.#waitingCalls?.unshift(...showing.callsToRestore());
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
        return this.#waitingCalls?.splice(0) ?? [];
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
        this.#shell.showFigure();
        return showing.endTurn();
      case "drawn":
        return this.#readiness.resolve();
      case "cancelled":
        this.#waitingCalls = [];
        return this.#readiness.reject(new DOMException("the run was cancelled", "AbortError"));
      case "refused":
        this.#readiness.reject(new Error(notice.message));
        return this.#readiness.reset();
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
