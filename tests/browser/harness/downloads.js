import { readFileSync } from "node:fs";

/**
 * Presses a button, and gives the name and the bytes of the file that it saves.
 * @param {import("@playwright/test").Locator} button
 */
export async function savedBy(button) {
  const [file] = await Promise.all([button.page().waitForEvent("download"), button.click()]);
  return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
}
