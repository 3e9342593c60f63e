import { expect, test } from "./fixtures.js";

const EXPLAINER = /queuescope-explainer/;

/**
 * @param {import("@playwright/test").Page} page
 * @param {string} url
 */
async function firstFigure(page, url) {
  await page.goto(url);
  const figure = page.locator("queue-scope").first();
  await figure.locator(".stage").scrollIntoViewIfNeeded();
  return figure;
}

test("playing fetches no explainer, and asking about a part of the picture does", async ({ page, site }) => {
  /** @type {string[]} */
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url()));
  const figure = await firstFigure(page, site.url("index.html"));
  await figure.locator(".play").press("Enter");
  expect(fetched.filter((url) => EXPLAINER.test(url))).toEqual([]);

  await figure.locator('[data-target^="inspect:"]').first().press("Enter");
  await expect(figure.locator(".panel .details")).toBeVisible();
  expect(fetched.filter((url) => EXPLAINER.test(url))).toHaveLength(2);
});

test("an explainer that cannot be fetched is owned up to, and tried again", async ({ page, site, problems }) => {
  problems.allow(/queuescope-explainer|Failed to load resource/);
  await page.route("**/queuescope-explainer_bg.wasm", (route) => route.fulfill({ status: 503 }));
  const figure = await firstFigure(page, site.url("index.html"));
  const part = figure.locator('[data-target^="inspect:"]').first();
  await part.press("Enter");
  await expect(figure.locator(".panel")).toContainText("The explanations could not be loaded");

  await page.unrouteAll();
  await part.press("Enter");
  await expect(figure.locator(".panel .details")).toBeVisible();
});
