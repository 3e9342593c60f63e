// A static web host on a free loopback port. Each one is an origin of its own.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css; charset=utf-8",
  ".gif": "image/gif",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".toml": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
};

/**
 * @typedef {object} HostOptions
 * @property {string} [root] A directory to serve.
 * @property {Record<string, string | Uint8Array | null>} [files] Contents by name, ahead of `root`. `null` hides a file.
 * @property {string} [base] The path that everything is under, such as "/blog/".
 * @property {Record<string, string>} [headers] Sent with every response.
 * @property {Record<string, string>} [types] MIME types by extension, such as `{ ".wasm": "text/plain" }`.
 */

/**
 * @typedef {object} Host
 * @property {string} origin
 * @property {(path?: string) => string} url The full address of a path under the base.
 * @property {string[]} requests Each path asked for so far.
 * @property {() => Promise<void>} close
 */

/**
 * @param {HostOptions} options
 * @returns {Promise<Host>}
 */
export async function startHost({ root, files = {}, base = "/", headers = {}, types = {} }) {
  if (!base.startsWith("/") || !base.endsWith("/")) throw new Error(`base must start and end with "/": ${base}`);
  /** @type {string[]} */
  const requests = [];

  /** @param {string} name */
  async function contents(name) {
    if (Object.hasOwn(files, name)) return files[name];
    return root === undefined ? null : readFile(join(root, name)).catch(() => null);
  }

  const server = createServer(async (request, response) => {
    const [path] = (request.url ?? "/").split("?");
    requests.push(path);
    const name = fileName(path, base);
    const body = name === null ? null : await contents(name);
    if (name === null || body === null) {
      // Browsers ask for an icon unbidden, and log an error if there is none.
      response.writeHead(path === "/favicon.ico" ? 204 : 404, headers).end();
      return;
    }
    const type = types[extname(name)] ?? TYPES[extname(name)] ?? "application/octet-stream";
    response.writeHead(200, { "Content-Type": type, ...headers }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const origin = `http://127.0.0.1:${port}`;
  return {
    origin,
    requests,
    url: (path = "") => origin + base + path,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

/**
 * The file that a path names, or null if it is malformed or outside the base.
 * @param {string} path
 * @param {string} base
 */
function fileName(path, base) {
  if (!path.startsWith(base)) return null;
  try {
    const name = decodeURIComponent(path.slice(base.length)) + (path.endsWith("/") ? "index.html" : "");
    return name.split(/[/\\]/).includes("..") ? null : name;
  } catch {
    return null;
  }
}
