// Fetches the wasm and other files, and says what went wrong when it cannot.
// A module of its own, so that `queuescope.js` and `queuescope.js?v=2` share one instance.

import { instantiate, runStopped } from "./queuescope-instances.js";

/** @import { Site } from "../types/boundary.js" */
/** @import { Instance } from "./queuescope-instances.js" */

// Bundlers find a file to copy by exactly this form of `new URL`.
const WASM = new URL("./queuescope-element_bg.wasm", import.meta.url);
const EMPTY_MODULE = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]);

/** @returns {Site} */
export function site() {
  const script = import.meta.url;
  return { folder: new URL(".", script).href, bundled: !script.endsWith("/queuescope-load.js") };
}

/**
 * @param {string | URL} url
 * @param {AbortSignal} [signal]
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
export async function download(url, signal) {
  // Node's fetch() reads no files, and an import of "node:fs" would trouble bundlers.
  const files = /** @type {import("../types/node.js").Globals} */ (globalThis).process?.getBuiltinModule?.("fs");
  if (files && url instanceof URL && url.protocol === "file:") return files.promises.readFile(url);

  const unreachable = () => {
    throw new Error(`${url} could not be fetched\nCheck the address, and that CORS and the page's policy allow it.`);
  };
  const response = await fetch(url, { signal }).catch(unreachable);
  if (!response.ok) throw new Error(`${url} could not be fetched: the server answered ${response.status}`);
  const bytes = new Uint8Array(await response.arrayBuffer().catch(unreachable));
  if (/^\s*</.test(new TextDecoder().decode(bytes.subarray(0, 256)))) {
    throw new Error(`${url} could not be fetched: the server answered with an HTML page\nCheck that the file is there.`);
  }
  return bytes;
}

/** @param {Error} error */
const damaged = (error) => new Error(`${WASM} is damaged, or from another release than the scripts beside it\n${error.message}`);

/** It compiles from bytes, and not from a stream, so that the MIME type does not matter. */
async function compile() {
  if (typeof WebAssembly === "undefined") throw new Error("this figure needs WebAssembly, which is off in this browser");
  return WebAssembly.compile(await download(WASM)).catch(async (error) => {
    await WebAssembly.compile(EMPTY_MODULE).catch(() => {
      throw new Error("this page's content security policy forbids WebAssembly\nAdd 'wasm-unsafe-eval' to script-src.");
    });
    throw damaged(error);
  });
}

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** Starts an instance. The wasm is fetched once, unless that fails. */
export async function newInstance() {
  compiled ??= compile().catch((error) => {
    compiled = undefined;
    throw error;
  });
  return instantiate(await compiled).catch((error) => {
    // A range error means that there is no memory for it.
    throw error instanceof RangeError ? runStopped(error) : damaged(error);
  });
}

/** @type {Promise<Instance> | undefined} */
let shared;

/** The instance that all of a page's figures share. It is replaced if it breaks. */
export function sharedInstance() {
  const forget = () => (shared = undefined);
  if (!shared) {
    shared = newInstance();
    shared.then(({ broken }) => broken.addEventListener("abort", forget), forget);
  }
  return shared;
}

/**
 * Lets the page draw and handle input. It posts a message, since timers slow to one a second in a hidden tab.
 * @returns {Promise<void>}
 */
export function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = () => resolve(port1.close())));
}
