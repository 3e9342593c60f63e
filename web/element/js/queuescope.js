// Defines <queue-scope> and exports simulate(). The wasm draws and plays; this file watches and reports.

import { asError, banner, engine, explainer, HOME, sourceOf, stopped, unreachable, withProgress } from "./queuescope-load.js";

export { simulate } from "./queuescope-load.js";

/** @import { Instance } from "./queuescope-instances.js" */
/** @import { Scenario } from "./queuescope-load.js" */
/** @typedef {any} Mounted A `Figure` of web/element/src/api.rs. */

/**
 * Fetches the stories and the inspector when a reader first reaches for a part of the picture.
 * @param {(call: (figure: Mounted) => void) => void} call
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
function explainOnDemand(call, root, signal) {
  /** @type {Instance | undefined} */
  let connected;
  const connect = (/** @type {Instance} */ instance) => {
    if (signal.aborted || connected === (connected = instance)) return;
    const own = new instance.Explainer();
    signal.addEventListener("abort", () => own.free());
    call((figure) => figure.explain_with(own));
  };
  const failure = "The explanations could not be loaded. Check the connection, then try again or reload the page.";
  const reach = (/** @type {Event} */ { target }) => {
    if (target instanceof Element && target.closest(".targets")) {
      explainer().then(connect, () => signal.aborted || call((figure) => figure.cannot_explain(failure)));
    }
  };
  for (const type of ["pointerover", "focusin", "click"]) root.addEventListener(type, reach, { signal });
}

/**
 * What must look right even when the wasm, which brings the other styles, does not load. The empty grid gives the
 * figure a width of its own where the page shrinks things to fit.
 */
const BASE_STYLES = `:host{display:block}:host([hidden]),.frame:empty{display:none}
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

const SNAPSHOT = Symbol.for("queuescope.snapshot");

const cancelled = () => new DOMException("the run was cancelled", "AbortError");

/** @param {string | null} attribute */
const switchedOff = (attribute) => ["false", "off", "none"].includes(attribute ?? "");

function define() {
  const baseStyles = sheet(BASE_STYLES);
  /** @type {CSSStyleSheet | undefined} */
  let figureStyles;
  /** The life of the figure whose code ran last, which is the one to blame for a trap. @type {AbortController | undefined} */
  let running;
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
    /** Sets a fresh mounting up as the reader left this one. @type {((figure: Mounted) => void) | undefined} */
    #restore;
    /** Ends when a large change has been run, or cancelled. @type {Promise<void> | undefined} */
    #working;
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

    /** Resolves when the run that was last asked for is drawn. Rejects with what stands in its place if it cannot be. */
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
      const figure = this.#enter();
      if (!figure || figure.busy()) throw new Error("there is no run to report on yet: await the element's `ready` first");
      return JSON.parse(figure.report());
    }

    /** For the playground, and not promised: the run as the JSON of a link. @returns {string | undefined} */
    [SNAPSHOT]() {
      return this.#enter()?.shared(true, false);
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

    /** Every call into the wasm goes through here. */
    #enter() {
      running = this.#life;
      return this.#figure;
    }

    /** @param {(figure: Mounted) => void} call */
    #call(call) {
      try {
        if (this.#figure) call(this.#enter());
        else this.#waiting.push(call);
        this.#work();
      } catch (thrown) {
        throw asError(thrown);
      }
    }

    /** Sees a change through, if its run was too large to finish at once. */
    #work() {
      const [figure, life] = [this.#figure, this.#life];
      if (this.#working || !life || !figure?.busy()) return;
      const loaded = !this.#settle;
      if (loaded) this.#ready = this.#promise();
      const conclude = (/** @type {boolean} */ finished) => {
        if (life.signal.aborted) return;
        this.#working = undefined;
        if (!finished) this.#enter().cancel();
        if (!loaded) return;
        if (!finished) this.#settle?.reject(cancelled());
        this.#settle?.resolve();
        this.#settle = undefined;
        // The run before is drawn.
        if (!finished) this.#ready = Promise.resolve();
      };
      // It fails only when this life is over.
      this.#working = withProgress(this.#frame, () => this.#enter().advance(), life.signal).then(conclude, () => {});
    }

    #unload() {
      const [figure, life] = [this.#enter(), this.#life];
      this.#life = this.#figure = this.#working = this.#restore = undefined;
      life?.abort();
      figure?.free();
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
      this.#load(life).then(
        () => life.signal.aborted || this.#finish(),
        (thrown) => life.signal.aborted || this.#finish(asError(thrown)),
      );
    }

    /** @param {Error} [error] */
    #finish(error) {
      if (error) this.#unload();
      // What was asked of a figure that failed is not meant for the next one.
      this.#waiting = [];
      if (error?.name === "AbortError") banner(this.#frame, "Cancelled.", "Run again", () => this.#reload());
      else this.#failure.textContent = error?.message ?? "";
      if (error) this.#settle?.reject(error);
      else this.#settle?.resolve();
      this.#settle = undefined;
    }

    /**
     * The shared instance has trapped. The figure to blame says so, and the others carry on in a new instance.
     * @param {unknown} trap
     * @param {boolean} blamed
     */
    #recover(trap, blamed) {
      if (blamed) return this.#finish(stopped(trap));
      if (this.#restore) this.#waiting.unshift(this.#restore);
      this.#reload();
    }

    /** @param {AbortController} life */
    async #load(life) {
      const { signal } = life;
      const { Figure, Source, stylesheet, broken } = await engine();
      if (signal.aborted) return;
      if (broken.aborted) return this.#reload();
      // Each figure's recovery calls into the wasm, so all must know who is to blame before any begins.
      const onTrap = () => {
        const blamed = running === life;
        queueMicrotask(() => signal.aborted || this.#recover(broken.reason, blamed));
      };
      broken.addEventListener("abort", onTrap, { signal });
      /** @type {<T>(part: T) => T} */
      const own = (part) => ((running = life), part);
      figureStyles ??= sheet(stylesheet());
      this.#shadow.adoptedStyleSheets = [...new Set([figureStyles, ...this.#shadow.adoptedStyleSheets])];

      const source = await sourceOf(() => own(Source), this, this.#scenario, signal);
      if (signal.aborted) return source.free();
      const opening = own(source).open(this.getAttribute("set") ?? "");
      const finished = await withProgress(this.#frame, () => own(opening).advance(), signal).catch((thrown) => {
        if (!signal.aborted) throw thrown;
      });
      if (!finished || signal.aborted) {
        opening.free();
        throw cancelled();
      }

      const root = this.#frame.appendChild(document.createElement("div"));
      root.className = "root";
      this.#dress();
      // Yew draws in its own time, which is later when it has many figures to draw.
      const drawn = new Promise((resolve) => {
        this.#figure = own(Figure).mount(root, opening, root.clientWidth, this.#host(life, resolve));
        signal.addEventListener("abort", resolve);
      });
      const figure = this.#figure;
      const at = this.getAttribute("at");
      if (at !== null) figure.open_at(at);
      if ((at !== null || figure.has_playhead) && !this.hasAttribute("autoplay")) figure.pause();
      for (const call of this.#waiting.splice(0)) this.#call(call);
      explainOnDemand((call) => this.#call(call), root, signal);
      this.#watch(root, signal);
      root.addEventListener("click", ({ target }) => {
        if (!(target instanceof Element)) return;
        if (target.matches(".share")) this.#share(figure, signal);
        if (target.matches("[part]")) open(new URL(`playground/index.html#run=${encodeURIComponent(`${this[SNAPSHOT]()}`)}`, HOME));
      });
      await drawn;
      while (this.#working && !signal.aborted) await this.#working;
    }

    /**
     * What web/element/src/view/mod.rs calls a `Host`.
     * @param {AbortController} life
     * @param {(nothing?: unknown) => void} onDrawn
     */
    #host(life, onDrawn) {
      let [kept, run] = [0, ""];
      return {
        enter: () => void (running = life),
        /** @type {(busy: boolean, revision: number, ms: number, playing: boolean) => void} */
        drawn: (busy, revision, ms, playing) => {
          if (life !== this.#life) return;
          onDrawn();
          if (kept !== (kept = revision)) run = this.#enter().shared(false, false);
          if (busy) queueMicrotask(() => this.#work());
          this.#restore = (figure) => {
            if (run) figure.restore(run);
            if (ms > 0) figure.seek(ms);
            if (ms > 0 && !playing) figure.pause();
            if (playing) figure.play();
          };
        },
      };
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
          requestAnimationFrame(() => signal.aborted || this.#enter()?.resize(width));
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
      this.#enter()?.situate(visible, this.#reached, calm.matches, autoplay, inUse?.deref() === this);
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
      this.#frame.className = "frame";
      this.#frame.classList.toggle("bare", switchedOff(this.getAttribute("controls")));
      if (theme === "light" || theme === "dark") this.#frame.classList.add(theme);
      this.#fallback.hidden = this.#frame.querySelector(".root") !== null;
    }
  }

  customElements.define("queue-scope", QueueScope);
}

if (typeof customElements !== "undefined" && !customElements.get("queue-scope")) define();
