// The element's wasm and its glue call each other by long names with random digits in them, which compress badly.
// This numbers the names instead. The imports' module is named by a hash of the wasm, so that glue from another
// release is refused rather than called by the wrong numbers.

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";

const [GLUE, WASM] = ["dist/queuescope-element.js", "dist/queuescope-element_bg.wasm"];
const [IMPORTS, EXPORTS, FUNCTION] = [2, 7, 0];
const MODULE = "./queuescope-element_bg.js";

const wasm = readFileSync(WASM);
const release = createHash("sha256").update(wasm).digest("hex").slice(0, 8);
let glue = readFileSync(GLUE, "utf8");
let at = 8;

function readNumber() {
  let value = 0;
  for (let shift = 0; ; shift += 7) {
    value |= (wasm[at] & 0x7f) << shift;
    if (wasm[at++] < 0x80) return value;
  }
}

function readName() {
  const length = readNumber();
  return wasm.toString("utf8", at, (at += length));
}

/** @param {number} value @returns {number[]} */
const number = (value) => (value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...number(value >>> 7)]);

/** @param {string} text */
const name = (text) => [...number(text.length), ...Buffer.from(text)];

/** Renames a property in the glue, and gives the new name's bytes. @param {string} from @param {string} to */
function rename(from, to) {
  glue = glue.replace(new RegExp(`(?<=\\bwasm\\.)${from}\\b|(?<=^\\s*)${from}(?=: )`, "gm"), to);
  return name(to);
}

/** @param {number} index */
function importEntry(index) {
  const [module, field, kind] = [readName(), readName(), wasm[at++]];
  if (module !== MODULE || kind !== FUNCTION) throw new Error(`${WASM} has an unexpected import: ${module} ${field}`);
  return [...name(release), ...rename(field, `i${index}`), kind, ...number(readNumber())];
}

/** @param {number} index */
function exportEntry(index) {
  const [field, kind] = [readName(), wasm[at++]];
  return [...(kind === FUNCTION ? rename(field, `e${index}`) : name(field)), kind, ...number(readNumber())];
}

const sections = [wasm.subarray(0, at)];
while (at < wasm.length) {
  const [start, id, length] = [at, wasm[at++], readNumber()];
  const entry = { [IMPORTS]: importEntry, [EXPORTS]: exportEntry }[id];
  if (entry) {
    const count = readNumber();
    const body = [...number(count), ...Array.from({ length: count }, (_, index) => entry(index)).flat()];
    sections.push(Buffer.from([id, ...number(body.length), ...body]));
  } else {
    sections.push(wasm.subarray(start, (at += length)));
  }
}
writeFileSync(WASM, Buffer.concat(sections));
writeFileSync(GLUE, glue.replaceAll(MODULE, release));
