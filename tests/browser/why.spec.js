import { END, expect, test } from "./harness/figure.js";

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

test("a fix in a tall figure scrolls back to the number that it mends", async ({ page, essay }) => {
  await page.setViewportSize({ width: 1366, height: 600 });
  const figure = await essay.openAt("three-ways");
  await figure.scrub(END);
  const missed = figure.cell("queue-counter", "o1");
  await missed.click();
  const fix = figure.button(/^Try: /).first();
  await fix.scrollIntoViewIfNeeded();
  await expect(missed).not.toBeInViewport();

  await fix.click();
  await expect(missed).toHaveAccessibleName(/handled once/);
  await expect(missed).toBeInViewport();
  await expect(figure.panel).toBeFocused();
});
