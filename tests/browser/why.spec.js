import { DIST } from "./fixtures.js";
import { END, expect, test } from "./harness/figure.js";

/** @import { Locator } from "@playwright/test" */

test("by mouse: crash a worker, rewind, ask why an order doubled, apply a fix, and see the number come right", async ({ page, essay }) => {
  const figure = await essay.openAt("one-process");
  const order = figure.cell("search", "o1");
  await figure.button("never").click();
  await figure.speed.selectOption("8×");

  await test.step("crash the worker while Counter holds o1", async () => {
    const { x, y, height } = await figure.scrubber.boundingBox();
    await page.mouse.move(x + 40, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x, y + height / 2);
    for (let along = 0; (await figure.seconds()) < 2.2; along += 10) await page.mouse.move(x + along, y + height / 2);
    await page.mouse.up();
    await figure.button("Crash Counter worker 1").click();
    await expect(figure.scrubber).toHaveValue(String(END), { timeout: 40_000 });
    await expect(figure.number("Search")).toHaveText("4 orders findable");
  });

  await test.step("rewind to the moment it doubled", async () => {
    while (await figure.isDoubled("search", "o1")) await figure.button("Step back").click();
    await expect(figure.number("Search")).toHaveText("3 orders findable");
    await figure.button("Step forward").click();
    await expect(order).toHaveAccessibleName(/handled 2 times/);
  });

  await test.step("ask why", async () => {
    await order.click();
    await expect(figure.panel).toHaveAccessibleName(/Search.*o1/);
    await expect(figure.panel.locator(".deciding")).toHaveText(/crash/);
    await expect(figure.panel).toBeInViewport();
  });

  await figure.button(/^Try: .*idempotent/i).click();
  await expect(figure.number("Search")).toHaveText("3 orders findable");
  await expect(figure.number("Counter")).toHaveText("3 orders today");
  await expect(order).toHaveAccessibleName(/handled once/);
  await expect(figure.label("4")).toHaveCount(0);
});

const PHONE = { width: 390, height: 664 };
const LAPTOP = { width: 1366, height: 700 };

/** Its story is in view and has focus, and a line ties it to the cell. @param {Locator} element @param {Locator} cell */
async function expectStoryAt(element, cell) {
  const panel = element.locator(".panel");
  await expect(panel).toBeFocused();
  await expect(panel).toHaveCSS("outline-style", "solid");
  for (const part of [cell, panel.locator(".timeline"), panel.locator(".reason")]) {
    await expect(part).toBeInViewport({ ratio: 0.99 });
  }
  const [ring, target] = [await panel.locator(".tie rect").boundingBox(), await cell.boundingBox()];
  if (!ring || !target) throw new Error("the story is not tied to its cell");
  expect(Math.hypot(ring.x - target.x, ring.y - target.y)).toBeLessThan(3);
}

for (const [name, size] of Object.entries({ laptop: LAPTOP, phone: PHONE })) {
  test(`on a ${name} a story opens at its cell, and Escape gives focus back`, async ({ page, essay }) => {
    await page.setViewportSize(size);
    const figure = await essay.openAt("slow-worker");
    await figure.scrub(END);
    const cell = figure.cell("receipts", "o1");
    await cell.click();
    await expectStoryAt(figure.element, cell);

    const edges = await figure.button(/^Try: /).evaluateAll((cards) => cards.map((card) => card.getBoundingClientRect().left));
    expect(new Set(edges).size).toBe(size === PHONE ? 1 : 3);
    const scale = await figure.panel.locator(".timeline").evaluate((/** @type {SVGSVGElement} */ svg) => svg.getScreenCTM()?.a);
    expect(scale).toBeCloseTo(1, 2);

    await page.keyboard.press("Escape");
    await expect(figure.panel).toHaveCount(0);
    await expect(cell).toBeFocused();
  });
}

test("in an iframe at the foot of the window, the page scrolls to the story", async ({ page, essay }) => {
  await page.setViewportSize(LAPTOP);
  const frame = `<iframe title="Figure" src="embed.html#figure=slow-worker&autoplay=false" width="680" height="560"></iframe>`;
  const blog = await essay.host({ root: DIST, files: { "index.html": `<!doctype html><svg height="400"></svg><br>${frame}` } });
  await page.goto(blog.url());
  const element = page.frameLocator("iframe").locator("queue-scope");
  await element.getByRole("slider", { name: "Time", exact: true }).fill(String(END));
  await page.evaluate(() => scrollTo(0, 0));
  const cell = element.locator(`[data-target="cell:receipts:o1"]`);
  await cell.click();
  await expectStoryAt(element, cell);
});

test("a double click on a fix applies it once, and shows the cell that it mends", async ({ page, essay }) => {
  await page.setViewportSize({ width: 390, height: 500 });
  const figure = await essay.openAt("slow-worker");
  await figure.scrub(END);
  const cell = figure.cell("receipts", "o1");
  await cell.click();
  const fix = figure.button(/^Try: /).last();
  await fix.evaluate((card) => card.scrollIntoView({ block: "start", behavior: "instant" }));
  await expect(cell).not.toBeInViewport();

  await fix.hover();
  await page.mouse.down();
  await page.mouse.up();
  await expect(cell).toHaveAccessibleName(/handled once/);
  await expect(cell).toBeInViewport();

  // The worst that can have come under the pointer is a worker, which a click would crash.
  const report = await figure.report();
  await figure.button(/^Crash Receipts/).first().hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await figure.drawn();
  expect(await figure.report()).toEqual(report);
  await expect(figure.panel).toBeFocused();
});

test("on a phone, a job's inspector opens the story of a message that has no cell", async ({ page, essay }) => {
  await page.setViewportSize(PHONE);
  const figure = await essay.openAt("hot-shard");
  await figure.scrub(END);
  await figure.button(/^Inspect Tracker/).press("Enter");
  await expect(figure.panel.getByRole("group", { name: "Messages" }).getByRole("button")).toHaveCount(22);

  await figure.button("c7 out of order").click();
  await expect(figure.panel).toHaveAccessibleName("Why did Tracker handle c7 out of order?");
  await expect(figure.panel.locator(".timeline")).toBeInViewport({ ratio: 0.99 });
  await figure.button(/^Try: a producer that waits/).click();
  await expect(figure.panel).toHaveAccessibleName("How did Tracker get c7?");
});
