// Times check on each figure of chapters 1 to 3 in Chromium, from starting a new worker to its answer.

import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";
import { chromium as installed } from "../browser/harness/browsers.js";
import { startHost } from "../browser/harness/server.js";

const PAGES = ["index.html", "twice.html", "fifo.html"];
const RUNS = 5;

/**
 * Runs in the page.
 * @param {string} text
 * @returns {Promise<{ ms: number, findings: number }>}
 */
function timeCheck(text) {
  const start = performance.now();
  const worker = new Worker("playground/search-worker.js", { type: "module" });
  worker.postMessage(JSON.stringify({ text, outage: "1h" }));
  return new Promise((resolve, reject) => {
    worker.onerror = () => reject(new Error("the worker did not start"));
    worker.onmessage = ({ data }) => {
      const { result, error } = JSON.parse(data);
      if (error) reject(new Error(error));
      if (!result) return;
      worker.terminate();
      resolve({ ms: Math.round(performance.now() - start), findings: result.findings.length });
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
