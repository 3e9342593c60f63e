// What an element shows in place of its figure: its children, with the room that it keeps while it loads or an error.

import { builtInHeight, typicalHeight } from "./queuescope-room.js";
import { baseStyles } from "./queuescope-styles.js";

/** @import { Attributes } from "../types/boundary.js" */

const LOADING = "Loading the figure";

/** @typedef {{ builtIn: string | undefined, attributes: Attributes }} Expected The figure that room is kept for. */

/** An element's shadow tree. Its figure is drawn in a container inside it. */
export class Shell {
  #element;
  #failure = create("pre", { class: "failure", role: "alert" });
  /** An unseen box, as wide as the figure will be and as tall as its frame may be. */
  #gauge = create("div");
  /** As SVG, its height is an attribute and not a style. */
  #strut = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  #placeholder = create("div", { class: "placeholder", "aria-hidden": "true" }, create("div", {}, this.#gauge), this.#strut);
  #root = create("div", { class: "shell" }, this.#failure, this.#placeholder, create("slot"), createSign());
  // Resizing at once would change what is being observed, which browsers report as an error.
  #resizes = new ResizeObserver(() => {
    cancelAnimationFrame(this.#nextFrame);
    this.#nextFrame = requestAnimationFrame(() => this.#keepRoom());
  });
  #nextFrame = 0;
  /** Only while it loads. @type {Expected | undefined} */
  #expected;
  /** That of the figure which the next one replaces, or 0. */
  #outgoingHeight = 0;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
    const shadow = element.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [baseStyles()];
    shadow.append(this.#root);
  }

  /** @param {Element} container */
  append(container) {
    this.#root.append(container);
  }

  /**
   * Call it before the figure on show is taken down, so that the page holds still until the next is drawn.
   * @param {string | undefined} builtIn The next figure's name, if it has one.
   * @param {Attributes} attributes
   */
  showLoading(builtIn, attributes) {
    if (!this.#expected) this.#outgoingHeight = this.#root.classList.contains("drawn") ? this.#root.offsetHeight : 0;
    // The strut must be as tall before the page is next laid out, or a page that had grown shorter would scroll.
    if (this.#outgoingHeight) this.#strut.setAttribute("height", String(this.#outgoingHeight));
    this.#show("loading");
    this.#expected = { builtIn, attributes };
    this.setAttributes(attributes);
    this.#resizes.observe(this.#gauge);
  }

  /** @param {Attributes} attributes */
  setAttributes(attributes) {
    this.#root.dataset.theme = attributes.theme ?? "";
    if (this.#expected) this.#expected.attributes = attributes;
    this.#keepRoom();
  }

  showFigure() {
    this.#show("drawn");
  }

  /** @param {Error} [failure] */
  showChildren(failure) {
    this.#show("empty");
    this.#failure.textContent = failure?.message ?? "";
  }

  /** @param {"loading" | "drawn" | "empty"} state */
  #show(state) {
    this.#root.className = `shell ${state}`;
    this.#failure.textContent = "";
    this.#expected = undefined;
    this.#resizes.disconnect();
    cancelAnimationFrame(this.#nextFrame);
  }

  #keepRoom() {
    if (!this.#expected) return;
    const { builtIn, attributes } = this.#expected;
    const padding = this.#placeholder.clientHeight - this.#strut.clientHeight;
    /** @param {number} outer */
    const inside = (outer) => (outer > 0 ? Math.max(outer - padding, 0) : undefined);
    // The gauge has no height if `--qs-max-height` is `none`.
    const room = { width: this.#gauge.clientWidth, height: inside(this.#gauge.clientHeight) ?? Infinity };
    const { minHeight } = getComputedStyle(this.#element);
    const height =
      inside(this.#outgoingHeight) ??
      builtInHeight(builtIn, attributes, room) ??
      inside(minHeight.endsWith("px") ? parseFloat(minHeight) : 0) ??
      typicalHeight(attributes, room);
    this.#strut.setAttribute("height", String(height));
  }
}

function createSign() {
  const dots = [create("span"), create("span"), create("span")];
  return create("div", { class: "sign", role: "progressbar", "aria-label": LOADING }, ...dots, LOADING);
}

/**
 * @param {string} tag
 * @param {Record<string, string>} [attributes]
 * @param {...(Node | string)} children
 */
function create(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
