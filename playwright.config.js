import { defineConfig } from "@playwright/test";
import { chromium, firefox } from "./tests/browser/harness/browsers.js";

export default defineConfig({
  testDir: "tests/browser",
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  timeout: 60_000,
  expect: { timeout: 10_000 },
  reporter: "list",
  use: { viewport: { width: 1280, height: 900 }, screenshot: "only-on-failure" },
  projects: [
    { name: "chromium", use: chromium, outputDir: "test-results/chromium" },
    // What opens no browser runs once.
    { name: "firefox", use: firefox, outputDir: "test-results/firefox", testIgnore: "package-tools.spec.js" },
  ],
});
