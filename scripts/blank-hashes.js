// wasm-bindgen ends each import's name with 16 random digits, in the wasm and in its glue, and those do not compress.
// This writes a counter in their place. Names keep their length, so nothing else in the wasm has to move.

import { readFileSync, writeFileSync } from "node:fs";

const HASHED = /^(__wbg_\w+_)[0-9a-f]{16}$/;
const [glue, wasm] = ["dist/queuescope-element.js", "dist/queuescope-element_bg.wasm"];

/** @type {Map<string, string>} */
const renamed = new Map();
for (const { name } of WebAssembly.Module.imports(new WebAssembly.Module(readFileSync(wasm)))) {
  const stem = name.match(HASHED)?.[1];
  if (!stem) continue;
  const namesakes = [...renamed.values()].filter((other) => other.slice(0, -16) === stem).length;
  renamed.set(name, stem + String(namesakes).padStart(16, "0"));
}

for (const file of [glue, wasm]) {
  const bytes = readFileSync(file, "latin1");
  writeFileSync(file, bytes.replace(/__wbg_\w+?_[0-9a-f]{16}/g, (name) => renamed.get(name) ?? name), "latin1");
}
