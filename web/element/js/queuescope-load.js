// Fetches the wasm and the scenarios, and says what went wrong when it cannot.
// A module of its own, so that `queuescope.js` and `queuescope.js?v=2` start one instance between them.

import elementGlue from "./queuescope-element.js";
import { instantiate, once } from "./queuescope-instances.js";
import { inSlices } from "./queuescope-slices.js";

export { once };
export { banner, inSlices, withProgress } from "./queuescope-slices.js";

/** @import { Glue, Instance } from "./queuescope-instances.js" */

/** @typedef {string | object} Scenario TOML or JSON text, or the same tree as an object. */

/** Where this file is served from. */
export const HOME = import.meta.url;

/** @param {unknown} trap */
export const stopped = (trap) =>
  new Error(`this run stopped: it ran out of memory, or met a bug in queuescope\nTry fewer messages. (${trap})`, { cause: trap });

/** The wasm throws its messages as bare strings. @param {unknown} thrown */
export function asError(thrown) {
  if (!(thrown instanceof Error)) return new Error(String(thrown));
  return thrown.name === "RuntimeError" ? stopped(thrown) : thrown;
}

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
 * Compiles a bundle from its bytes, so that the MIME type does not matter.
 * @param {{ default: Glue } | Promise<{ default: Glue }>} loading Its JavaScript.
 * @param {URL} url
 * @returns {Promise<() => Promise<Instance>>} Starts an instance.
 */
async function compile(loading, url) {
  if (typeof WebAssembly === "undefined") throw new Error("this figure needs WebAssembly, which is off in this browser");
  const script = Promise.resolve(loading).catch(unreachable(url.href.replace(/_bg\.wasm$/, ".js")));
  const [{ default: glue }, file] = await Promise.all([script, download(url)]);
  const explain = async (/** @type {Error} */ error) => {
    const emptyModule = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]);
    await WebAssembly.compile(emptyModule).catch(() => {
      throw new Error("this page's content security policy forbids WebAssembly\nAdd 'wasm-unsafe-eval' to script-src.");
    });
    throw new Error(`${url} is damaged, or from another release than the scripts beside it\n${error.message}`);
  };
  const module = await WebAssembly.compile(file).catch(explain);
  return () => instantiate(glue, module).catch((error) => (error instanceof RangeError ? Promise.reject(stopped(error)) : explain(error)));
}

/**
 * Fetches a bundle and starts one instance of it.
 * @param {Parameters<typeof compile>} bundle
 */
export const launch = async (...bundle) => (await compile(...bundle))();

/**
 * The one instance that a page shares, which is fetched when it is first needed and replaced if it breaks.
 * @param {() => ReturnType<typeof compile>} fetchBundle
 */
function shared(fetchBundle) {
  const fetched = once(fetchBundle);
  return once(async () => (await fetched())());
}

// Bundlers find a file to copy by exactly this form of `new URL`.
export const engine = shared(() => compile({ default: elementGlue }, new URL("./queuescope-element_bg.wasm", import.meta.url)));

export const reader = shared(() =>
  compile(import("./queuescope-reader.js"), new URL("./queuescope-reader_bg.wasm", import.meta.url)),
);

export const explainer = shared(() =>
  compile(import("./queuescope-explainer.js"), new URL("./queuescope-explainer_bg.wasm", import.meta.url)),
);

const runners = once(() =>
  compile(import("./queuescope-runner.js"), new URL("./queuescope-runner_bg.wasm", import.meta.url)),
);

/**
 * Runs a scenario to its end, in an instance of its own, so that its memory goes when it is over.
 * @param {Scenario} scenario
 * @param {Parameters<typeof inSlices>[1]} [options]
 * @returns {Promise<object>} The report.
 */
export async function simulate(scenario, options = {}) {
  try {
    const { Runner } = await (await runners())();
    const runner = await read(() => Runner, "scenario", scenario);
    await inSlices(() => runner.advance(), options);
    return JSON.parse(runner.report());
  } catch (thrown) {
    throw options.signal?.aborted ? options.signal.reason : asError(thrown);
  }
}

/**
 * @param {() => any} maker Gives the class to read into, just before each use of it.
 * @param {string} name What errors call it.
 * @param {Scenario} scenario
 */
async function read(maker, name, scenario) {
  const text = typeof scenario === "string" ? scenario : JSON.stringify(scenario, null, 2);
  if (text === undefined) throw new TypeError("a scenario is TOML text, JSON text or an object");
  const made = maker().from_json(name, text);
  if (made) return made;
  const answer = (await reader()).read(name, text);
  return maker().from_reader(answer);
}

/**
 * What an element is to show: its `scenario` property, or else the first of `link`, `src` and `figure`.
 * @param {() => any} maker Gives the element bundle's `Source`, just before each use of it.
 * @param {Element} element
 * @param {Scenario | undefined} scenario
 * @param {AbortSignal} signal
 */
export async function sourceOf(maker, element, scenario, signal) {
  /** @param {string} name @param {string | URL} url @returns {Promise<string>} */
  const text = (name, url) => download(url, signal).then((bytes) => maker().decode(name, bytes));
  const builtIn = (/** @type {string} */ name) => {
    maker().check_name(name);
    return text(name, new URL(`./figures/${name}.json`, import.meta.url));
  };
  const [link, src, figure] = ["link", "src", "figure"].map((name) => element.getAttribute(name));
  if (scenario !== undefined) return read(maker, "scenario", scenario);
  if (link !== null) {
    const run = (await reader()).unpack(link);
    const named = JSON.parse(run).figure;
    const json = named === undefined ? "" : await builtIn(named);
    return maker().from_link(run, json);
  }
  if (src !== null) return read(maker, src, await text(src, src));
  if (figure !== null) return builtIn(figure).then((json) => maker().built_in(figure, json));
  throw new Error("<queue-scope> has nothing to show\nGive it `figure`, `src` or `link`, or a `scenario` property.");
}
