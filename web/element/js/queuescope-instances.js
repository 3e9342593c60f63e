// Starts instances of a bundle, and notices when one breaks.
//
// A panic or a lack of memory is a trap, which leaves the instance half-way through whatever it was doing. So nothing
// more is run in it, and whoever needs the bundle starts another.

/**
 * A bundle's JavaScript, as crates/site/src/glue.rs wraps it.
 * @typedef {() => { api: object, imports: WebAssembly.Imports, start(instance: { exports: object }): void }} Glue
 */

/**
 * What the bundle exports, and `broken`, whose reason is the trap.
 * @typedef {Record<string, any> & { broken: AbortSignal }} Instance
 */

/**
 * @param {Glue} glue
 * @param {WebAssembly.Module} module
 * @returns {Promise<Instance>}
 */
export async function instantiate(glue, module) {
  const { api, imports, start } = glue();
  const life = new AbortController();
  const exports = { ...(await WebAssembly.instantiate(module, imports)).exports };
  // Frames and events come in through exports too. A refusal is a return value, so whatever is thrown is a trap.
  for (const [name, exported] of Object.entries(exports)) {
    if (typeof exported !== "function") continue;
    exports[name] = (/** @type {unknown[]} */ ...given) => {
      try {
        // What was already queued comes to nothing. Its caller looks in the list for an error.
        return life.signal.aborted ? [] : exported(...given);
      } catch (thrown) {
        life.abort(thrown);
        throw thrown;
      }
    };
  }
  start({ exports });
  return { ...api, broken: life.signal };
}

/**
 * Runs `load` once, and again only if it failed, or gave an instance that has since broken.
 * @template T
 * @param {() => Promise<T>} load
 * @returns {() => Promise<T>}
 */
export function once(load) {
  /** @type {Promise<T> | undefined} */
  let loading;
  const forget = () => (loading = undefined);
  return () =>
    (loading ??= load().then(
      (loaded) => {
        /** @type {Instance | undefined} */ (loaded)?.broken?.addEventListener("abort", forget);
        return loaded;
      },
      (error) => {
        forget();
        throw error;
      },
    ));
}
