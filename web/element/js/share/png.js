// Paints an exported SVG on a canvas, shape by shape. Drawing it as an image would need `img-src` in the page's policy.

const ZOOM = 2;
/** Safari's limit on a canvas is the lowest, at 4096 by 4096. */
const MOST_PIXELS = 16_000_000;
const LONGEST_SIDE = 16_000;

/** @typedef {CanvasRenderingContext2D} Pen */

/**
 * @param {string} text
 * @returns {Promise<Blob>}
 */
export function toPng(text) {
  const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  const [left, top, width, height] = numbers(svg.getAttribute("viewBox"));
  const zoom = Math.min(ZOOM, Math.sqrt(MOST_PIXELS / (width * height)), LONGEST_SIDE / Math.max(width, height));
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [Math.round(width * zoom), Math.round(height * zoom)];
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.scale(zoom, zoom);
  pen.translate(-left, -top);
  pen.lineCap = pen.lineJoin = "round";
  // A canvas would take the page's.
  pen.direction = "ltr";
  for (const child of svg.children) paint(pen, child);
  return new Promise((resolve, reject) => {
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("it is too large for this browser"))));
  });
}

/** @param {string | null} list */
const numbers = (list) => (list?.match(/[^\s,]+/g) ?? []).map(Number);

/**
 * @param {Element} element
 * @param {string} name
 */
const inherited = (element, name) => element.closest(`[${name}]`)?.getAttribute(name) ?? null;

/**
 * @param {Element} element
 * @param {string} name
 */
const length = (element, name) => Number(element.getAttribute(name));

/**
 * @param {Pen} pen
 * @param {Element} element
 */
function paint(pen, element) {
  pen.save();
  for (const [, verb, list] of (element.getAttribute("transform") ?? "").matchAll(/(\w+)\(([^)]*)\)/g)) {
    transform(pen, verb, numbers(list));
  }
  pen.globalAlpha *= Number(element.getAttribute("opacity") ?? 1);
  if (element.localName === "g") for (const child of element.children) paint(pen, child);
  else if (element.localName === "text") write(pen, element);
  else if (element.localName !== "title") draw(pen, element);
  pen.restore();
}

/**
 * @param {Pen} pen
 * @param {string} verb
 * @param {number[]} values
 */
function transform(pen, verb, [first, ...rest]) {
  if (verb === "translate") return pen.translate(first, rest[0] ?? 0);
  if (verb === "scale") return pen.scale(first, rest[0] ?? first);
  if (verb !== "rotate") throw new Error(`${verb}() cannot be painted`);
  const [x = 0, y = 0] = rest;
  pen.translate(x, y);
  pen.rotate((first * Math.PI) / 180);
  pen.translate(-x, -y);
}

/** @param {Element} shape */
function outline(shape) {
  const path = new Path2D(shape.getAttribute("d") ?? undefined);
  const of = (/** @type {string} */ name) => length(shape, name);
  if (shape.localName === "rect") path.roundRect(of("x"), of("y"), of("width"), of("height"), of("rx"));
  else if (shape.localName === "circle") path.arc(of("cx"), of("cy"), of("r"), 0, 2 * Math.PI);
  else if (shape.localName !== "path") throw new Error(`<${shape.localName}> cannot be painted`);
  return path;
}

/**
 * @param {Pen} pen
 * @param {Element} shape
 */
function draw(pen, shape) {
  const path = outline(shape);
  const [fill, stroke] = ["fill", "stroke"].map((name) => inherited(shape, name) ?? "none");
  if (fill !== "none") {
    pen.fillStyle = fill;
    pen.fill(path);
  }
  if (stroke !== "none") {
    pen.strokeStyle = stroke;
    pen.lineWidth = length(shape, "stroke-width") || 1;
    pen.setLineDash(numbers(shape.getAttribute("stroke-dasharray")));
    pen.stroke(path);
  }
}

/**
 * A line of text: one run, or a row of `<tspan>`s from its left.
 * @param {Pen} pen
 * @param {Element} line
 */
function write(pen, line) {
  let x = length(line, "x");
  for (const run of line.children.length ? line.children : [line]) {
    const [weight, size, family] = ["font-weight", "font-size", "font-family"].map((name) => inherited(run, name));
    const words = run.textContent ?? "";
    pen.font = `${weight ?? 400} ${size}px ${family}`;
    pen.fillStyle = inherited(run, "fill") ?? "";
    pen.textAlign = /** @type {CanvasTextAlign} */ (inherited(run, "text-anchor")?.replace("middle", "center") ?? "start");
    const { width } = pen.measureText(words);
    const stretch = length(run, "textLength") / width || 1;
    pen.save();
    pen.translate(x, length(line, "y"));
    pen.scale(stretch, 1);
    pen.fillText(words, 0, 0);
    pen.restore();
    x += width;
  }
}
