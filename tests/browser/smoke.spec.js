import { expect, test } from "./fixtures.js";

test("the essay loads its wasm and draws a figure", async ({ page, site }) => {
  await page.goto(site.url());

  const figure = page.locator("queue-scope").first();
  await figure.scrollIntoViewIfNeeded();
  await expect(figure.getByRole("button").first()).toBeVisible();
  expect(site.requests).toContain("/queuescope/queuescope-element_bg.wasm");
});

test("the built page has no inline code and nothing left over from Trunk", async ({ page, site }) => {
  await page.goto(site.url());

  const inlineTypes = await page.locator("script:not([src])").evaluateAll((all) => all.map((script) => script.type));
  expect(inlineTypes.filter((type) => /^$|module|javascript|importmap/.test(type))).toEqual([]);
  await expect(page.locator("[data-trunk]")).toHaveCount(0);
});
