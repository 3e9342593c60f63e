// How the element's attributes are read, and the properties that reflect them.

/** @import { Attributes } from "../types/boundary.js" */
/** @import { Source } from "./queuescope-source.js" */

const OFF = ["false", "no", "0", "off", "none"];
/** Only `controls` needs these, to tell "on" from a list of names. */
const ON = ["", "true", "yes", "1", "on", "all", "controls"];

/**
 * Templates write an empty attribute for a value that they do not have, so an empty one counts as absent.
 * @param {string | null} value
 */
export const readText = (value) => value?.trim() || null;

/** @param {string | null} value */
const readTheme = (value) => readText(value)?.toLowerCase() ?? null;

/** @param {string | null} value */
const readSwitch = (value) => (value === null ? null : !OFF.includes(value.trim().toLowerCase()));

/** @param {string | null} value */
function readControls(value) {
  const isList = value !== null && ![...ON, ...OFF].includes(value.trim().toLowerCase());
  return isList ? value.trim() : readSwitch(value);
}

/** Node has no `HTMLElement`, and a server must be able to import the package. */
const Base = globalThis.HTMLElement ?? Object;

/**
 * Each property is `null` without its attribute. So are the switches, though they are then on: Vue turns off any
 * property that holds a boolean when it is bound to `undefined`.
 */
export class ReflectingElement extends Base {
  get figure() {
    return readText(this.getAttribute("figure"));
  }

  set figure(value) {
    reflect(this, "figure", value);
  }

  get src() {
    return readText(this.getAttribute("src"));
  }

  set src(value) {
    reflect(this, "src", value);
  }

  get link() {
    return readText(this.getAttribute("link"));
  }

  set link(value) {
    reflect(this, "link", value);
  }

  get at() {
    return readText(this.getAttribute("at"));
  }

  set at(value) {
    reflect(this, "at", value);
  }

  get theme() {
    return readTheme(this.getAttribute("theme"));
  }

  set theme(value) {
    reflect(this, "theme", value);
  }

  get autoplay() {
    return readSwitch(this.getAttribute("autoplay"));
  }

  set autoplay(value) {
    reflect(this, "autoplay", value);
  }

  get heading() {
    return readSwitch(this.getAttribute("heading"));
  }

  set heading(value) {
    reflect(this, "heading", value);
  }

  get controls() {
    return readControls(this.getAttribute("controls"));
  }

  set controls(value) {
    reflect(this, "controls", value);
  }
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {unknown} value
 */
export function reflect(element, name, value) {
  if (value === null || value === undefined) element.removeAttribute(name);
  else element.setAttribute(name, String(value));
}

/**
 * The options at the end of the link on show stand in for attributes that the element lacks. Rust reads the other options.
 * @param {Element} element
 * @param {Source | undefined} source
 * @returns {Attributes}
 */
export function attributesOf(element, source) {
  const options = new URLSearchParams(source && "link" in source ? source.link.split("#").pop() : "");
  const written = (/** @type {string} */ name) => element.getAttribute(name) ?? options.get(name);
  return {
    set: readText(element.getAttribute("set")),
    at: readText(element.getAttribute("at")),
    autoplay: readSwitch(written("autoplay")),
    controls: readControls(written("controls")),
    heading: readSwitch(written("heading")),
    theme: readTheme(element.getAttribute("theme")) ?? readTheme(options.get("theme")),
  };
}
