// The element's wasm and its glue call each other by long names with random digits in them, which compress badly.
// This numbers the names instead. The imports' module is named by a hash of the wasm, so that glue from another
// release is refused rather than called by the wrong numbers.

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { Reader, unsigned } from "./read-code.js";

const [GLUE, WASM] = ["dist/queuescope-element.js", "dist/queuescope-element_bg.wasm"];
const [IMPORTS, EXPORTS, FUNCTION] = [2, 7, 0];
const MODULE = "./queuescope-element_bg.js";

const wasm = readFileSync(WASM);
const release = createHash("sha256").update(wasm).digest("hex").slice(0, 8);
let glue = readFileSync(GLUE, "utf8");
const reader = new Reader(wasm);

function readName() {
  const length = reader.number();
  return wasm.toString("utf8", reader.at, (reader.at += length));
}

/** @param {string} text */
const name = (text) => [...unsigned(text.length), ...Buffer.from(text)];

/** Renames a property in the glue, and gives the new name's bytes. @param {string} from @param {string} to */
function rename(from, to) {
  glue = glue.replace(new RegExp(`(?<=\\bwasm\\.)${from}\\b|(?<=^\\s*)${from}(?=: )`, "gm"), to);
  return name(to);
}

/** @param {number} index */
function importEntry(index) {
  const [module, field, kind] = [readName(), readName(), reader.byte()];
  if (module !== MODULE || kind !== FUNCTION) throw new Error(`${WASM} has an unexpected import: ${module} ${field}`);
  return [...name(release), ...rename(field, `i${index}`), kind, ...unsigned(reader.number())];
}

/** @param {number} index */
function exportEntry(index) {
  const [field, kind] = [readName(), reader.byte()];
  return [...(kind === FUNCTION ? rename(field, `e${index}`) : name(field)), kind, ...unsigned(reader.number())];
}

const sections = [wasm.subarray(0, reader.at)];
while (reader.at < wasm.length) {
  const [start, id, length] = [reader.at, reader.byte(), reader.number()];
  const entry = { [IMPORTS]: importEntry, [EXPORTS]: exportEntry }[id];
  if (entry) {
    const entries = reader.list(entry);
    const body = [...unsigned(entries.length), ...entries.flat()];
    sections.push(Buffer.from([id, ...unsigned(body.length), ...body]));
  } else {
    sections.push(wasm.subarray(start, (reader.at += length)));
  }
}
writeFileSync(WASM, Buffer.concat(sections));
writeFileSync(GLUE, glue.replaceAll(MODULE, release));
