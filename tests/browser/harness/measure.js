// Measures figures as the browser has drawn them, with its own fonts.

/**
 * Runs in the page. Scrubs a figure to each notch on each tab, and gives a line for each fault in its layout.
 * @param {Element} figure
 * @param {number[]} notches
 */
export async function layoutFaults(figure, notches) {
  /** @typedef {{ name: string, left: number, right: number, top: number, bottom: number }} Box */
  const SLACK = 0.5;
  const shadow = /** @type {ShadowRoot} */ (figure.shadowRoot);
  const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  /** @param {string} selector */
  const shown = (selector) => [...shadow.querySelectorAll(selector)].filter((one) => one.getClientRects().length > 0);
  /** @param {Element} one @returns {Box} */
  const boxOf = (one) => {
    const { left, right, top, bottom } = one.getBoundingClientRect();
    return { name: one.getAttribute("aria-label") || one.textContent || one.id, left, right, top, bottom };
  };
  /** @param {Box} inner @param {Box} outer */
  const inside = (inner, outer) =>
    Math.max(outer.left - inner.left, inner.right - outer.right, outer.top - inner.top, inner.bottom - outer.bottom) <= SLACK;
  /** @param {Box} a @param {Box} b */
  const overlap = (a, b) => Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top) > SLACK;

  /** The letters themselves: a text's own box has room above and below that its neighbours may use. @param {Element} one */
  function inkOf(one) {
    const text = /** @type {SVGTextElement} */ (one);
    const { fontWeight, fontSize, fontFamily } = getComputedStyle(text);
    ruler.font = `${fontWeight} ${fontSize} ${fontFamily}`;
    const ink = ruler.measureText(text.textContent ?? "");
    const toScreen = /** @type {DOMMatrix} */ (text.getScreenCTM());
    const [start, end] = [text.getStartPositionOfChar(0), text.getEndPositionOfChar(text.getNumberOfChars() - 1)];
    const from = new DOMPoint(start.x, start.y - ink.actualBoundingBoxAscent).matrixTransform(toScreen);
    const to = new DOMPoint(end.x, end.y + ink.actualBoundingBoxDescent).matrixTransform(toScreen);
    const size = parseFloat(fontSize) * toScreen.a;
    return { name: text.textContent ?? "", left: from.x, right: to.x, top: from.y, bottom: to.y, size };
  }

  /** @param {Box[]} boxes @param {Box} frame @param {string} frameName */
  function* crowding(boxes, frame, frameName) {
    for (const [index, box] of boxes.entries()) {
      if (!inside(box, frame)) yield `"${box.name}" sticks out of the ${frameName}`;
      for (const other of boxes.slice(index + 1)) if (overlap(box, other)) yield `"${box.name}" overlaps "${other.name}"`;
    }
  }

  const firstHeight = figure.getBoundingClientRect().height;

  function* faults() {
    const { height } = figure.getBoundingClientRect();
    if (Math.abs(height - firstHeight) > SLACK) yield `the height went from ${firstHeight} to ${height} px`;
    const [stage, whole] = [".stage > svg", "figure"].map((selector) => boxOf(shown(selector)[0]));
    // Of two labels that are fading into each other, only one is more than half there.
    const solid = shown(".stage .picture > g:not(:last-child) text").filter((one) => Number(one.getAttribute("opacity") ?? 1) > 0.55);
    const labels = solid.map(inkOf);
    if (labels.length === 0) yield "the picture has no labels";
    yield* crowding(labels, stage, "stage");
    for (const { name, size } of labels) {
      if (name.endsWith("…")) yield `"${name}" is cut short`;
      if (size < 11.95) yield `"${name}" is ${size} px high`;
    }

    const controls = shown(".transport :is(button, input, select, .clock span), .controls :is(button, input, label, .reading, .hint), .tool, .more");
    yield* crowding(controls.map(boxOf), whole, "figure");
    for (const one of [...controls, ...shown("figcaption, .narration, .panel")]) {
      if (one.scrollWidth > one.clientWidth + 1) yield `"${boxOf(one).name}" does not fit in its box`;
    }
    for (const verdict of shown(".tab .verdict")) {
      if (verdict.scrollWidth > verdict.clientWidth) yield `"${verdict.textContent}" is cut short in its tab`;
    }
    for (const box of shown(".later rect").map(boxOf)) if (!inside(box, whole)) yield "a wait's label sticks out of the figure";
    for (const box of shown("button, input, select, [role=button]").map(boxOf)) {
      if (Math.min(box.right - box.left, box.bottom - box.top) < 23.95) yield `"${box.name}" is a target under 24 px`;
    }
  }

  /** @type {Map<string, string>} */
  const found = new Map();
  const scrubber = /** @type {HTMLInputElement} */ (shadow.querySelector(".scrubber input"));
  const drawn = Reflect.get(window, "drawn");
  const tabs = /** @type {HTMLElement[]} */ (shown("[role=tab]"));
  for (const notch of notches) {
    scrubber.value = String(notch);
    scrubber.dispatchEvent(new Event("input", { bubbles: true }));
    await drawn();
    const note = () => [...faults()].forEach((fault) => found.set(fault, found.get(fault) ?? `notch ${notch}`));
    const seen = new Set(shown(".tab.shown"));
    note();
    for (const tab of tabs) {
      if (seen.has(tab)) continue;
      tab.click();
      await drawn();
      shown(".tab.shown").forEach((one) => seen.add(one));
      note();
    }
  }
  return [...found].map(([fault, where]) => `${figure.getAttribute("figure")}, at ${where}: ${fault}`);
}

/** Runs in the page. Each piece of text under 12 px, in the page or in a figure. */
export function smallPrint() {
  const roots = [document.body, ...[...document.querySelectorAll("queue-scope")].flatMap((one) => one.shadowRoot ?? [])];
  const speaks = (/** @type {Element} */ one) => [...one.childNodes].some((node) => node instanceof Text && node.data.trim());
  return roots
    .flatMap((root) => [...root.querySelectorAll("*")])
    .filter((one) => speaks(one) && one.getClientRects().length > 0 && parseFloat(getComputedStyle(one).fontSize) < 12)
    .map((one) => one.textContent);
}
