// Runs the two scenarios that Compare sets side by side. `src/browser.rs` calls this.

import { simulate } from "../queuescope-load.js";

/**
 * @param {string[]} runs
 * @param {(news: number | string | Error) => void} tell Hears nothing once the work is cancelled.
 * @returns {() => void} Cancels.
 */
export function simulateAll(runs, tell) {
  const cancel = new AbortController();
  const { signal } = cancel;
  async function runEach() {
    const reports = [];
    for (const [done, run] of runs.entries()) {
      reports.push(await simulate(run, { signal, onProgress: (share) => tell((done + share) / runs.length) }));
    }
    return JSON.stringify(reports);
  }
  const end = (/** @type {string | Error} */ outcome) => signal.aborted || tell(outcome);
  runEach().then(end, end);
  return () => cancel.abort();
}
