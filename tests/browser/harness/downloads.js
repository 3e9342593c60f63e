// What a page saves, in either browser.

import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { FIREFOX_DOWNLOADS } from "./browsers.js";

/**
 * Presses a button, and gives the name and the bytes of the file that it saves.
 * @param {import("@playwright/test").Locator} button
 */
export async function savedBy(button) {
  if (test.info().project.name !== "firefox") {
    const [file] = await Promise.all([button.page().waitForEvent("download"), button.click()]);
    return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
  }
  // One worker's journeys share the folder, and Firefox would number a name that is taken.
  rmSync(FIREFOX_DOWNLOADS, { recursive: true, force: true });
  mkdirSync(FIREFOX_DOWNLOADS, { recursive: true });
  await button.click();
  const isWhole = (/** @type {string} */ name) =>
    !name.endsWith(".part") && Boolean(statSync(join(FIREFOX_DOWNLOADS, name), { throwIfNoEntry: false })?.size);
  await expect.poll(() => readdirSync(FIREFOX_DOWNLOADS).filter(isWhole)).toHaveLength(1);
  const [name] = readdirSync(FIREFOX_DOWNLOADS).filter(isWhole);
  return { name, bytes: readFileSync(join(FIREFOX_DOWNLOADS, name)) };
}
