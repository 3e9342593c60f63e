// Where queuescope's own files are. No other module knows, so a figure that is saved as one file replaces only this one.

import { download } from "./queuescope-download.js";

/** @import { Site } from "../types/boundary.js" */

/**
 * Vite's dev server runs a copy of the scripts from its cache, and serves the other files where npm put them.
 * @param {string} address
 */
const outsideViteCache = (address) => address.replace(/\/\.vite\/deps\/(?=[^/]*$)/, "/queuescope/dist/");

// Bundlers find a file to copy by exactly this form of `new URL`.
export const WASM = new URL(outsideViteCache(new URL("./queuescope-element_bg.wasm", import.meta.url).href));

/** @returns {Site} */
export function site() {
  const script = import.meta.url;
  return { folder: outsideViteCache(new URL(".", script).href), bundled: !script.endsWith("/queuescope-site.js") };
}

export const readWasm = () => download(WASM);
