// Fetches the wasm and the scenarios, and says what went wrong when it cannot.
// A module of its own, so that `queuescope.js` and `queuescope.js?v=2` start one instance between them.

import start, { Source } from "./queuescope-element.js";
import { gather } from "./queuescope-streams.js";

export { Figure, stylesheet } from "./queuescope-element.js";


/** @typedef {string | object} Scenario TOML or JSON text, or the same tree as an object. */

/** Where this file is served from. */
export const HOME = import.meta.url;

/**
 * Runs `load` once, and again only if it failed.
 * @template T
 * @param {() => Promise<T>} load
 * @returns {() => Promise<T>}
 */
export function once(load) {
  /** @type {Promise<T> | undefined} */
  let loading;
  return () =>
    (loading ??= load().catch((error) => {
      loading = undefined;
      throw error;
    }));
}

/** The wasm throws its messages as bare strings. @param {unknown} thrown */
export const asError = (thrown) => (thrown instanceof Error ? thrown : new Error(String(thrown)));

/**
 * @param {string | URL} what
 * @returns {() => never}
 */
export const unreachable = (what) => () => {
  throw new Error(`${what} could not be fetched\nCheck the address, and that CORS and the page's policy allow it.`);
};

/**
 * @param {string | URL} url
 * @param {AbortSignal} [signal]
 * @returns {Promise<Uint8Array>}
 */
async function download(url, signal) {
  // Node's fetch() reads no files, and an import of "node:fs" would trouble bundlers.
  const files = /** @type {any} */ (globalThis).process?.getBuiltinModule?.("fs");
  if (files && url instanceof URL && url.protocol === "file:") return files.promises.readFile(url);

  const response = await fetch(url, { signal }).catch(unreachable(url));
  if (!response.ok) throw new Error(`${url} could not be fetched: the server answered ${response.status}`);
  const bytes = new Uint8Array(await response.arrayBuffer().catch(unreachable(url)));
  if (/^\s*</.test(new TextDecoder().decode(bytes.subarray(0, 256)))) {
    throw new Error(`${url} could not be fetched: the server answered with an HTML page\nCheck that the file is there.`);
  }
  return bytes;
}

/**
 * Starts a bundle from its bytes, so that the MIME type does not matter.
 * @template {{ default(options: object): Promise<unknown> }} Bundle
 * @param {Bundle | Promise<Bundle>} loading Its JavaScript.
 * @param {URL} url
 */
export async function launch(loading, url) {
  if (typeof WebAssembly === "undefined") throw new Error("this figure needs WebAssembly, which is off in this browser");
  const script = Promise.resolve(loading).catch(unreachable(url.href.replace(/_bg\.wasm$/, ".js")));
  const [bundle, file] = await Promise.all([script, download(url)]);
  const starting = gather(file).then((module_or_path) => bundle.default({ module_or_path }));
  await starting.catch(async (error) => {
    const emptyModule = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]);
    await WebAssembly.compile(emptyModule).catch(() => {
      throw new Error("this page's content security policy forbids WebAssembly\nAdd 'wasm-unsafe-eval' to script-src.");
    });
    throw new Error(`${url} is damaged, or from another release than the scripts beside it\n${error.message}`);
  });
  return bundle;
}

// Bundlers find a file to copy by exactly this form of `new URL`.
export const engine = once(() => launch({ default: start }, new URL("./queuescope-element_bg.wasm", import.meta.url)));

export const reader = once(() =>
  launch(import("./queuescope-reader.js"), new URL("./queuescope-reader_bg.wasm", import.meta.url)),
);

export const explainer = once(() =>
  launch(import("./queuescope-explainer.js"), new URL("./queuescope-explainer_bg.wasm", import.meta.url)),
);

/**
 * @param {string} name What errors call it.
 * @param {Scenario} scenario
 */
export async function read(name, scenario) {
  const text = typeof scenario === "string" ? scenario : JSON.stringify(scenario, null, 2);
  if (text === undefined) throw new TypeError("a scenario is TOML text, JSON text or an object");
  return Source.from_json(name, text) ?? Source.from_reader((await reader()).read(name, text));
}

/**
 * @param {string} name
 * @param {AbortSignal} signal
 */
async function builtIn(name, signal) {
  Source.check_name(name);
  return Source.decode(name, await download(new URL(`./figures/${name}.json`, import.meta.url), signal));
}

/**
 * What an element is to show: its `scenario` property, or else the first of `link`, `src` and `figure`.
 * @param {Element} element
 * @param {Scenario | undefined} scenario
 * @param {AbortSignal} signal
 */
export async function sourceOf(element, scenario, signal) {
  const [link, src, figure] = ["link", "src", "figure"].map((name) => element.getAttribute(name));
  if (scenario !== undefined) return read("scenario", scenario);
  if (link !== null) {
    const shared = (await reader()).unpack(link);
    const named = JSON.parse(shared).figure;
    return Source.from_link(shared, named === undefined ? "" : await builtIn(named, signal));
  }
  if (src !== null) return read(src, Source.decode(src, await download(src, signal)));
  if (figure !== null) return Source.built_in(figure, await builtIn(figure, signal));
  throw new Error("<queue-scope> has nothing to show\nGive it `figure`, `src` or `link`, or a `scenario` property.");
}
