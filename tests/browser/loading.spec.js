// The essay before its figures arrive, and without them.

import { expect, test } from "./fixtures.js";
import { LATER_CHAPTERS } from "./harness/figure.js";

const tops = (page) =>
  page.evaluate(() => [...document.querySelectorAll("main > *")].map((part) => part.getBoundingClientRect().top));

const SCREENS = [
  ...[[320, 568], [390, 664], [700, 760], [1366, 700], [1920, 1000]].map((size) => ["index.html", ...size]),
  ...LATER_CHAPTERS.flatMap((chapter) => [[390, 664], [1366, 700]].map((size) => [chapter, ...size])),
];

for (const [chapter, width, height] of SCREENS) {
  test(`nothing moves in ${chapter} when the figures load at ${width} by ${height}`, async ({ page, site }) => {
    const { promise: released, resolve: release } = withResolvers();
    await page.route("**/*.wasm", async (route) => {
      await released;
      await route.continue();
    });
    await page.setViewportSize({ width, height });
    await page.goto(site.url(chapter), { waitUntil: "domcontentloaded" });
    await page.waitForFunction(() => customElements.get("queue-scope"));
    await page.locator("queue-scope img").first().evaluate((image) => image.decode());
    const before = await tops(page);

    release();
    await page.evaluate(() => Promise.all([...document.querySelectorAll("queue-scope")].map((figure) => figure.ready)));
    expect(await tops(page)).toEqual(before);

    const spare = await page.evaluate(() =>
      [...document.querySelectorAll("queue-scope")].map(
        (figure) => [figure.id, figure.offsetHeight - figure.shadowRoot.querySelector(".frame").offsetHeight],
      ),
    );
    // A title or a caption that only just fits is given another line, in case the reader has a wider font.
    expect(spare.filter(([, pixels]) => pixels > 48), "room kept and not used").toEqual([]);
  });
}

test("without its script, the essay shows each figure's last frame and says how it ends", async ({ page, site }) => {
  await page.route("**/queuescope.js", (route) => route.fulfill({ contentType: "text/javascript", body: "" }));
  await page.goto(site.url("index.html"));
  await page.locator("details").evaluateAll((asides) => asides.forEach((aside) => (aside.open = true)));
  const pictures = page.locator("queue-scope img");
  await expect(pictures).toHaveCount(await page.locator("queue-scope").count());
  await expect(page.locator("#dashboard-zero img")).toHaveAttribute("alt", /the dashboard says 0/);
  for (const picture of await pictures.all()) {
    await picture.scrollIntoViewIfNeeded();
    await expect.poll(() => picture.evaluate((image) => image.naturalWidth)).toBeGreaterThan(300);
  }
});

function withResolvers() {
  let resolve;
  return { promise: new Promise((settle) => (resolve = settle)), resolve };
}
