import { END, expect, test } from "./harness/figure.js";

const NOTHING = { frames: 0, timers: 0 };
const ONE_FRAME = { frames: 1, timers: 0 };

async function openPlaying(essay, fakeClock) {
  const figure = await essay.openAt("three-ways", "checkout");
  await expect(figure.button("Pause")).toBeVisible();
  await fakeClock.turn(750);
  expect(await figure.travelling(), "o1 is on its way").toBeGreaterThan(0);
  expect(await fakeClock.waiting(), "only the figure on screen is at work").toEqual(ONE_FRAME);
  return figure;
}

test("a figure that is paused, or has finished, asks for nothing", async ({ essay, fakeClock }) => {
  const figure = await openPlaying(essay, fakeClock);

  await figure.button("Pause").click();
  expect(await fakeClock.waiting()).toEqual(NOTHING);

  await figure.scrub(END - 5);
  await figure.button("Play").click();
  expect(await fakeClock.waiting()).toEqual(ONE_FRAME);
  await fakeClock.turn(5_000);
  expect(await figure.notch()).toBe(END);
  expect(await fakeClock.waiting()).toEqual(NOTHING);
});

const showTab = (page, shown) =>
  // A headless browser never hides a tab, so the page is told what it would be told.
  page.evaluate((shown) => {
    Object.defineProperty(document, "hidden", { value: !shown, configurable: true });
    Object.defineProperty(document, "visibilityState", { value: shown ? "visible" : "hidden", configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, shown);

const showFigure = (page, shown) =>
  page.evaluate((shown) => {
    const figure = document.querySelector("queue-scope");
    // Nothing but prose is in sight once the figure has gone.
    figure.nextElementSibling.style.marginBottom = "100vh";
    scrollTo(0, shown ? 0 : scrollY + figure.getBoundingClientRect().bottom + 10);
  }, shown);

for (const [where, show] of [["off screen", showFigure], ["in a hidden tab", showTab]]) {
  test(`a figure ${where} asks for nothing, and later carries on from where it was`, async ({ page, essay, fakeClock }) => {
    const figure = await openPlaying(essay, fakeClock);
    const left = await figure.picture();

    await show(page, false);
    await expect.poll(() => fakeClock.waiting()).toEqual(NOTHING);
    await fakeClock.turn(60_000);

    await show(page, true);
    await expect.poll(() => fakeClock.waiting()).toEqual(ONE_FRAME);
    await fakeClock.turn(1);
    expect(await figure.travelling(), "o1 is still on its way").toBeGreaterThan(0);
    await fakeClock.turn(1_000);
    expect(await figure.picture()).not.toEqual(left);
  });
}

test("Pause all stops every figure, even one that the reader started, and is remembered", async ({ page, essay, fakeClock }) => {
  await essay.open();
  const headline = essay.figure("three-ways");
  await headline.button("Restart").click();

  await essay.pauseAll.click();
  await expect(headline.button("Play")).toBeVisible();
  for (const name of await essay.names()) {
    await essay.figure(name).visit();
    await essay.settle();
    expect(await fakeClock.waiting(), name).toEqual(NOTHING);
  }

  await essay.open();
  await essay.settle();
  await fakeClock.turn(1);
  await expect(essay.pauseAll).toBeChecked();
  expect(await fakeClock.waiting()).toEqual(NOTHING);
  await essay.pauseAll.click();
  await expect(headline.button("Pause")).toBeVisible();
  await expect(page.getByRole("button", { name: "Pause", exact: true })).toHaveCount(1);
});
