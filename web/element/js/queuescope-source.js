// Which of its sources an element shows, and reading that one.

import { download } from "./queuescope-download.js";

/** @import { QueueScopeElement, Scenario } from "../../package/queuescope.js" */
/** @import { ScenarioSource } from "../types/boundary.js" */

/** @typedef {{ scenario: Scenario } | { link: string } | { src: string } | { figure: string }} Source */

/**
 * @param {QueueScopeElement} element
 * @returns {Source | undefined}
 */
export function sourceOf({ scenario, link, src, figure }) {
  if (scenario !== undefined) return { scenario };
  if (link) return { link };
  if (src) return { src };
  if (figure) return { figure };
  return undefined;
}

/**
 * @param {Source | undefined} source
 * @param {AbortSignal} signal
 * @returns {Promise<ScenarioSource>}
 */
export async function readSource(source, signal) {
  if (!source) throw new Error("<queue-scope> has nothing to show\nGive it `figure`, `src` or `link`, or a `scenario` property.");
  if ("scenario" in source) return { text: textOf(source.scenario) };
  if ("src" in source) return { file: { name: source.src, bytes: await download(source.src, signal) } };
  return source;
}

/**
 * An object is written out so that errors can give a line and a column, as they do for text.
 * @param {Scenario} scenario
 */
export function textOf(scenario) {
  const text = typeof scenario === "string" ? scenario : JSON.stringify(scenario, null, 2);
  if (text === undefined) throw new TypeError("a scenario is TOML text, JSON text or an object");
  return text;
}
