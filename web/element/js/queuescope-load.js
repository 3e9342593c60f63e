// Compiles the wasm and hands out its instances, and says what went wrong when it cannot.
// A module of its own, so that `queuescope.js` and `queuescope.js?v=2` share one instance.

import { instantiate, runStopped } from "./queuescope-instances.js";
import { readWasm, WASM } from "./queuescope-site.js";

/** @import { Instance } from "./queuescope-instances.js" */

const EMPTY_MODULE = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]);

/** @param {Error} error */
const damaged = (error) => new Error(`${WASM} is damaged, or from another release than the scripts beside it\n${error.message}`);

/** It compiles from bytes, and not from a stream, so that the MIME type does not matter. */
async function compile() {
  if (typeof WebAssembly === "undefined") throw new Error("this figure needs WebAssembly, which is off in this browser");
  return WebAssembly.compile(await readWasm()).catch(async (error) => {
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
