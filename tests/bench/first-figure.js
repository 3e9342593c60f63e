// How long a newcomer waits for the essay's first figure: an empty cache, 10 Mbit/s, and a processor slowed four times.
// `node tests/bench/first-figure.js [SITE]` measures dist/, or another built site.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { brotliCompressSync } from "node:zlib";
import playwright from "playwright-core";
import { chromium } from "../browser/harness/browsers.js";
import { startHost } from "../browser/harness/server.js";

/** @import { Browser } from "playwright-core" */

const ROUNDS = 9;
const SLOWDOWN = 4;
const NETWORK = { offline: false, latency: 40, downloadThroughput: 10e6 / 8, uploadThroughput: 10e6 / 8 };

/** The site's files as a static host sends them. The playground's are slow to compress, and not asked for. @param {string} root */
function compressed(root) {
  const names = readdirSync(root, { recursive: true, encoding: "utf8" });
  const wanted = names.filter((name) => !name.startsWith("playground") && statSync(join(root, name)).isFile());
  return Object.fromEntries(wanted.map((name) => [name.replaceAll(sep, "/"), brotliCompressSync(readFileSync(join(root, name)))]));
}

/** Runs in the page. Gives the milliseconds from the navigation to the frame after the first figure was drawn. */
async function untilDrawn() {
  await customElements.whenDefined("queue-scope");
  await /** @type {Element & { ready: Promise<void> }} */ (document.querySelector("queue-scope")).ready;
  await new Promise(requestAnimationFrame);
  return performance.now();
}

/**
 * @param {Browser} browser
 * @param {string} address
 */
async function visit(browser, address) {
  const context = await browser.newContext({ viewport: { width: 1366, height: 700 } });
  const page = await context.newPage();
  const devtools = await context.newCDPSession(page);
  await devtools.send("Network.enable");
  await devtools.send("Network.emulateNetworkConditions", NETWORK);
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: SLOWDOWN });
  await page.goto(address, { waitUntil: "commit" });
  const milliseconds = await page.evaluate(untilDrawn);
  await context.close();
  return Math.round(milliseconds);
}

const site = await startHost({ files: compressed(process.argv[2] ?? "dist"), headers: { "Content-Encoding": "br" } });
const browser = await playwright.chromium.launch(chromium.launchOptions);
try {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await visit(browser, site.url("index.html")));
  times.sort((a, b) => a - b);
  console.log(`First figure: median ${times[Math.floor(ROUNDS / 2)]} ms, from ${times[0]} to ${times.at(-1)}, in ${ROUNDS} visits`);
} finally {
  await browser.close();
  await site.close();
}
