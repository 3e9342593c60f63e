import { END, expect, test } from "./harness/figure.js";

/** Runs in the page. What has focus, and whether a reader can see that it does. */
function focusInPage() {
  const held = document.activeElement.shadowRoot?.activeElement ?? document.activeElement;
  const style = getComputedStyle(held);
  const ring = held instanceof SVGElement ? style.stroke !== "none" : style.outlineStyle !== "none";
  const { x, y, width, height } = held.getBoundingClientRect();
  // The middle of a card or a tray may be under one of its own parts.
  const atMiddle = held.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
  const uncovered = (held instanceof SVGElement ? held.parentNode : held).contains(atMiddle);
  const name = held.getAttribute("aria-label") ?? held.labels?.[0]?.textContent ?? held.textContent.slice(0, 80);
  if (!held.matches(":focus-visible") || !ring) return { name, fault: `${name} has no ring` };
  return { name, fault: uncovered ? null : `${name} is out of sight` };
}

/** Presses a key until focus is on something with this name, and checks that it could be seen all the way. */
async function pressUntil(page, key, name) {
  const passed = [];
  while (passed.length < 60) {
    await page.keyboard.press(key);
    let focus;
    await expect.poll(async () => (focus = await page.evaluate(focusInPage)).fault).toBeNull();
    passed.push(focus.name);
    if (name.test(passed.at(-1))) return;
  }
  throw new Error(`${key} never reached ${name}, only ${passed.join(" | ")}`);
}

test("by keyboard: crash a worker, rewind, ask why an order doubled, apply a fix, and see the number come right", async ({ page, essay }) => {
  test.slow();
  await essay.open();
  const figure = essay.figure("one-process");
  const order = figure.cell("search", "o1");
  const press = (key) => page.keyboard.press(key);

  await test.step("follow the contents to the figure, and switch its own crash off", async () => {
    await pressUntil(page, "Tab", /^One process$/);
    await press("Enter");
    await pressUntil(page, "Tab", /^never$/);
    await press("Space");
    await pressUntil(page, "Shift+Tab", /^Speed$/);
    await press("End");
    await expect(figure.speed).toHaveValue("8×");
  });

  await test.step("crash the worker while Counter holds o1", async () => {
    await pressUntil(page, "Shift+Tab", /^Time$/);
    await press("ArrowRight");
    await press("Home");
    while ((await figure.seconds()) < 2.2) await press("ArrowRight");
    await pressUntil(page, "Shift+Tab", /^Crash Counter worker 1$/);
    await press("Enter");
    await expect(figure.scrubber).toHaveValue(String(END), { timeout: 40_000 });
    await expect(figure.number("Search")).toHaveText("4 orders findable");
    await expect(figure.button("Crash Counter worker 1")).toBeFocused();
  });

  await test.step("rewind to the moment it doubled", async () => {
    await pressUntil(page, "Tab", /^Step back$/);
    while (await figure.isDoubled("search", "o1")) await press("Enter");
    await pressUntil(page, "Tab", /^Step forward$/);
    await press("Enter");
    await expect(order).toHaveAccessibleName(/handled 2 times/);
  });

  await test.step("ask why", async () => {
    await pressUntil(page, "Shift+Tab", /^Crash Search worker 1$/);
    await pressUntil(page, "ArrowRight", /^Search, o1: handled 2 times/);
    await press("Enter");
    await expect(figure.panel.locator(".deciding")).toHaveText(/crash/);
    await expect(figure.panel).toBeFocused();
  });

  await pressUntil(page, "Tab", /Try: .*idempotent/i);
  await press("Enter");
  await expect(figure.number("Search")).toHaveText("3 orders findable");
  await expect(figure.number("Counter")).toHaveText("3 orders today");

  await press("Escape");
  await expect(figure.panel).toBeHidden();
  await expect(order).toBeFocused();
  await expect(order).toHaveAccessibleName(/handled once/);
});

test("on a phone's screen, arrows reach every part of the diagram and nothing covers it", async ({ page, essay }) => {
  await page.setViewportSize({ width: 375, height: 800 });
  const figure = await essay.openAt("three-ways");
  await figure.seek(6);
  const parts = await figure.stage.getByRole("button").evaluateAll((all) => all.map((part) => part.ariaLabel));

  await pressUntil(page, "Tab", /^Inspect Checkout$/);
  for (const name of parts.slice(1)) await pressUntil(page, "ArrowRight", { test: (reached) => reached === name });
  await expect(figure.stage.getByRole("button").last()).toBeFocused();
});

test("when a message that has focus is deleted, focus stays in the figure and the page stays put", async ({ page, essay, fakeClock }) => {
  await page.setViewportSize({ width: 1280, height: 700 });
  const figure = await essay.openAt("three-ways");
  await figure.seek(1);
  await figure.button("Play").press("Enter");
  await figure.button(/^Ask about o1 in Orders \(One queue/).focus();
  await page.evaluate(() => {
    document.body.style.paddingTop = "400px";
    scrollTo(0, 0);
  });
  await essay.settle();
  const scrolled = await page.evaluate(() => scrollY);
  await expect(figure.button("Pause")).not.toBeInViewport();

  await fakeClock.advance(8_000);
  await expect(figure.element.locator(":focus")).toHaveCount(1);
  expect(await page.evaluate(() => scrollY)).toBe(scrolled);
});
