// Takes the place of ../js/queuescope-site.js in a figure that is saved as one file, where the wasm is in the page.

/** @import { Site } from "../types/boundary.js" */

export const WASM = "the WebAssembly in this file";

/**
 * Links that are made in the file lead to the site that it was saved from.
 * @returns {Site}
 */
export const site = () => ({ folder: document.documentElement.dataset.site ?? "", bundled: false });

export async function readWasm() {
  try {
    const binary = atob(document.getElementById("queuescope-wasm")?.textContent ?? "");
    const compressed = Uint8Array.from(binary, (byte) => byte.charCodeAt(0));
    const stream = new Response(compressed).body?.pipeThrough(new DecompressionStream("deflate"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
  } catch (cause) {
    throw new Error(`${WASM} is damaged\nAsk its sender for the file again.`, { cause });
  }
}
