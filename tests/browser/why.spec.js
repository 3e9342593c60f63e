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

test("a story gives the arithmetic, and follows the playhead", async ({ essay }) => {
  const figure = await essay.openAt("one-process");
  await figure.button("never").click();
  await figure.slider("Replicas").press("ArrowRight");
  await figure.slider("Visibility timeout").press("Home");
  await figure.scrub(END);

  await figure.cell("counter", "o1").click();
  await expect(figure.panel.locator(".deciding")).toContainText(/took 3\ss; the queue hid it for 1\ss/);

  const steps = await figure.panel.getByRole("listitem").count();
  await figure.seek(0.5);
  await expect.poll(() => figure.panel.getByRole("listitem").count()).toBeLessThan(steps);
  await figure.button("Close").click();
  await expect(figure.panel).toBeHidden();
});

test("a message in a queue tells its story, for one job and then for the other", async ({ essay }) => {
  const figure = await essay.openAt("dashboard-zero");
  await figure.seek(2);

  await figure.button("Ask about o1 in Orders").click();
  await expect(figure.panel).toHaveAccessibleName(/o1/);
  await figure.scrub(END);
  await expect(figure.panel).toHaveAccessibleName("How did Search get o1?");
  await figure.button("Ask Counter").click();
  await expect(figure.panel).toHaveAccessibleName("Why did Counter never get o1?");
  await expect(figure.panel.locator(".deciding")).toHaveText(/Search.* deleted/);
});

test("a broker shows its settings, and what it holds at the playhead", async ({ essay }) => {
  const figure = await essay.openAt("dashboard-zero");
  await figure.seek(2);

  await figure.inspect("Orders");
  await expect(figure.panel).toHaveAccessibleName("Orders SQS queue");
  await expect(figure.panel).toContainText(/Visibility timeout10\ss/);
  await expect(figure.panel.getByRole("listitem")).toHaveText([/o1.*hidden/]);

  await figure.slider("Visibility timeout").press("End");
  await expect(figure.panel).toContainText(/Visibility timeout1\smin/);
  await figure.scrub(END);
  await expect(figure.panel.getByRole("listitem")).toHaveCount(0);
});

test("a job shows its settings, and what each worker is doing", async ({ essay }) => {
  const figure = await essay.openAt("more-hands");
  await figure.seek(1);

  await figure.inspect("Search (A team)");
  await expect(figure.panel).toHaveAccessibleName(/^Search/);
  await expect(figure.panel).toContainText(/2\ss/);
  await expect(figure.panel.getByRole("listitem")).toContainText([/o1/, /o2/]);
});
