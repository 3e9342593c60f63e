// The element in someone else's post, under the strict policy, while its wasm is on the way and when it fails.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DIST, expect } from "./fixtures.js";
import { SHOP_TOML, strictPolicy, test } from "./harness/embedding.js";

/** Keeps the wasm back, and gives the function that lets it through and waits for the figures. */
async function holdWasm(page) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/*.wasm", (route) => released.then(() => route.continue()));
  return () => {
    release();
    return page.evaluate(() => Promise.all([...document.querySelectorAll("queue-scope")].map((figure) => figure.ready)));
  };
}

const heights = (page) => page.locator("queue-scope").evaluateAll((figures) => figures.map((figure) => figure.offsetHeight));
const signs = (page) => page.getByRole("progressbar", { name: "Loading the figure" });
const expectWithin = (pixels, actual, expected) => expect(Math.abs(actual - expected), `${actual} for ${expected}`).toBeLessThanOrEqual(pixels);

const BUILT_IN = ['"three-ways"', '"fan-out" heading="no"', '"dashboard-zero" controls="false"', '"two-consumers"', '"retention"']
  .map((rest) => `<queue-scope autoplay="false" figure=${rest}><a href="/">A link for feeds</a></queue-scope>`)
  .join("");

for (const [width, height] of [[390, 664], [760, 900], [1366, 700]]) {
  test(`the heading that a link points to stays put when built-in figures load, at ${width} by ${height}`, async ({ page, blog }) => {
    const load = await holdWasm(page);
    const post = await blog(`${BUILT_IN}<h2 id="end">The end</h2>`);
    // The room must follow a window that changes meanwhile.
    await page.setViewportSize({ width, height });
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(resolve)))));
    await page.goto(post.url("#end"));
    await expect(signs(page)).toHaveCount(5);
    const [kept, { y }] = [await heights(page), await page.locator("#end").boundingBox()];

    await load();

    // A title or a caption that only just fits is given another line, in case the reader has a wider font.
    for (const [index, taken] of (await heights(page)).entries()) expectWithin(26, kept[index], taken);
    expectWithin(26, (await page.locator("#end").boundingBox()).y, y);
    await expect(page.locator("#end")).toBeInViewport();
    await expect(signs(page)).toHaveCount(0);
  });
}

test("a file gets the room of a typical figure, or the `min-height` that the page gives it", async ({ page, site, blog }) => {
  const load = await holdWasm(page);
  const policy = `${strictPolicy(site.origin)} 'self'; style-src 'self'`;
  const files = { "shop.json": readFileSync(join(DIST, "figures/fan-out.json")), "post.css": "#sized { min-height: 640px }" };
  await blog(
    `<link rel="stylesheet" href="post.css"><queue-scope src="shop.json"></queue-scope><queue-scope id="sized" src="shop.json"></queue-scope>`,
    { policy, files },
  );
  await expect(signs(page)).toHaveCount(2);
  const [guessed, given] = await heights(page);

  await load();

  const [taken, takenOfGiven] = await heights(page);
  expectWithin(taken / 3, guessed, taken);
  expect([given, takenOfGiven]).toEqual([640, 640]);
});

test("it keeps its height from one figure to the next", async ({ page, blog }) => {
  await blog(`<queue-scope figure="three-ways"></queue-scope>`);

  const [before, between] = await page.locator("queue-scope").evaluate(async (element, scenario) => {
    await element.ready;
    const before = element.offsetHeight;
    Object.assign(element, { at: "end", scenario });
    return [before, element.offsetHeight];
  }, SHOP_TOML);

  expectWithin(1, between, before);
});

test("the sign of loading stands still under reduced motion", async ({ page, blog }) => {
  await holdWasm(page);
  await blog(`<queue-scope figure="checkout"></queue-scope>`);
  const moving = () => signs(page).evaluate((sign) => [...sign.children].flatMap((dot) => dot.getAnimations()).length);
  expect(await moving()).toBeGreaterThan(0);

  await page.emulateMedia({ reducedMotion: "reduce" });

  await expect.poll(moving).toBe(0);
  await expect(signs(page)).toHaveText("Loading the figure");
  await expect(signs(page)).toHaveCSS("opacity", "1");
});

test("an error is dark under a dark theme, on a dark system, and on a dark page", async ({ page, blog }) => {
  await blog(`<queue-scope figure="nothing" theme="dark"></queue-scope>`, { policy: false });
  const error = page.getByRole("alert");
  await expect(error).toHaveCSS("background-color", "rgb(39, 26, 29)");
  await expect(error).toHaveCSS("color", "rgb(236, 238, 243)");

  await page.locator("queue-scope").evaluate((element) => (element.theme = null));
  await page.addStyleTag({ content: "body { background: black; color: rgb(221, 221, 221) }" });
  await expect(error).toHaveCSS("background-color", /, 0\.0\d+\)$/);
  await expect(error).toHaveCSS("color", "rgb(221, 221, 221)");

  await page.emulateMedia({ colorScheme: "dark" });
  await expect(error).toHaveCSS("background-color", "rgb(39, 26, 29)");
});
