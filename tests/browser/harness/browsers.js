// Playwright drives the Chromium that is installed, never a download of its own. It cannot look up a host's name, so
// a test cannot come to depend on the network.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const SETTING = "QUEUESCOPE_CHROMIUM";
const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** `cargo xtask test` fills in the setting; PATH is for those who start Playwright themselves. */
function locate() {
  const directories = (process.env.PATH ?? "").split(delimiter);
  const candidates = NAMES.flatMap((name) => directories.map((directory) => join(directory, name)));
  // Throwing would also stop the tests that open no browser. Playwright prints the path that it could not start.
  return process.env[SETTING] || candidates.find(existsSync) || `(no chromium on PATH: set ${SETTING})`;
}

/** @type {Partial<import("@playwright/test").PlaywrightWorkerOptions>} */
export const chromium = {
  browserName: "chromium",
  launchOptions: {
    executablePath: locate(),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"],
  },
};
