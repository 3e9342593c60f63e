import { readFileSync } from "node:fs";
import { END, FIGURES, expect, test } from "./harness/figure.js";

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

test("every figure waits until it is scrolled to, plays, and rests on its last sentence", async ({ essay, crank }) => {
  test.slow();
  await essay.open();

  for (const name of await essay.names()) {
    await test.step(name, async () => {
      const figure = essay.figure(name);
      expect(await figure.notch()).toBe(0);
      await figure.speed.selectOption("4×");
      // With the next figure just under the fold, this one alone is being read.
      await figure.element.evaluate((element) => element.scrollIntoView({ block: "end" }));
      await expect(figure.button("Pause")).toBeVisible();
      await crank.turnUntilCalm();

      const [, lastWord] = /^at = "end"\ntext = "(.*)"$/m.exec(readFileSync(FIGURES.get(name), "utf8"));
      await expect(figure.sentence).toHaveText(lastWord);
      expect(await figure.notch()).toBe(END);
    });
  }
});

test("the table of contents links to every figure", async ({ page, essay }) => {
  await essay.open();
  const links = page.getByRole("navigation", { name: "Contents" }).getByRole("link");

  const targets = await links.evaluateAll((all) => all.map((link) => document.getElementById(link.hash.slice(1))?.id));
  expect(targets).not.toContain(undefined);
  expect(targets).toEqual(expect.arrayContaining(await essay.names()));

  await links.filter({ hasText: "Replay" }).click();
  await expect(essay.figure("replay").stage).toBeInViewport({ ratio: 1 });
  await expect(essay.figure("replay").button("Pause")).toBeVisible();
});

test("the built page has no inline code and nothing left over from Trunk", async ({ page, site }) => {
  await page.goto(site.url());

  const inlineTypes = await page.locator("script:not([src])").evaluateAll((all) => all.map((script) => script.type));
  expect(inlineTypes.filter((type) => /^$|module|javascript|importmap/.test(type))).toEqual([]);
  await expect(page.locator("[data-trunk]")).toHaveCount(0);
});
