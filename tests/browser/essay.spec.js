import { readFileSync } from "node:fs";
import { END, FIGURES, LATER_CHAPTERS, expect, test } from "./harness/figure.js";

test("the headline is on the first screen, and plays by itself", async ({ essay }) => {
  await essay.open();
  const headline = essay.figure("three-ways");

  await expect(headline.stage).toBeInViewport({ ratio: 1 });
  for (const name of ["Visibility timeout", "Retention", "Consumer crashes"]) {
    await expect(headline.slider(name)).toBeInViewport({ ratio: 1 });
  }
  await expect(headline.button("Pause")).toBeVisible();
  await expect(headline.cell("queue-counter", "o1")).toHaveAccessibleName(/missed/, { timeout: 40_000 });
});

for (const chapter of ["index.html", ...LATER_CHAPTERS]) {
  test(`every figure in ${chapter} waits for the reader, plays, and rests on its last sentence`, async ({ essay, fakeClock }) => {
    test.slow();
    await essay.open(chapter);

    for (const name of await essay.names()) {
      await test.step(name, async () => {
        const figure = essay.figure(name);
        expect(await figure.notch()).toBe(0);
        await figure.speed.selectOption("8×");
        // With the next figure just under the fold, this one alone is being read.
        await figure.element.evaluate((element) => element.scrollIntoView({ block: "end" }));
        await expect(figure.button("Pause")).toBeVisible();
        await fakeClock.advanceUntilIdle();

        const [, lastWord] = /^at = "end"\ntext = "(.*)"$/m.exec(readFileSync(FIGURES.get(name), "utf8"));
        await expect(figure.sentence).toHaveText(lastWord);
        expect(await figure.notch()).toBe(END);
      });
    }
  });

  test(`the contents of ${chapter} link to every figure, and the page to every chapter`, async ({ page, essay }) => {
    await essay.open(chapter);
    const links = (name) => page.getByRole("navigation", { name }).getByRole("link");

    const targets = await links("Contents").evaluateAll((all) =>
      all.filter((link) => link.hash).map((link) => document.getElementById(link.hash.slice(1))?.id),
    );
    expect(targets).not.toContain(undefined);
    expect(targets).toEqual(expect.arrayContaining(await essay.names()));
    const chapters = await links("Chapters").evaluateAll((all) => all.map((link) => link.getAttribute("href")));
    expect(chapters.sort()).toEqual(["index.html", ...LATER_CHAPTERS, "playground/index.html"].sort());
  });
}

test("a link in the contents goes to its figure, which starts", async ({ page, essay }) => {
  await essay.open();
  await page.getByRole("link", { name: "Replay" }).click();
  await expect(essay.figure("replay").stage).toBeInViewport({ ratio: 1 });
  await expect(essay.figure("replay").button("Pause")).toBeVisible();
});

test("the built page has no inline code and nothing left over from Trunk", async ({ page, site }) => {
  await page.goto(site.url());

  const inlineTypes = await page.locator("script:not([src])").evaluateAll((all) => all.map((script) => script.type));
  expect(inlineTypes.filter((type) => /^$|module|javascript|importmap/.test(type))).toEqual([]);
  await expect(page.locator("[data-trunk]")).toHaveCount(0);
});

test("a queue behind a topic shows the envelope, and a bad record's story offers to bisect", async ({ essay }) => {
  await essay.openAt("stream-fan-out", "stream-poison");
  const [pipeline, poison] = [essay.figure("stream-fan-out"), essay.figure("stream-poison")];

  await pipeline.scrub(END);
  await pipeline.inspect("Analytics queue");
  await expect(pipeline.panel).toContainText('{"Type":"Notification","Message":"{\\"cars\\":12}"');

  await poison.scrub(END);
  await poison.cell("relay", "r4").click();
  await poison.button("Try: halving a batch that fails").click();
  await expect(poison.cell("relay", "r4")).toHaveAccessibleName(/handled once/);
});

test("Pause all stops every figure, even one that the reader started, and is remembered", async ({ page, essay, fakeClock }) => {
  await essay.open();
  const headline = essay.figure("three-ways");
  await headline.button("Restart").click();

  await essay.pauseAll.click();
  await expect(headline.button("Play")).toBeVisible();
  for (const name of await essay.names()) {
    await essay.figure(name).visit();
    await essay.settle();
    expect(await fakeClock.waiting(), name).toEqual({ frames: 0, timers: 0 });
  }

  await essay.open();
  await essay.settle();
  await fakeClock.advance(1);
  await expect(essay.pauseAll).toBeChecked();
  expect(await fakeClock.waiting()).toEqual({ frames: 0, timers: 0 });
  await essay.pauseAll.click();
  await expect(headline.button("Pause")).toBeVisible();
  await expect(page.getByRole("button", { name: "Pause", exact: true })).toHaveCount(1);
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
