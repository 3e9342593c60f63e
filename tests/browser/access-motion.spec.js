import { firefox } from "./harness/browsers.js";
import { END, expect, test } from "./harness/figure.js";

// Firefox takes no notice of Playwright's option, so it is started with the preference.
test.use({
  reducedMotion: "reduce",
  launchOptions: [
    ({ launchOptions }, use) => {
      const firefoxUserPrefs = { ...firefox.launchOptions.firefoxUserPrefs, "ui.prefersReducedMotion": 1 };
      return use({ ...launchOptions, firefoxUserPrefs });
    },
    { scope: "worker" },
  ],
});

test("with reduced motion a figure plays in steps, and nothing travels", async ({ essay, fakeClock }) => {
  const figure = await essay.openAt("dashboard-zero");
  await expect(figure.button("Pause")).toBeVisible();
  expect((await fakeClock.waiting()).frames).toBe(0);

  const pictures = new Set();
  let turns = 0;
  for (; await fakeClock.turn(500); turns++) {
    expect(await figure.travelling()).toBe(0);
    pictures.add(String(await figure.picture()));
  }
  expect(pictures.size).toBeGreaterThan(3);
  expect(pictures.size, "the picture rests between steps").toBeLessThan(turns / 2);
  expect(await figure.notch()).toBe(END);
});

test("with reduced motion a step lands at once", async ({ essay, fakeClock }) => {
  const figure = await essay.openAt("dashboard-zero");
  await figure.scrub(0);
  await fakeClock.turnUntilCalm();

  await figure.button("Step forward").click();
  await expect(figure.button("Ask about o1 in Orders")).toBeVisible();
  expect(await fakeClock.waiting()).toEqual({ frames: 0, timers: 0 });
});
