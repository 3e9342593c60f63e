// The Share dialog: a link, two snippets and two pictures of a paused figure. Loaded when it is first asked for.

import { asError, explainer, HOME, inSlices, reader } from "../queuescope-load.js";
import { toPng } from "./png.js";
import { iframeSnippet, scriptSnippet } from "./snippets.js";
import { STYLES } from "./styles.js";

/** @import { Mounted } from "../queuescope.js" */

const styles = new CSSStyleSheet();
styles.replaceSync(STYLES);

/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * @param {Mounted} figure
 * @param {HTMLElement} frame Holds the figure, and gives the dialog its colours.
 * @param {AbortSignal} signal Aborts when the figure is gone.
 */
export async function share(figure, frame, signal) {
  const page = new URL("embed.html", HOME).href;
  const [{ pack }, served] = await Promise.all([reader(), isServed(page)]);
  // A second click may have come while the first was loading.
  if (signal.aborted || frame.querySelector("dialog")) return;

  const text = (/** @type {string} */ selector) => frame.querySelector(selector)?.textContent ?? "";
  const title = text("figcaption .title") || "Simulation";
  const status = make("p", { class: "status", role: "status" });
  const say = (/** @type {string} */ words) => void (status.textContent === words || (status.textContent = words));

  // Taken now, since the page's own script may play on behind the dialog.
  const [fromStart, fromHere] = [false, true].map((withPlayhead) => pack(figure.shared(withPlayhead, false)));
  const moment = [figure.shared(true, true), frame.querySelector(".root")?.clientWidth, isDark(frame)];
  const closed = new AbortController();
  /** @returns {Promise<string>} */
  async function svg() {
    const { Picture, broken } = await explainer();
    const picture = new Picture(...moment);
    // In tenths, since a screen reader says each.
    const onProgress = (/** @type {number} */ share) => say(`Drawing it: ${10 * Math.floor(10 * share)}%. Closing this cancels.`);
    try {
      await inSlices(() => picture.advance(), { signal: AbortSignal.any([signal, closed.signal, broken]), onProgress });
      return picture.svg();
    } finally {
      picture.free();
    }
  }
  const scrubber = /** @type {HTMLInputElement | null} */ (frame.querySelector(".scrubber input"));

  const here = make("input", { type: "checkbox" });
  here.checked = scrubber?.value !== "0";
  const link = field("link", "Link", "for a browser or a terminal", 1, say);
  const script = field("script", "Embed", "two lines of HTML", 2, say);
  const iframe = field("iframe", "Iframe", "where scripts are not allowed", 1, say);
  const fill = () => {
    const fragment = here.checked ? fromHere : fromStart;
    link.box.value = `${page}#${fragment}`;
    script.box.value = scriptSnippet(page, fragment, title);
    iframe.box.value = iframeSnippet(page, fragment, title, frame.offsetHeight);
    say("");
  };
  here.addEventListener("change", fill);
  fill();

  const close = make("button", { class: "round close", "aria-label": "Close", title: "Close" });
  const dialog = make(
    "dialog",
    { "aria-labelledby": "share-title" },
    make("b", { id: "share-title", class: "title" }, "Share this run"),
    close,
    make("p", { class: "caption" }, "Your changes and clicks go with it. Nothing is uploaded."),
    make("label", { class: "here" }, here, `Open paused at ${text(".clock")}`),
    link.row,
    script.row,
    iframe.row,
    make(
      "div",
      { class: "pictures" },
      make("b", {}, "This moment"),
      saver("SVG", title, async () => new Blob([await svg()], { type: "image/svg+xml" }), say),
      saver("PNG", title, async () => toPng(await svg()), say),
    ),
    status,
  );
  if (!served) {
    const warning = `This site does not serve ${page}, so the link works only on the command line.`;
    link.row.before(make("p", { class: "problem" }, warning));
  }
  close.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => closed.abort());
  show(dialog, frame);
  link.copy.focus();
}

/**
 * @param {HTMLDialogElement} dialog
 * @param {HTMLElement} frame
 */
function show(dialog, frame) {
  const shadow = /** @type {ShadowRoot} */ (frame.getRootNode());
  shadow.adoptedStyleSheets = [...new Set([...shadow.adoptedStyleSheets, styles])];
  dialog.addEventListener("click", ({ target, clientX: x, clientY: y }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    if (target === pressed && target === dialog && (x < left || x > right || y < top || y > bottom)) dialog.close();
  });
  /** A selection that is dragged out of the dialog ends in a click too. @type {EventTarget | null} */
  let pressed = null;
  dialog.addEventListener("pointerdown", ({ target }) => (pressed = target));
  dialog.addEventListener("close", () => {
    dialog.remove();
    /** @type {HTMLElement | null} */ (frame.querySelector(".share"))?.focus();
  });
  frame.append(dialog);
  dialog.showModal();
}

/**
 * A bundler renames the scripts and leaves embed.html behind, unless the site's author copies it.
 * @param {string} page
 */
async function isServed(page) {
  if (HOME.endsWith("/queuescope-load.js")) return true;
  const html = await fetch(page).then((response) => response.text(), String);
  return html.includes("embed/embed.js");
}

/** @param {HTMLElement} frame */
function isDark(frame) {
  const { colorScheme } = getComputedStyle(frame);
  return colorScheme === "dark" || (colorScheme !== "light" && matchMedia("(prefers-color-scheme: dark)").matches);
}

/**
 * Text to copy, with its label and its button.
 * @param {string} id
 * @param {string} name
 * @param {string} hint
 * @param {number} rows
 * @param {(words: string) => void} say
 */
function field(id, name, hint, rows, say) {
  const box = make("textarea", { id: `share-${id}`, rows: String(rows), readonly: "", wrap: "off", spellcheck: "false" });
  const copy = make("button", { class: "chip", "aria-label": `Copy ${name.toLowerCase()}` }, "Copy");
  box.addEventListener("focus", () => box.setSelectionRange(0, box.value.length, "backward"));
  copy.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(box.value);
    } catch {
      // Plain http and most iframes have no clipboard API.
      box.focus();
      if (!document.execCommand("copy")) return say("The browser would not copy. The text is selected for you.");
      copy.focus();
    }
    say(`${name} copied.`);
  });
  const label = make("label", { for: box.id }, make("b", {}, name), " ", make("span", { class: "kind" }, hint));
  return { box, copy, row: make("div", { class: `field ${id}` }, label, box, copy) };
}

/**
 * A button that downloads a picture.
 * @param {string} format
 * @param {string} title
 * @param {() => Promise<Blob>} draw
 * @param {(words: string) => void} say
 */
function saver(format, title, draw, say) {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["queuescope"];
  const name = `${[...words.join("-")].slice(0, 60).join("")}.${format.toLowerCase()}`;
  const button = make("button", { class: "chip", "aria-label": `Download ${format}` }, format);
  button.addEventListener("click", async () => {
    try {
      const href = URL.createObjectURL(await draw());
      make("a", { href, download: name }).click();
      // Nothing tells when the browser has read it.
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      say(`Downloading ${name}.`);
    } catch (thrown) {
      say(`The picture could not be made: ${asError(thrown).message}`);
    }
  });
  return button;
}
