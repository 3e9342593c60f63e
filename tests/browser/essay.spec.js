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

for (const [name, key, job, fate] of [
  ["Visibility timeout", "Home", "queue-counter", "once"],
  ["Retention", "Home", "log-counter", "missed"],
  ["Consumer crashes", "End", "log-search", "duplicated"],
]) {
  test(`the headline's ${name} slider changes who gets what, and keeps the playhead`, async ({ essay }) => {
    const headline = await essay.openAt("three-ways");
    await headline.scrub(END);
    const [ledger, before] = [await headline.ledger.textContent(), await headline.report()];
    await headline.seek(12.5);

    await headline.slider(name).press(key);

    await expect(headline.button("Undo")).toBeEnabled();
    expect(await headline.seconds()).toBe(12.5);
    expect((await headline.report()).jobs[job][fate]).toBeGreaterThan(before.jobs[job][fate]);
    await headline.scrub(END);
    await expect(headline.ledger).not.toHaveText(ledger);
  });
}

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
        await fakeClock.turnUntilCalm();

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
