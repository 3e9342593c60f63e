import { END, expect, test } from "./harness/figure.js";

test.use({ reducedMotion: "reduce" });

test("with reduced motion a figure plays in steps, and nothing travels", async ({ essay, fakeClock }) => {
  const figure = await essay.openAt("dashboard-zero");
  await expect(figure.button("Pause")).toBeVisible();
  expect((await fakeClock.waiting()).frames).toBe(0);

  const pictures = new Set();
  let looks = 0;
  while (await fakeClock.advance(500)) {
    looks++;
    expect(await figure.travelling()).toBe(0);
    pictures.add(String(await figure.picture()));
  }
  expect(pictures.size).toBeGreaterThan(3);
  expect(pictures.size, "the picture rests between steps").toBeLessThan(looks / 2);
  expect(await figure.notch()).toBe(END);
});

test("with reduced motion a step lands at once", async ({ essay, fakeClock }) => {
  const figure = await essay.openAt("dashboard-zero");
  await figure.scrub(0);
  await fakeClock.advanceUntilIdle();

  await figure.button("Step forward").click();
  await expect(figure.button("Ask about o1 in Orders")).toBeVisible();
  expect(await fakeClock.waiting()).toEqual({ frames: 0, timers: 0 });
});

test("with reduced motion the tour goes on with Next, and nothing travels", async ({ essay, fakeClock }) => {
  const figure = await essay.openAt("three-ways");
  const next = figure.button("Next");
  await next.focus();
  await next.press("Enter");

  while (await fakeClock.advance(500)) expect(await figure.travelling()).toBe(0);
  await expect(figure.element.locator(".tour-segment [aria-current]")).toHaveText(/^2 /);
  await expect(figure.button("Play")).toBeVisible();
  await expect(next).toBeFocused();
});
