// Times check on each figure of chapters 1 to 3 in Chromium, from starting a new worker to its answer.

import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";
import { chromium as installed } from "../browser/harness/browsers.js";
import { startHost } from "../browser/harness/server.js";

const PAGES = ["index.html", "twice.html", "fifo.html"];
const RUNS = 5;

/**
 * As much of web/playground/src/worker/messages.rs as is read here.
 * @typedef {{ Ok: { findings: unknown[] } } | { Err: { cause: string } }} Outcome
 * @typedef {"ready" | { finished?: Outcome, panicked?: string }} Response
 */

/**
 * Runs in the page.
 * @param {string} text
 * @returns {Promise<{ ms: number, findings: number }>}
 */
function timeCheck(text) {
  const start = performance.now();
  const worker = new Worker("playground/worker.js", { type: "module" });
  return new Promise((resolve, reject) => {
    worker.onerror = () => reject(new Error("the worker did not start"));
    worker.onmessage = (/** @type {MessageEvent<Response>} */ { data }) => {
      if (data === "ready") return worker.postMessage({ check: { scenario: text, outage: "1h" } });
      if (data.panicked) return reject(new Error(data.panicked));
      if (!data.finished) return;
      worker.terminate();
      if ("Err" in data.finished) reject(new Error(data.finished.Err.cause));
      else resolve({ ms: Math.round(performance.now() - start), findings: data.finished.Ok.findings.length });
    };
  });
}

const site = await startHost({ root: "dist", files: { "blank.html": "<!doctype html><title>Benchmark</title>" } });
const browser = await chromium.launch(installed.launchOptions);
try {
  const page = await browser.newPage();
  await page.goto(site.url("blank.html"));
  const html = PAGES.map((name) => readFileSync(`dist/${name}`, "utf8")).join("");
  const rows = [];
  for (const figure of new Set([...html.matchAll(/<queue-scope [^>]*figure="([\w-]+)"/g)].map(([, name]) => name))) {
    const runs = [];
    for (let run = 0; run < RUNS; run++) {
      runs.push(await page.evaluate(timeCheck, readFileSync(`dist/figures/${figure}.json`, "utf8")));
    }
    runs.sort((a, b) => a.ms - b.ms);
    rows.push({ figure, findings: runs[0].findings, "median ms": runs[RUNS >> 1].ms, "slowest ms": runs[RUNS - 1].ms });
  }
  console.log(`Check in Chromium ${browser.version()}, ${RUNS} runs each, the worker's start included:`);
  console.table(rows);
} finally {
  await browser.close();
  await site.close();
}
