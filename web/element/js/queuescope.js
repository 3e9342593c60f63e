// The public module: it defines <queue-scope> where there is a page, and exports simulate().
// The modules beside it do only what has to work before the wasm is there, or after it has trapped. The rest is in ../src.

import { QueueScope } from "./queuescope-custom-element.js";
import { newInstance, nextTask } from "./queuescope-load.js";
import { textOf } from "./queuescope-source.js";

/** @import { Report, Scenario, SimulateOptions } from "../../package/queuescope.js" */

/**
 * Runs a scenario to its end, in an instance of its own, so that its memory is freed when it is over.
 * @param {Scenario} scenario
 * @param {SimulateOptions} [options]
 * @returns {Promise<Report>}
 */
export async function simulate(scenario, { signal, onProgress } = {}) {
  const { bundle } = await newInstance().finally(() => signal?.throwIfAborted());
  const simulation = new bundle.Simulation(textOf(scenario));
  for (let share = simulation.runSlice(); share !== undefined; share = simulation.runSlice()) {
    onProgress?.(share);
    await nextTask();
    signal?.throwIfAborted();
  }
  return simulation.report();
}

if (typeof customElements !== "undefined" && !customElements.get("queue-scope")) {
  customElements.define("queue-scope", QueueScope);
}
