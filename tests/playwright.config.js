import { availableParallelism } from "node:os";
import { defineConfig } from "@playwright/test";
import { chromium } from "./browser/harness/browsers.js";

export default defineConfig({
  testDir: "browser",
  fullyParallel: true,
  // A journey spends much of its time waiting, so it does not need two cores.
  workers: Math.min(availableParallelism(), 4),
  forbidOnly: Boolean(process.env.CI),
  timeout: 60_000,
  expect: { timeout: 10_000 },
  reporter: "list",
  use: { viewport: { width: 1280, height: 900 }, screenshot: "only-on-failure" },
  projects: [{ name: "chromium", use: chromium, outputDir: "../target/test-results/chromium" }],
});
