// Fetches a file, and says what went wrong when it cannot.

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
