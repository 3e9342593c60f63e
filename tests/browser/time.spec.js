import { END, expect, test } from "./harness/figure.js";

test("pause holds the picture, play carries on, and restart begins again", async ({ essay, fakeClock }) => {
  const figure = await essay.openAt("three-ways");
  await expect(figure.button("Pause")).toBeVisible();
  await fakeClock.turn(5_000);

  await figure.button("Pause").click();
  const [held, notch] = [await figure.picture(), await figure.notch()];
  await fakeClock.turn(5_000);
  expect(await figure.picture()).toEqual(held);

  await figure.button("Play").click();
  await fakeClock.turn(2_000);
  expect(await figure.notch()).toBeGreaterThan(notch);

  await figure.button("Restart").click();
  expect(await figure.notch()).toBe(0);
  await fakeClock.turn(5_000);
  expect(await figure.picture()).toEqual(held);
});

test("each speed reaches the same picture in its share of the time", async ({ essay, fakeClock }) => {
  const figure = await essay.openAt("three-ways");
  await expect(figure.speed.getByRole("option")).toHaveText(["0.25×", "0.5×", "1×", "2×", "4×", "8×"]);
  await figure.button("Restart").click();
  await fakeClock.turn(2_000);
  const atNormalSpeed = await figure.picture();

  for (const speed of [0.25, 0.5, 2, 4, 8]) {
    await figure.speed.selectOption(`${speed}×`);
    await figure.button("Restart").click();
    expect(await figure.picture()).not.toEqual(atNormalSpeed);
    await fakeClock.turn(2_000 / speed);
    expect(await figure.picture(), `at ${speed}×`).toEqual(atNormalSpeed);
  }
});

test("steps go from one thing that happens to the next, and back through the same pictures", async ({ essay, fakeClock }) => {
  const figure = await essay.openAt("dashboard-zero");
  await figure.scrub(0);

  const visited = [];
  for (const sentence of [/published o1/, /Search received o1/, /Search finished/, /Search deleted .*o1/]) {
    visited.push({ picture: await figure.picture(), sentence: await figure.sentence.textContent() });
    await figure.button("Step forward").click();
    await fakeClock.turnUntilCalm();
    await expect(figure.sentence).toHaveText(sentence);
  }
  for (const { picture, sentence } of visited.reverse()) {
    await figure.button("Step back").click();
    await expect(figure.sentence).toHaveText(sentence);
    expect(await figure.picture()).toEqual(picture);
  }
});

test("dragging the scrubber pauses, and moves time both ways", async ({ page, essay }) => {
  const figure = await essay.openAt("three-ways");
  const { x, y, width, height } = await figure.scrubber.boundingBox();
  const dragTo = (share) => page.mouse.move(x + width * share, y + height / 2, { steps: 3 });

  await dragTo(0.5);
  await page.mouse.down();
  await dragTo(1);
  await expect(figure.number("Counter (One log, two cursors)")).toHaveText("6 orders today");
  await dragTo(0);
  await page.mouse.up();
  await expect(figure.number("Counter (One log, two cursors)")).toHaveText("0 orders today");
  await expect(figure.button("Play")).toBeVisible();
});

test("the same time gives the same picture, however it was reached", async ({ page, essay }) => {
  const figure = await essay.openAt("three-ways");
  const notches = [7, 33, 71, 120, 168, END];
  const pictures = new Map();
  for (const notch of notches) {
    await figure.scrub(notch);
    pictures.set(notch, await figure.picture());
  }
  expect(new Set([...pictures.values()].map(String)).size).toBe(notches.length);

  await page.reload();
  await essay.ready();
  for (const notch of [168, 7, END, 71, 33, 120]) {
    await figure.scrub(notch);
    expect(await figure.picture(), `at notch ${notch}`).toEqual(pictures.get(notch));
  }
});

test("an hour's outage passes in seconds, and says how long it was", async ({ essay, fakeClock }) => {
  const figure = await essay.openAt("three-ways");
  const label = figure.element.getByText(/ later$/);
  await figure.seek(10);
  await expect(label).toBeHidden();

  await figure.seek(1_800);
  await expect(label).toBeVisible();
  await expect(label).toHaveText(/^(59\smin|60\smin|1\sh) later$/);
  await figure.button("Play").click();
  await fakeClock.turn(3_000);
  await expect(label).toBeHidden();
  await expect(figure.clock).toHaveText(/^(6\d\smin|1\sh)/);
});

test("acting in the past forks the run from there, and undo and reset return", async ({ essay, fakeClock }) => {
  const figure = await essay.openAt("dashboard-zero");
  const written = await figure.report();
  await figure.seek(3);
  await figure.button("Buy one").click();
  await fakeClock.turnUntilCalm();
  const bought = await figure.report();
  expect(bought.published).toBe(2);

  await figure.seek(1);
  await figure.button("Crash Search worker 1").click();
  expect(await figure.seconds()).toBe(1);
  const forked = await figure.report();
  expect(forked.published, "the later purchase is no longer in the run").toBe(1);
  expect(forked.jobs.counter.once, "the order that Search dropped goes to Counter").toBe(1);

  await figure.button("Undo").click();
  expect(await figure.report()).toEqual(bought);
  await figure.button("Reset").click();
  expect(await figure.report()).toEqual(written);
  await expect(figure.button("Reset")).toBeDisabled();
  await figure.button("Undo").click();
  expect(await figure.report()).toEqual(bought);
});

test("each choice that a reader presses is its own step to undo", async ({ essay }) => {
  const figure = await essay.openAt("one-process");
  await figure.button("never").click();
  await figure.button("before counting").click();

  await figure.button("Undo").click();
  await expect(figure.button("never")).toHaveAttribute("aria-pressed", "true");
});

test("a question waits for a reader who pressed play", async ({ essay, fakeClock }) => {
  const figure = await essay.openAt("two-consumers");
  await figure.button("Restart").click();
  await fakeClock.turnUntilCalm();
  await expect(figure.sentence).toHaveText(/Will Counter see it\?$/);

  await figure.button("Show me").click();
  await fakeClock.turnUntilCalm();
  await expect(figure.sentence).toHaveText(/^No\./);
});

test("a question is asked, and then answered, for a reader who left it alone", async ({ essay, fakeClock }) => {
  const figure = await essay.openAt("two-consumers");
  await expect(figure.button("Pause")).toBeVisible();
  await fakeClock.turn(2_000);
  await expect(figure.sentence).toHaveText(/Will Counter see it\?$/);

  await fakeClock.turnUntilCalm();
  await expect(figure.sentence).toHaveText(/^No\./);
});

test("a chart follows the playhead", async ({ essay }) => {
  const figure = await essay.openAt("search-down");
  await expect(figure.label("Lag")).toBeVisible();
  const lag = figure.label(/^Search.*: \d/).first();

  for (const [minutes, behind] of [[30, 1], [65, 3], [50, 2], [5, 0]]) {
    await figure.seek(minutes * 60);
    await expect(lag).toHaveText(new RegExp(`: ${behind}$`));
  }
});
