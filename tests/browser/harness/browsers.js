// Playwright drives the browsers that are installed, never downloads of its own. Neither can look up a host's name,
// so a test cannot come to depend on the network.

import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

/** @typedef {Partial<import("@playwright/test").PlaywrightWorkerOptions>} Browser */

/**
 * `cargo xtask test` fills in the setting; PATH is for those who start Playwright themselves.
 * @param {string} setting
 * @param {string[]} names
 */
function locate(setting, names) {
  const directories = (process.env.PATH ?? "").split(delimiter);
  const candidates = names.flatMap((name) => directories.map((directory) => join(directory, name)));
  // Throwing would stop the other browser's tests too. Playwright prints the path that it could not start.
  return process.env[setting] || candidates.find(existsSync) || `(no ${names[0]} on PATH: set ${setting})`;
}

/** @type {Browser} */
export const chromium = {
  browserName: "chromium",
  launchOptions: {
    executablePath: locate("QUEUESCOPE_CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"],
  },
};

/** Playwright does not hear of a download that a script starts in Firefox, so a journey has to look here for it. */
export const FIREFOX_DOWNLOADS = resolve("target/test-results/firefox", `downloads-${process.pid}`);

/** @type {Browser} */
export const firefox = {
  browserName: "firefox",
  // This channel speaks WebDriver BiDi, so it needs no patched Firefox.
  channel: "moz-firefox",
  launchOptions: {
    executablePath: locate("QUEUESCOPE_FIREFOX", ["firefox", "firefox-esr"]),
    downloadsPath: FIREFOX_DOWNLOADS,
    // Looking for an icon unbidden would be an error on each page with a strict content security policy.
    firefoxUserPrefs: { "browser.chrome.guess_favicon": false, "network.dns.disabled": true },
  },
};
