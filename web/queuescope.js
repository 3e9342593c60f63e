// Defines <queue-scope> and exports simulate(). The wasm draws and plays; this file watches and reports.

import { asError, engine, explainer, Figure, HOME, once, read, sourceOf, stylesheet, unreachable } from "./queuescope-load.js";

/** @import { Scenario } from "./queuescope-load.js" */
/** @typedef {InstanceType<typeof Figure>} Mounted */

/**
 * Fetches the stories and the inspector when a reader first reaches for a part of the picture.
 * @param {Mounted} figure
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
function explainOnDemand(figure, root, signal) {
  const connect = once(async () => {
    const { Explainer } = await explainer();
    if (signal.aborted) return;
    const own = new Explainer();
    signal.addEventListener("abort", () => own.free());
    figure.explain_with(own);
  });
  const failure = "The explanations could not be loaded. Check the connection, then try again or reload the page.";
  const reach = (/** @type {Event} */ { target }) => {
    if (target instanceof Element && target.closest(".targets")) {
      connect().catch(() => signal.aborted || figure.cannot_explain(failure));
    }
  };
  for (const type of ["pointerover", "focusin", "click"]) root.addEventListener(type, reach, { signal });
}

/**
 * Runs a scenario to its end.
 * @param {Scenario} scenario
 * @returns {Promise<object>} The report.
 */
export async function simulate(scenario) {
  try {
    await engine();
    return (await read("scenario", scenario)).simulate();
  } catch (thrown) {
    throw asError(thrown);
  }
}

/**
 * What must look right even when the wasm, which brings the other styles, does not load. The empty grid gives the
 * figure a width of its own where the page shrinks things to fit.
 */
const BASE_STYLES = `:host{display:block}:host([hidden]),.frame:not(.ready){display:none}
.frame::before{content:"";display:grid;grid-template-columns:minmax(0,1000px)}.frame,.failure.failure{visibility:inherit}
.failure{all:initial;display:block;direction:ltr;padding:14px 16px;border:1px solid #bb2d23;border-radius:12px;background:#fff5f3;
color:#20242e;font:13px/20px ui-monospace,Menlo,Consolas,monospace;white-space:pre-wrap;overflow-wrap:anywhere}
.failure:empty{display:none}`;

/** @param {string} css */
function sheet(css) {
  const made = new CSSStyleSheet();
  made.replaceSync(css);
  return made;
}

/** @param {string | null} attribute */
const switchedOff = (attribute) => ["false", "off", "none"].includes(attribute ?? "");

/**
 * Yew draws in its own time, which is later when it has many figures to draw.
 * @param {Element} root
 * @param {AbortSignal} signal
 */
function drawn(root, signal) {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => root.firstElementChild && resolve(observer.disconnect()));
    observer.observe(root, { childList: true });
    signal.addEventListener("abort", () => resolve(observer.disconnect()));
  });
}

function define() {
  const baseStyles = sheet(BASE_STYLES);
  const figureStyles = once(async () => sheet(stylesheet()));
  const calm = matchMedia("(prefers-reduced-motion: reduce)");
  /** The figure that the reader touched last. Only it speaks to a screen reader. @type {WeakRef<QueueScope> | undefined} */
  let inUse;

  class QueueScope extends HTMLElement {
    static observedAttributes = ["figure", "src", "link", "set", "theme", "autoplay", "controls", "at"];

    #shadow = this.attachShadow({ mode: "open" });
    #failure = document.createElement("pre");
    #fallback = document.createElement("slot");
    #frame = document.createElement("div");
    /** @type {Mounted | undefined} */
    #figure;
    /** @type {Scenario | undefined} */
    #scenario;
    /** Ends the present load, its observers and its listeners. @type {AbortController | undefined} */
    #life;
    /** Calls made before the figure was there to take them. @type {((figure: Mounted) => void)[]} */
    #waiting = [];
    #visible = false;
    #reached = false;
    /** @type {{ resolve(): void, reject(error: Error): void } | undefined} */
    #settle;
    #ready = this.#promise();

    constructor() {
      super();
      this.#failure.className = "failure";
      this.#failure.setAttribute("role", "alert");
      this.#shadow.adoptedStyleSheets = [baseStyles];
      this.#shadow.append(this.#failure, this.#fallback, this.#frame);
      this.#dress();
      for (const type of ["pointerdown", "focusin"]) this.addEventListener(type, () => this.#use());
      // A page may set the property before this class is defined.
      if (Object.hasOwn(this, "scenario")) {
        this.#scenario = this.scenario ?? undefined;
        delete this.scenario;
      }
    }

    /** Resolves when the figure is drawn, and rejects with what stands in its place if it cannot be. */
    get ready() {
      return this.#ready;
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
      this.#call((figure) => figure.play());
    }

    pause() {
      this.#call((figure) => figure.pause());
    }

    /** @param {number} ms Simulated time. */
    seek(ms) {
      if (typeof ms !== "number" || !(ms >= 0)) throw new RangeError(`seek() takes milliseconds from 0 up, not ${ms}`);
      this.#call((figure) => figure.seek(ms));
    }

    /**
     * @param {string} path
     * @param {unknown} value
     */
    set(path, value) {
      if (value === undefined) throw new TypeError(`set() needs a value for ${path}; "" unsets it`);
      this.#call((figure) => figure.set(String(path), JSON.stringify(value)));
    }

    /** @returns {object} The report of the whole run. */
    report() {
      if (!this.#figure) throw new Error("there is no run to report on yet: await the element's `ready` first");
      return this.#figure.report();
    }

    /** For the playground, and not promised: the run as the JSON of a link. @returns {string | undefined} */
    snapshot() {
      return this.#figure?.shared(true, false);
    }

    connectedCallback() {
      if (!this.#life) this.#reload();
    }

    disconnectedCallback() {
      // A move within the page keeps the figure as it is.
      queueMicrotask(() => this.isConnected || this.#unload());
    }

    /**
     * @param {string} name
     * @param {string | null} was
     * @param {string | null} now
     */
    attributeChangedCallback(name, was, now) {
      if (was === now) return;
      if (name === "theme" || name === "controls") this.#dress();
      else if (name === "autoplay") this.#situate();
      else this.#reload();
    }

    #promise() {
      /** @type {Promise<void>} */
      const ready = new Promise((resolve, reject) => (this.#settle = { resolve, reject }));
      // The failure is on show in the page, so nobody has to catch it.
      ready.catch(() => {});
      return ready;
    }

    /** @param {(figure: Mounted) => void} call */
    #call(call) {
      try {
        if (this.#figure) call(this.#figure);
        else this.#waiting.push(call);
      } catch (thrown) {
        throw asError(thrown);
      }
    }

    #unload() {
      this.#life?.abort();
      this.#figure?.free();
      this.#life = this.#figure = undefined;
      this.#visible = this.#reached = false;
      if (!this.#settle) this.#ready = this.#promise();
      this.#failure.textContent = "";
      this.#frame.replaceChildren();
      this.#dress();
    }

    #reload() {
      this.#unload();
      if (!this.isConnected) return;
      const life = (this.#life = new AbortController());
      this.#load(life.signal).then(
        () => life.signal.aborted || this.#finish(),
        (thrown) => life.signal.aborted || this.#finish(asError(thrown)),
      );
    }

    /** @param {Error} [error] */
    #finish(error) {
      const settle = this.#settle;
      if (error) this.#unload();
      // What was asked of a figure that failed is not meant for the next one.
      this.#waiting = [];
      this.#failure.textContent = error?.message ?? "";
      if (error) settle?.reject(error);
      else settle?.resolve();
      this.#settle = undefined;
    }

    /** @param {AbortSignal} signal */
    async #load(signal) {
      await engine();
      const styles = await figureStyles();
      if (signal.aborted) return;
      const source = await sourceOf(this, this.#scenario, signal);
      if (signal.aborted) return source.free();

      const root = this.#frame.appendChild(document.createElement("div"));
      root.className = "root";
      this.#shadow.adoptedStyleSheets = [...new Set([styles, ...this.#shadow.adoptedStyleSheets])];
      this.#dress();
      const figure = (this.#figure = Figure.mount(root, source, this.getAttribute("set") ?? "", root.clientWidth));
      const at = this.getAttribute("at");
      if (at !== null) figure.open_at(at);
      if ((at !== null || figure.has_playhead) && !this.hasAttribute("autoplay")) figure.pause();
      for (const call of this.#waiting.splice(0)) call(figure);
      explainOnDemand(figure, root, signal);
      this.#watch(root, signal);
      root.addEventListener("click", ({ target }) => {
        if (!(target instanceof Element)) return;
        if (target.matches(".share")) this.#share(figure, signal);
        if (target.matches("[part]")) open(new URL(`playground/index.html#run=${encodeURIComponent(`${this.snapshot()}`)}`, HOME));
      });
      await drawn(root, signal);
    }

    /**
     * @param {Mounted} figure
     * @param {AbortSignal} signal
     */
    async #share(figure, signal) {
      figure.pause();
      this.#failure.textContent = "";
      try {
        const { share } = await import("./share/dialog.js").catch(unreachable("share/dialog.js"));
        await share(figure, this.#frame, signal);
      } catch (thrown) {
        if (signal.aborted) return;
        this.#failure.textContent = asError(thrown).message;
        this.#failure.scrollIntoView({ block: "nearest" });
      }
    }

    /**
     * @param {HTMLElement} root
     * @param {AbortSignal} signal
     */
    #watch(root, signal) {
      let width = root.clientWidth;
      const observers = [
        // Laying out inside the callback would resize what is being observed.
        new ResizeObserver(() => {
          if (width === (width = root.clientWidth || width)) return;
          requestAnimationFrame(() => signal.aborted || this.#figure?.resize(width));
        }),
        new IntersectionObserver((entries) => {
          this.#visible = entries.at(-1)?.isIntersecting ?? false;
          this.#situate();
        }),
        new IntersectionObserver(
          (entries) => {
            this.#reached ||= entries.some((entry) => entry.isIntersecting);
            this.#situate();
          },
          { rootMargin: "-10% 0px -30%" },
        ),
      ];
      for (const observer of observers) observer.observe(root);
      signal.addEventListener("abort", () => observers.forEach((observer) => observer.disconnect()));
      document.addEventListener("visibilitychange", () => this.#situate(), { signal });
      calm.addEventListener("change", () => this.#situate(), { signal });
      this.#situate();
    }

    #situate() {
      const autoplay = !switchedOff(this.getAttribute("autoplay"));
      const visible = this.#visible && !document.hidden;
      this.#figure?.situate(visible, this.#reached, calm.matches, autoplay, inUse?.deref() === this);
    }

    #use() {
      const before = inUse?.deref();
      if (before === this) return;
      inUse = new WeakRef(this);
      if (before) before.#situate();
      this.#situate();
    }

    #dress() {
      const theme = this.getAttribute("theme");
      const ready = this.#frame.hasChildNodes();
      this.#frame.className = "frame";
      this.#frame.classList.toggle("ready", ready);
      this.#frame.classList.toggle("bare", switchedOff(this.getAttribute("controls")));
      if (theme === "light" || theme === "dark") this.#frame.classList.add(theme);
      this.#fallback.hidden = ready;
    }
  }

  customElements.define("queue-scope", QueueScope);
}

if (typeof customElements !== "undefined" && !customElements.get("queue-scope")) define();
