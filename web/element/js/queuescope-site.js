// Where queuescope's own files are. No other module knows, so a figure that is saved as one file replaces only this one.

import { download } from "./queuescope-download.js";

/** @import { Site } from "../types/boundary.js" */

// Bundlers find a file to copy by exactly this form of `new URL`.
export const WASM = new URL("./queuescope-element_bg.wasm", import.meta.url);

/** @returns {Site} */
export function site() {
  const script = import.meta.url;
  return { folder: new URL(".", script).href, bundled: !script.endsWith("/queuescope-site.js") };
}

export const readWasm = () => download(WASM);
